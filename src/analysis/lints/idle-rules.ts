import { Manifest } from '../../input';
import { cached, distinct, groupBy, sumOf } from '../../kubernetes/collections';
import { idOf, valueAt } from '../../kubernetes/objects';
import { isByteResource } from '../../kubernetes/quantity';
import { formatRequirements, matchesAll, matchesNodeTerm } from '../../kubernetes/selectors';
import { PodSpec, ResourceList } from '../../kubernetes/types';
import { ClusterNode, clusterNodeOf } from '../../scheduler/cluster-node';
import { PodType } from '../../scheduler/pod-type';
import { LimitRangeItem } from '../../workloads/admission/limit-ranger';
import { WorkloadField } from '../../workloads/kinds/pod-source';
import { DEFAULT_SCHEDULER } from '../../workloads/profiles';
import { allContainers } from '../../workloads/requests';
import { labelMisses } from '../explain/near-misses';
import { describeLabelMiss } from '../explain/node-rules';
import { listed, nameOfWorkload } from '../explain/words';
import { newFinding } from '../finding';
import { Model } from '../model/build-model';
import { Templated, daemonTest } from '../model/pod-factory';
import { Finding, Severity } from '../report';
import { RULES, RuleId } from '../rules';

interface Warning {
  readonly rule: RuleId;
  readonly message: string;
  readonly field: WorkloadField;
  readonly details?: string[];
}

/** Warnings on what is valid, and yet does not do what it seems to. */
export function idleRuleFindings(model: Model): Finding[] {
  const { inventory } = model.input;
  const nodes = [
    ...model.simulation.cluster.nodes,
    ...inventory.autoscaledPools.flatMap(({ templates }) => templates.map((node) => clusterNodeOf(node, []))),
  ];
  const byType = new Map<PodType, Warning[]>();
  const bySpec = new Map<PodSpec, Warning[]>();
  const sharers = claimSharers(model);
  const findings: Finding[] = [];
  const warn = (workload: Templated, { rule, message, field, details = [] }: Warning): void => {
    const location = workload.manifest.locate(workload.source.paths[field]);
    findings.push(newFinding(rule, Severity.WARNING, workload.id, message, { explanation: [...details, RULES[rule].description], location }));
  };
  for (const workload of model.workloads) {
    const { type, source } = workload;
    cached(byType, type, () => selectorWarnings(type, model))
      .concat(cached(bySpec, type.spec, () => [...preferenceWarnings(type, nodes), ...otherWarnings(workload, model)]))
      .forEach((warning) => warn(workload, warning));
    if (source.controller === 'DaemonSet' && !nodes.some(daemonTest(workload))) {
      warn(workload, { rule: 'daemon-set-without-nodes', message: 'it matches no node', field: 'nodeSelector' });
    }
    sharers.get(workload)?.forEach((warning) => warn(workload, warning));
    if (source.template.spec?.resourceClaims?.length) {
      model.context.assumptions.add('Devices that pods ask for through resourceClaims are taken to be available on every node.');
    }
  }
  return [...findings, ...model.input.manifests.flatMap(millibytesInLimits)];
}

function selectorWarnings(type: PodType, { simulation: { cluster } }: Model): Warning[] {
  const selects = (requirements: PodType['spread'][number]['requirements']): string =>
    requirements?.length ? `selects ${formatRequirements(requirements)}` : 'has no selector';
  const written = type.spec.topologySpreadConstraints?.length ? type.spread : [];
  const idleSpread = written.find(({ requirements }) => !requirements?.length || !matchesAll(requirements, type.labels));
  const idleTerm = type.terms.find(
    (term) => term.repels && !term.term.mismatchLabelKeys && cluster.podSets.matchedBy(type, term).types.length === 0,
  );
  const rule = 'selector-misses-pods';
  return [
    ...(idleSpread
      ? [
        {
          rule,
          field: 'topologySpreadConstraints',
          message: `its spread ${selects(idleSpread.requirements)}, which misses its own pods`,
        } as const,
      ]
      : []),
    ...(idleTerm
      ? [
        {
          rule,
          field: 'affinity',
          message: `its anti-affinity ${selects(idleTerm.requirements)}, which matches neither its own pods nor any other`,
        } as const,
      ]
      : []),
  ];
}

function preferenceWarnings({ spec }: PodType, nodes: readonly ClusterNode[]): Warning[] {
  const preferred = spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const unmet = preferred
    .filter(({ preference }) => !nodes.some((node) => matchesNodeTerm(preference, node)))
    .map(({ preference }) => preference);
  const wishes = unmet.map(
    ({ matchExpressions = [], matchFields = [] }) => formatRequirements([...matchExpressions, ...matchFields]) || 'an empty term',
  );
  const details = labelMisses(
    unmet.flatMap(({ matchExpressions = [] }) => matchExpressions),
    nodes,
  ).map(describeLabelMiss);
  return unmet.length > 0
    ? [{ rule: 'preference-unmet', field: 'affinity', message: `no node meets its preference for ${listed(wishes)}`, details }]
    : [];
}

function millibytesIn(lists: readonly (ResourceList | undefined)[]): string | undefined {
  const written = lists
    .flatMap((list) => Object.entries(list ?? {}))
    // kubectl prints a fraction such as 1.1Gi in thousandths too, but with many more digits.
    .filter(
      ([resource, quantity]) => isByteResource(resource.replace(/^(requests|limits)\./, '')) && /^[\d.]{1,7}m$/.test(String(quantity)),
    );
  return written.length > 0
    ? `${listed(written.map(([resource, quantity]) => `${resource}: ${quantity}`))} is in thousandths of a byte`
    : undefined;
}

function otherWarnings(
  {
    source: {
      template: { spec = {} },
    },
  }: Templated,
  { profiles, context }: Model,
): Warning[] {
  const warnings: Warning[] = [];
  const tiny = millibytesIn([spec, ...allContainers(spec)].flatMap(({ resources }) => [resources?.requests, resources?.limits]));
  if (tiny) {
    warnings.push({ rule: 'millibyte-quantity', field: 'containers', message: tiny });
  }
  if (!profiles.has(spec.schedulerName || DEFAULT_SCHEDULER)) {
    context.assumptions.add(`The scheduler ${spec.schedulerName} is taken to run, and to work as the default one does.`);
    warnings.push({ rule: 'unknown-scheduler', field: 'podSpec', message: `it names the scheduler ${spec.schedulerName}` });
  }
  return warnings;
}

function millibytesInLimits(manifest: Manifest): Finding[] {
  const { object } = manifest;
  const items = object.kind === 'LimitRange' ? (valueAt<LimitRangeItem[]>(object, ['spec', 'limits']) ?? []) : [];
  const lists =
    object.kind === 'ResourceQuota'
      ? [valueAt<ResourceList>(object, ['spec', 'hard'])]
      : items.flatMap((item) => [item.min, item.max, item.default, item.defaultRequest]);
  const message = lists.length > 0 ? millibytesIn(lists) : undefined;
  const explanation = [RULES['millibyte-quantity'].description];
  return message
    ? [newFinding('millibyte-quantity', Severity.WARNING, idOf(object), message, { explanation, location: manifest.locate() })]
    : [];
}

function claimSharers({ workloads, claims }: Model): Map<Templated, Warning[]> {
  const uses = workloads.flatMap((workload) =>
    (workload.source.template.spec?.volumes ?? []).flatMap(({ name, persistentVolumeClaim }) =>
      persistentVolumeClaim && !workload.source.claimTemplates?.some(({ metadata }) => metadata?.name === name)
        ? { workload, claim: claims.named(workload.source.namespace, persistentVolumeClaim.claimName) }
        : [],
    ),
  );
  const warnings = new Map<Templated, Warning[]>();
  for (const [claim, users] of groupBy(uses, (use) => use.claim)) {
    const sharing = distinct(users.map(({ workload }) => workload));
    const isTiedToOneNode = sharing.some(({ type }) => type.terms.some(({ repels, weight }) => !repels && weight === undefined));
    if (claim.accessModes.join() === 'ReadWriteOnce' && sumOf(sharing, ({ replicas }) => replicas) > 1 && !isTiedToOneNode) {
      const message = `several pods of ${listed(sharing.map(nameOfWorkload))} use the ReadWriteOnce claim ${claim.name}`;
      warnings.set(sharing[0], [{ rule: 'shared-single-node-volume', field: 'podSpec', message }]);
    }
  }
  return warnings;
}
