import { openNodesOf } from './cause';
import { labelKeysOf, similarKey } from './near-misses';
import { Wording, podsIn } from './node-reasons';
import { counted, domainNoun, listed, nameOfWorkload, writtenAt } from './words';
import { distinct, distinctBy, minOf, sumOf } from '../../kubernetes/collections';
import { formatRequirements, matchesAll } from '../../kubernetes/selectors';
import { obstacleFinder } from '../../scheduler/diagnosis';
import { NO_DOMAIN } from '../../scheduler/node-index';
import { Relation } from '../../scheduler/plugins/inter-pod-affinity';
import { spreadCounts } from '../../scheduler/plugins/pod-topology-spread';
import { Pod } from '../../scheduler/pod';
import { Spread, requiredTerms } from '../../scheduler/pod-type';
import { excludes } from '../proofs/demands';
import { Simulation } from '../simulation/simulation';

export function explainRepulsion(
  simulation: Simulation,
  pods: readonly Pod[],
  { term, pods: set }: Relation,
  isOwnRule: boolean,
): string[] {
  const { cluster } = simulation;
  const [pod] = pods;
  const key = term.term.topologyKey;
  const noun = domainNoun(key);
  const name = nameOfWorkload(pod.workload);
  const blockers = podsIn(set, cluster);
  const others = distinctBy(
    blockers.filter(({ workload }) => workload !== pod.workload),
    ({ workload }) => workload,
  );
  const ruleOf = ({ workload, type }: Pod, about: Pod): string => {
    const own = requiredTerms(type, true).find(
      (each) => each.term.topologyKey === key && cluster.podSets.has(cluster.podSets.matchedBy(type, each), about.type),
    );
    return own ? writtenAt(workload, 'affinity', ...own.path) : '';
  };
  const isLoner = ({ type, workload }: Pod): boolean => workload.replicas > 1 && excludes(type, type, key, cluster);
  const names = listed(others.map(({ workload }) => nameOfWorkload(workload)));
  const sentences = [
    ...(others.length === 0
      ? []
      : [
        isOwnRule
          ? `${name} must not share a ${noun} with ${names}${ruleOf(pod, others[0])}.`
          : `${names} will not share a ${noun} with pods that match ${formatRequirements(term.requirements ?? []) || 'anything'}${ruleOf(others[0], pod)}, as ${name} does.`,
      ]),
    ...[pod, ...others.slice(0, 2)]
      .filter((each) => isLoner(each) || (each === pod && others.length === 0))
      .map((each) => `${nameOfWorkload(each.workload)} runs at most one pod a ${noun}${ruleOf(each, each)}.`),
  ];
  const { domainOf } = cluster.index.topology(key);
  const open = new Set(openNodesOf(simulation, pod).map((node) => domainOf[node]));
  const taken = new Set(
    [...blockers, ...cluster.podsOfType[pod.type.index]].map(({ node }) => domainOf[node]).filter((domain) => open.has(domain)),
  );
  const needed = taken.size + (excludes(pod.type, pod.type, key, cluster) ? pods.length : 1);
  const subject = others.length > 0 ? 'Placed like this, they need' : 'It needs';
  return needed > open.size
    ? [...sentences, `${subject} ${counted(needed, noun)}, and ${open.size} ${open.size === 1 ? 'is' : 'are'} open to ${name}.`]
    : sentences;
}

export function explainAffinity({ cluster }: Simulation, { type, workload }: Pod, { term, pods: set }: Relation): string[] {
  const terms = requiredTerms(type, false);
  const noun = domainNoun(term.term.topologyKey);
  const targets = podsIn(set, cluster);
  const wanted = listed(terms.map(({ requirements }) => formatRequirements(requirements ?? []) || 'its selector'));
  const rule = `${nameOfWorkload(workload)} must share a ${noun} with a pod that matches ${wanted}${writtenAt(workload, 'affinity', ...term.path)}.`;
  if (cluster.index.topology(term.term.topologyKey).values.length === 0) {
    return [rule, missingKey(term.term.topologyKey, labelKeysOf(cluster.nodes))];
  }
  if (targets.length > 0) {
    const where = listed(targets.map(({ node }) => cluster.nodes[node].name));
    return [
      rule,
      `That is ${listed(targets.map((target) => nameOfWorkload(target.workload)))}, on ${where}, where ${nameOfWorkload(workload)} cannot go.`,
    ];
  }
  const elsewhere = cluster.podSets.types.filter(
    (other) =>
      !cluster.podSets.has(set, other) && terms.every(({ requirements }) => requirements && matchesAll(requirements, other.labels)),
  );
  if (elsewhere.length > 0) {
    const searched =
      term.term.namespaces?.length || term.term.namespaceSelector
        ? 'does not search there'
        : `names no namespace, so it searches only ${type.namespace}`;
    return [rule, `Such pods are in the namespace ${listed(elsewhere.map(({ namespace }) => namespace))}, but the term ${searched}.`];
  }
  const eachMatches =
    terms.length > 1 && set.types.length === 0 && terms.every((each) => cluster.podSets.matchedBy(type, each).types.length > 0);
  return [
    rule,
    eachMatches ? 'Each term matches some pod, but one and the same pod must match them all.' : 'No running pod matches that.',
  ];
}

function missingKey(key: string, known: readonly string[]): string {
  const meant = similarKey(key, known);
  return meant === key
    ? `A node without the label ${key} cannot take the pod.`
    : `No node has the label ${key}.${meant ? ` Did you mean ${meant}?` : ''}`;
}

export function explainSpread(simulation: Simulation, pod: Pod, spread: Spread, lacksLabel: boolean): string[] {
  const { cluster, scheduler } = simulation;
  const {
    constraint: { topologyKey, maxSkew, minDomains = 1, nodeTaintsPolicy },
  } = spread;
  const noun = domainNoun(topologyKey);
  const where = writtenAt(pod.workload, 'topologySpreadConstraints', pod.type.spread.indexOf(spread));
  const rule = `${nameOfWorkload(pod.workload)} must be spread over ${noun}s with a skew of at most ${maxSkew}${where}.`;
  if (lacksLabel) {
    return [rule, missingKey(topologyKey, labelKeysOf(cluster.nodes))];
  }
  const { eligible, topology, tally } = spreadCounts(pod.type, cluster, true).find((count) => count.spread === spread)!;
  const domains = [...eligible.domainsIn(topology)];
  if (domains.length < minDomains) {
    return [
      rule,
      `It asks for ${counted(minDomains, noun)} (minDomains) and there are ${domains.length}, so each may hold only ${counted(maxSkew, 'pod')}.`,
    ];
  }
  const fewest = minOf(domains, (domain) => tally.counts[domain]);
  const behind = cluster.nodes
    .map((_, node) => node)
    .filter((node) => eligible.has[node] && topology.domainOf[node] !== NO_DOMAIN && tally.counts[topology.domainOf[node]] === fewest);
  const [obstaclesOn, wording] = [obstacleFinder(scheduler, pod), new Wording(pod, cluster)];
  const obstacles = behind.flatMap((node) => obstaclesOn(node).map((obstacle) => ({ node, obstacle })));
  const values = distinct(behind.map((node) => topology.values[topology.domainOf[node]]));
  const isTainted = sumOf(obstacles, ({ obstacle }) => Number(obstacle.kind === 'taint' || obstacle.kind === 'cordon')) > 0;
  return [
    rule,
    `${listed(values)} ${values.length === 1 ? 'has' : 'have'} ${counted(fewest, 'pod')} and can take no more (${distinct(
      obstacles.map(({ node, obstacle }) => wording.of(obstacle, node)),
    )
      .slice(0, 3)
      .join('; ')}), ` + `so no other ${noun} may go above ${fewest + maxSkew}.`,
    ...(isTainted && nodeTaintsPolicy !== 'Honor'
      ? ['Tainted, cordoned and lost nodes still count, unless nodeTaintsPolicy is Honor.']
      : []),
  ];
}
