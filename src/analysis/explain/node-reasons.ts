import { nodesInQuestion } from './cause';
import { nodeRequirementsOf } from './near-misses';
import { domainNoun, listed, nameOfWorkload } from './words';
import { cached, distinct, groupBy, maxOf, sortedBy } from '../../kubernetes/collections';
import { describeAmount } from '../../kubernetes/quantity';
import { formatRequirement, matchesNodeTerm, matchesRequirement, requiredNodeTerms, requirementsOf } from '../../kubernetes/selectors';
import { CORDON_TAINT, UNREACHABLE_KEY, formatTaint } from '../../kubernetes/taints';
import { PodSpec } from '../../kubernetes/types';
import { Cluster } from '../../scheduler/cluster';
import { ClusterNode } from '../../scheduler/cluster-node';
import { obstacleFinder } from '../../scheduler/diagnosis';
import { Relation } from '../../scheduler/plugins/inter-pod-affinity';
import { Obstacle } from '../../scheduler/plugins/plugin';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodSet } from '../../scheduler/pod-sets';
import { NodeGroupReasons } from '../report';
import { Simulation } from '../simulation/simulation';

const NAMES_SHOWN = 3;
const MOST_GROUPS = 12;

export function podsIn({ types }: PodSet, cluster: Cluster): Pod[] {
  return types.flatMap(({ index }) => cluster.podsOfType[index]);
}

/** Every reason on every node, with nodes that have the same reasons told together. `pods` are alike but for their pins. */
export function nodeReasons(simulation: Simulation, pods: readonly Pod[]): NodeGroupReasons[] {
  const { cluster, scheduler } = simulation;
  const [pod] = pods;
  const obstaclesOn = obstacleFinder(scheduler, pod);
  const wording = new Wording(pod, cluster);
  const nodes = pod.pin === NO_NODE ? nodesInQuestion(simulation, pod) : pods.map(({ pin }) => pin);
  const rows = nodes.map((node) => {
    // What rules on other pods say of a node that the pod may not use anyway is noise.
    const all = obstaclesOn(node);
    const isShut = all.some(({ kind }) => ['cordon', 'taint', 'selector'].includes(kind));
    const obstacles = isShut ? all.filter(({ kind }) => !['spread', 'affinity'].includes(kind)) : all;
    return {
      name: cluster.nodes[node].name,
      obstacles,
      reasons: distinct(obstacles.map((obstacle) => wording.of(obstacle, node))),
      isShut,
    };
  });
  const groups = sortedBy(groupBy(rows, ({ reasons }) => reasons.join()).values(), (alike) => [
    Number(alike[0].isShut),
    -alike.length,
  ]);
  const shown = groups.slice(0, MOST_GROUPS).map((alike) => ({
    names: firstNames(alike),
    count: alike.length,
    reasons: withFreeAmounts(alike[0].reasons, alike.flatMap(({ obstacles }) => obstacles)),
  }));
  const rest = groups.slice(MOST_GROUPS).flat();
  const restReasons = distinct(rest.flatMap(({ reasons }) => reasons));
  const others = { names: firstNames(rest), count: rest.length, reasons: [`one or more of: ${listed(restReasons, 8)}`] };
  return rest.length > 0 ? [...shown, others] : shown;
}

function firstNames(rows: readonly { readonly name: string }[]): string[] {
  return rows
    .map(({ name }) => name)
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .slice(0, NAMES_SHOWN);
}

function shortOf(resource: string): string {
  return resource === 'pods' ? 'no pod slot is free' : `too little ${resource}`;
}

function withFreeAmounts(reasons: readonly string[], obstacles: readonly Obstacle[]): string[] {
  const shortages = obstacles.filter((obstacle) => obstacle.kind === 'resource').filter(({ resource }) => resource !== 'pods');
  const byReason = new Map([...groupBy(shortages, ({ resource }) => resource)].map(([resource, short]) => {
    const most = maxOf(short, ({ free }) => free);
    return [shortOf(resource), ` (${short.every(({ free }) => free === most) ? '' : 'at most '}${describeAmount(resource, most)} free)`];
  }));
  return reasons.map((reason) => reason + (byReason.get(reason) ?? ''));
}

/** The parts of a pod's node selection that a node does not meet. */
function unmetSelection(spec: PodSpec, node: ClusterNode): string[] {
  const terms = requiredNodeTerms(spec) ?? [];
  const unmet = [
    ...requirementsOf({ matchLabels: spec.nodeSelector }),
    ...(terms.length === 1 ? (terms[0].matchExpressions ?? []) : []),
  ]
    .filter((requirement) => !matchesRequirement(requirement, node.labels))
    .map(formatRequirement);
  return unmet.length === 0 || (terms.length > 1 && !terms.some((term) => matchesNodeTerm(term, node)))
    ? [...unmet, 'its node affinity']
    : unmet;
}

/** Puts one pod's obstacles in words. */
export class Wording {
  private selectedKeys?: string[];
  private readonly selections = new Map<string, string>();
  private readonly holders = new Map<string, Map<number, Pod[]>>();

  public constructor(
    private readonly pod: Pod,
    private readonly cluster: Cluster,
  ) {}

  public of(obstacle: Obstacle, index: number): string {
    const node = this.cluster.nodes[index];
    switch (obstacle.kind) {
      case 'cordon':
        return 'cordoned';
      case 'taint':
        if (obstacle.taint.key === UNREACHABLE_KEY && node.lost) {
          return 'lost';
        }
        return obstacle.taint.key === CORDON_TAINT.key && node.unschedulable
          ? 'cordoned'
          : `taint ${formatTaint(obstacle.taint)} is not tolerated`;
      case 'node-name':
        return `is not ${this.pod.type.spec.nodeName}`;
      case 'selector':
        return this.selection(node);
      case 'os':
        return `does not run ${this.pod.type.spec.os?.name}`;
      case 'port':
        return `host port ${obstacle.port.port}/${obstacle.port.protocol} is held by ${nameOfWorkload(obstacle.holder.workload)}`;
      case 'resource':
        return shortOf(obstacle.resource);
      case 'disk':
        return 'another pod there has the same disk';
      case 'volume-count':
        return 'cannot attach more volumes';
      case 'claim-in-use':
        return `another pod holds the claim ${obstacle.claim.name}`;
      case 'volume-elsewhere':
        return `cannot reach the volume of ${obstacle.claim.name}`;
      case 'no-volume':
        return `has no volume for ${obstacle.claim.name}`;
      case 'spread-label':
        return `lacks the label ${obstacle.spread.constraint.topologyKey}`;
      case 'spread':
        return `one more pod there would break maxSkew ${obstacle.spread.constraint.maxSkew}`;
      case 'affinity':
        return `${this.subject(obstacle)}runs no pod that it must join`;
      case 'anti-affinity':
      case 'repelled':
        return this.repulsion(obstacle, index);
    }
  }

  /** Nodes with the same values of the selected labels miss the same requirements. */
  private selection(node: ClusterNode): string {
    const { spec } = this.pod.type;
    this.selectedKeys ??= nodeRequirementsOf(spec).map(({ key }) => key);
    const values = this.selectedKeys.map((key) => node.labels[key] ?? '!').join();
    return cached(this.selections, values, () => `does not match ${listed(unmetSelection(spec, node))}`);
  }

  private repulsion(obstacle: Relation & { kind: string }, node: number): string {
    const { key, domainOf } = this.cluster.index.topology(obstacle.term.term.topologyKey);
    const byDomain = cached(this.holders, `${obstacle.pods.id} ${key}`, () =>
      groupBy(podsIn(obstacle.pods, this.cluster), (pod) => domainOf[pod.node]),
    );
    const workloads = distinct(byDomain.get(domainOf[node])!.map(({ workload }) => workload));
    if (workloads.length === 1 && workloads[0] === this.pod.workload) {
      return `${this.subject(obstacle)}already runs a pod of ${nameOfWorkload(workloads[0])}`;
    }
    const names = workloads.length > 2 ? 'pods' : listed(workloads.map(nameOfWorkload).sort());
    return `${this.subject(obstacle)}runs ${names}, which ${obstacle.kind === 'repelled' ? 'will not have it nearby' : 'it avoids'}`;
  }

  private subject({ term }: Relation): string {
    const noun = domainNoun(term.term.topologyKey);
    return noun === 'node' ? '' : `its ${noun} `;
  }
}
