import { isDeepStrictEqual } from 'node:util';
import { Candidate, byDegrees, editOf, editing, writtenValue } from './candidate';
import { distinct, distinctBy, range } from '../../kubernetes/collections';
import { HOSTNAME_LABEL, formatLabel } from '../../kubernetes/labels';
import { formatRequirement, matchesAll } from '../../kubernetes/selectors';
import {
  Container,
  Labels,
  NodeAffinity,
  NodeSelectorTerm,
  PodAffinity,
  Requirement,
  TopologySpreadConstraint,
} from '../../kubernetes/types';
import { Obstacle } from '../../scheduler/plugins/plugin';
import { Pod } from '../../scheduler/pod';
import { Spread, Term, requiredTerms } from '../../scheduler/pod-type';
import { PREFERRED, REQUIRED } from '../../workloads/pod-terms';
import { Workload } from '../../workloads/workload';
import { labelMisses, nodeRequirementsOf } from '../explain/near-misses';
import { podsIn } from '../explain/node-reasons';
import { Failure } from '../explain/problems';
import { domainNoun, listed, nameOfWorkload } from '../explain/words';
import { Simulation } from '../simulation/simulation';

const FULL_WEIGHT = 100;
const NODE_TERMS = ['nodeAffinity', REQUIRED, 'nodeSelectorTerms'];

/** Changes that keep what a rule was meant to say. */
export function mendingRules(simulation: Simulation, { trouble: { pod }, cause }: Failure): Candidate[] {
  if (cause.rule === 'no-matching-node') {
    return mendingSelection(simulation, pod);
  }
  return cause.obstacles.flatMap((obstacle) => {
    if (obstacle.kind === 'spread' && obstacle.spread.constraint.nodeTaintsPolicy !== 'Honor') {
      const description = `set nodeTaintsPolicy: Honor in the ${spreadName(obstacle.spread)} of ${nameOfWorkload(pod.workload)}, so that tainted, cordoned and lost nodes do not count`;
      return editing('honor taints', description, spreadEdit(pod.workload, obstacle.spread, { nodeTaintsPolicy: 'Honor' }));
    }
    return obstacle.kind === 'affinity' ? searchingNamespaces(simulation, pod, obstacle.term) : [];
  });
}

/** Changes that give up some of what a rule asks. */
export function softeningRules(simulation: Simulation, { trouble: { pod }, cause }: Failure): Candidate[] {
  const softened = cause.obstacles.map((obstacle) => softening(simulation, pod, obstacle));
  const lastOfEach = softened.flatMap((candidates) => candidates.at(-1)?.attempts.at(-1) ?? []);
  const paths = lastOfEach.flatMap(({ edits }) => edits.map(({ path }) => path.join()));
  const together =
    lastOfEach.length > 1 && distinct(paths).length === paths.length
      ? editing('soften all', listed(lastOfEach.map(({ description }) => description)), ...lastOfEach.flatMap(({ edits }) => edits))
      : [];
  const isNodeRule = cause.rule === 'no-matching-node' || cause.rule === 'untolerated-taint';
  return [...softened.flat(), ...together, ...(isNodeRule || softened.flat().length === 0 ? softeningSelection(pod.workload) : [])];
}

function softening({ cluster }: Simulation, pod: Pod, obstacle: Obstacle): Candidate[] {
  const { workload } = pod;
  switch (obstacle.kind) {
    case 'affinity':
    case 'anti-affinity':
      return softeningTerm(workload, obstacle.term);
    case 'repelled': {
      const [owner] = distinctBy(podsIn(obstacle.pods, cluster), (each) => each.workload).filter((each) => each.workload !== workload);
      const term =
        owner &&
        requiredTerms(owner.type, true).find((each) => cluster.podSets.has(cluster.podSets.matchedBy(owner.type, each), pod.type));
      return term ? softeningTerm(owner.workload, term) : [];
    }
    case 'spread':
    case 'spread-label': {
      const { spread } = obstacle;
      const subject = `the ${spreadName(spread)} of ${nameOfWorkload(workload)}`;
      const skews = obstacle.kind === 'spread' ? range(4).map((step) => spread.constraint.maxSkew + step + 1) : [];
      return [
        ...byDegrees(
          skews.map((maxSkew) =>
            editing('soften', `raise maxSkew to ${maxSkew} in ${subject}`, spreadEdit(workload, spread, { maxSkew })),
          ),
        ),
        ...editing(
          'soften',
          `make ${subject} a preference (ScheduleAnyway)`,
          spreadEdit(workload, spread, { whenUnsatisfiable: 'ScheduleAnyway', minDomains: undefined }),
        ),
      ];
    }
    case 'port':
      return obstacle.holder.workload === workload ? [] : movingPort(workload, obstacle.port.port);
    default:
      return [];
  }
}

function spreadName({ constraint }: Spread): string {
  return `spread over ${domainNoun(constraint.topologyKey)}s`;
}

function spreadEdit(workload: Workload, { constraint }: Spread, change: Partial<TopologySpreadConstraint>): ReturnType<typeof editOf> {
  const index =
    writtenValue<TopologySpreadConstraint[]>(workload, 'topologySpreadConstraints')?.findIndex((each) =>
      isDeepStrictEqual(each, constraint),
    ) ?? -1;
  return index < 0
    ? undefined
    : editOf(workload, 'topologySpreadConstraints', [index], JSON.parse(JSON.stringify({ ...constraint, ...change })));
}

/** Where the user wrote a required term. One that an operator adds is not found. */
function findTerm(workload: Workload, { term, path: [field] }: Term): { written: PodAffinity; index: number } | undefined {
  const written = writtenValue<PodAffinity>(workload, 'affinity', field);
  const index = written?.[REQUIRED]?.findIndex((each) => isDeepStrictEqual(each, term)) ?? -1;
  return written && index >= 0 ? { written, index } : undefined;
}

function softeningTerm(workload: Workload, term: Term): Candidate[] {
  const found = findTerm(workload, term);
  if (!found) {
    return [];
  }
  const { topologyKey } = term.term;
  const subject = `the ${term.repels ? 'anti-affinity' : 'affinity'} of ${nameOfWorkload(workload)}`;
  const rest = found.written[REQUIRED]!.filter((each) => !isDeepStrictEqual(each, term.term));
  const soft = {
    ...(rest.length > 0 ? { [REQUIRED]: rest } : {}),
    [PREFERRED]: [...(found.written[PREFERRED] ?? []), { weight: FULL_WEIGHT, podAffinityTerm: term.term }],
  };
  const perNode = editOf(workload, 'affinity', [term.path[0], REQUIRED, found.index, 'topologyKey'], HOSTNAME_LABEL);
  return [
    ...(term.repels && topologyKey !== HOSTNAME_LABEL
      ? editing('per node', `apply ${subject} to nodes instead of ${domainNoun(topologyKey)}s`, perNode)
      : []),
    ...editing(
      'soften',
      `make ${subject} across ${domainNoun(topologyKey)}s a preference`.replace(' across nodes', ''),
      editOf(workload, 'affinity', [term.path[0]], soft),
    ),
  ];
}

function searchingNamespaces({ cluster }: Simulation, { workload }: Pod, term: Term): Candidate[] {
  const found = findTerm(workload, term);
  const holders = cluster.podSets.types.filter(({ labels }) => term.requirements && matchesAll(term.requirements, labels));
  const namespaces = distinct(holders.map(({ namespace }) => namespace));
  const edit = found && editOf(workload, 'affinity', [term.path[0], REQUIRED, found.index, 'namespaces'], namespaces);
  const isNews = namespaces.some((namespace) => !(term.term.namespaces ?? [workload.source.namespace]).includes(namespace));
  return isNews
    ? editing('namespaces', `add namespaces: [${namespaces.join(', ')}] to the affinity term of ${nameOfWorkload(workload)}`, edit)
    : [];
}

function mendingSelection({ cluster }: Simulation, { workload, type }: Pod): Candidate[] {
  const name = nameOfWorkload(workload);
  const selector = writtenValue<Labels>(workload, 'nodeSelector') ?? {};
  const terms = writtenValue<NodeSelectorTerm[]>(workload, 'affinity', ...NODE_TERMS) ?? [];
  const corrections = labelMisses(nodeRequirementsOf(type.spec), cluster.nodes).flatMap(({ requirement, meant }) => {
    if (!meant) {
      return [];
    }
    const description = `make ${name} select ${formatLabel(meant.key, meant.value)} instead of ${formatRequirement(requirement)}`;
    if (requirement.operator === 'In' && selector[requirement.key] === requirement.values?.[0]) {
      const { [requirement.key]: _, ...rest } = selector;
      return editing('correct label', description, editOf(workload, 'nodeSelector', [], { ...rest, [meant.key]: meant.value }));
    }
    const correct = (each: Requirement): Requirement =>
      isDeepStrictEqual(each, requirement) ? { key: meant.key, operator: 'In', values: [meant.value] } : each;
    const corrected = terms.map((term) =>
      term.matchExpressions ? { ...term, matchExpressions: term.matchExpressions.map(correct) } : term,
    );
    return terms.length > 0 ? editing('correct label', description, editOf(workload, 'affinity', NODE_TERMS, corrected)) : [];
  });
  const expressions = terms.length === 1 && corrections.length === 0 ? (terms[0].matchExpressions ?? []) : [];
  const alternatives = editOf(
    workload,
    'affinity',
    NODE_TERMS,
    expressions.map((each) => ({ matchExpressions: [each] })),
  );
  return [
    ...corrections,
    ...(expressions.length > 1
      ? editing('split term', `give each requirement of ${name} its own term, so that any one is enough`, alternatives)
      : []),
  ];
}

function softeningSelection(workload: Workload): Candidate[] {
  const selector = Object.entries(writtenValue<Labels>(workload, 'nodeSelector') ?? {}).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  const { [REQUIRED]: required, [PREFERRED]: preferred = [] } = writtenValue<NodeAffinity>(workload, 'affinity', 'nodeAffinity') ?? {};
  const terms = [...(selector.length > 0 ? [{ matchExpressions: selector }] : []), ...(required?.nodeSelectorTerms ?? [])];
  const soft = { [PREFERRED]: [...preferred, ...terms.map((preference) => ({ weight: FULL_WEIGHT, preference }))] };
  const edits = [
    editOf(workload, 'affinity', ['nodeAffinity'], soft),
    ...(selector.length > 0 ? [editOf(workload, 'nodeSelector', [], undefined)] : []),
  ];
  const applies = terms.length > 0 && workload.source.controller !== 'DaemonSet';
  return applies ? editing('soften selection', `make the node selection of ${nameOfWorkload(workload)} a preference`, ...edits) : [];
}

function movingPort(workload: Workload, port: number): Candidate[] {
  const usesHostNetwork = workload.source.template.spec?.hostNetwork;
  return byDegrees(
    [1, 2, 3].map((step) => {
      const edits = (writtenValue<Container[]>(workload, 'containers') ?? []).flatMap(({ ports = [] }, container) =>
        ports.flatMap((each, index) => {
          const moved = {
            ...each,
            ...(each.hostPort ? { hostPort: port + step } : {}),
            ...(usesHostNetwork ? { containerPort: port + step } : {}),
          };
          return (each.hostPort ?? (usesHostNetwork && each.containerPort)) === port
            ? [editOf(workload, 'containers', [container, 'ports', index], moved)]
            : [];
        }),
      );
      return editing('move port', `move ${nameOfWorkload(workload)} from host port ${port} to ${port + step}`, ...edits);
    }),
  );
}
