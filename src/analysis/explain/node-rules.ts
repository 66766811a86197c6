import { nodesInQuestion } from './cause';
import { LabelMiss, labelMisses, nodeRequirementsOf, tolerationMisses } from './near-misses';
import { listed, nameOfWorkload, writtenAt } from './words';
import { formatLabel } from '../../kubernetes/labels';
import { formatRequirement, formatRequirements, requiredNodeTerms, selectsNode } from '../../kubernetes/selectors';
import { likelyIntent } from '../../kubernetes/spelling';
import { CORDON_TAINT, blockingTaints, formatTaint } from '../../kubernetes/taints';
import { Pod } from '../../scheduler/pod';
import { Simulation } from '../simulation/simulation';

export function describeLabelMiss({ requirement, key, values }: LabelMiss): string {
  const instead =
    key === undefined
      ? `none has the label ${requirement.key} at all`
      : `they have ${listed(
        values.map((value) => formatLabel(key, value)),
        6,
      )}`;
  const emptyNote = requirement.values?.includes('') && key === requirement.key ? ' An empty value is no wildcard.' : '';
  return `No node matches ${formatRequirement(requirement)}; ${instead}.${emptyNote}`;
}

export function explainNoMatchingNode({ cluster }: Simulation, { type: { spec }, workload }: Pod): string[] {
  const name = nameOfWorkload(workload);
  const names = cluster.nodes.map((node) => node.name);
  if (spec.nodeName && !names.includes(spec.nodeName)) {
    const meant = likelyIntent(spec.nodeName, names);
    return [
      `${name} names the node ${spec.nodeName}${writtenAt(workload, 'podSpec', 'nodeName')}, which the inventory does not have.${meant ? ` Did you mean ${meant}?` : ''}`,
    ];
  }
  const written = workload.source.template.spec?.nodeSelector ?? {};
  const forced = Object.entries(spec.nodeSelector ?? {})
    .filter(([key]) => !(key in written))
    .map(([key, value]) => formatLabel(key, value));
  const terms = requiredNodeTerms(spec)?.map(
    ({ matchExpressions = [], matchFields = [] }) => formatRequirements([...matchExpressions, ...matchFields]) || 'nothing',
  );
  const requirements = nodeRequirementsOf(spec);
  const misses = labelMisses(requirements, cluster.nodes);
  const together = requirements.length > 1 && misses.length === 0;
  return [
    Object.keys(written).length > 0 &&
      `${name} selects nodes with ${listed(Object.entries(written).map(([key, value]) => formatLabel(key, value)))}${writtenAt(workload, 'nodeSelector')}.`,
    terms && `${name} requires nodes with ${terms.join(', or else ')}${writtenAt(workload, 'affinity', 'nodeAffinity')}.`,
    forced.length > 0 &&
      `${spec.runtimeClassName ? `RuntimeClass ${spec.runtimeClassName} or the` : 'The'} namespace adds ${listed(forced)} to its node selector.`,
    ...misses.map(describeLabelMiss),
    together &&
      'Each of these is on some node, but no node has them all. Requirements in one term must all hold; separate terms are alternatives.',
  ].filter((sentence) => typeof sentence === 'string');
}

export function explainTaints(simulation: Simulation, pod: Pod): string[] {
  const {
    type: { spec },
    workload,
  } = pod;
  const selected = nodesInQuestion(simulation, pod)
    .map((node) => simulation.cluster.nodes[node])
    .filter((node) => selectsNode(spec, node));
  const taints = selected.flatMap((node) => blockingTaints(node.taints, spec.tolerations));
  const barriers = selected.flatMap(({ lost, unschedulable, taints: own }) =>
    lost
      ? 'lost'
      : [
        ...(unschedulable ? ['cordoned'] : []),
        ...blockingTaints(own, spec.tolerations)
          .filter(({ key }) => key !== CORDON_TAINT.key)
          .map((taint) => `tainted ${formatTaint(taint)}`),
      ],
  );
  const where = writtenAt(workload, spec.nodeSelector ? 'nodeSelector' : 'affinity');
  const scope =
    selected.length === simulation.cluster.nodes.length ? 'Every node' : `Every node that ${nameOfWorkload(workload)} selects${where}`;
  return [
    `${scope} is ${listed(barriers).replace(/ and (?!\d)/, ' or ')}.`,
    ...tolerationMisses(taints, workload.source.template.spec?.tolerations ?? []),
  ];
}
