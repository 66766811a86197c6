import { groupBy, sumOf } from '../../kubernetes/collections';
import { openNodes } from '../../scheduler/plugins';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { SAMPLING_THRESHOLD } from '../../scheduler/scheduler';
import { Workload } from '../../workloads/workload';
import { Model } from '../model/build-model';

/** Fewer pods than this get enough runs as a whole. */
const FEWEST_PODS_IN_ALL = 40;
/** With more pods than this, an island would get hardly more runs than the whole does. */
const MOST_PODS_ON_ONE = 300;
const MOST_PODS_ON_ALL = 3000;

/**
 * A few nodes, and the workloads that are confined to them. Chance weighs most there, and a large app can afford only a few whole runs.
 * So the rest is placed once, and many runs go on from that. Each is a true run, whatever ties the island to the rest.
 */
export class Island {
  public readonly size: number;

  public constructor(public readonly nodes: ReadonlySet<number>, public readonly workloads: ReadonlySet<Workload>) {
    this.size = sumOf(workloads, ({ replicas }) => replicas);
  }

  public holds({ pin, workload }: Pod): boolean {
    return pin === NO_NODE ? this.workloads.has(workload) : this.nodes.has(pin);
  }
}

/** The smallest first. Ask in the model's start state. */
export function islandsOf({ workloads, simulation: { cluster } }: Model): Island[] {
  const movable = workloads.filter(({ source }) => source.controller !== 'DaemonSet');
  const allPods = sumOf(movable, ({ replicas }) => replicas);
  const mostNodes = Math.min(SAMPLING_THRESHOLD - 1, cluster.nodes.length / 2);
  const confined = [...groupBy(allPods < FEWEST_PODS_IN_ALL ? [] : movable, ({ type }) => openNodes(type, cluster))]
    .filter(([{ nodes }]) => nodes.length > 0 && nodes.length <= mostNodes);
  const leaders = leadersOf(cluster.nodes.length, confined.map(([{ nodes }]) => nodes));
  let podsLeft = MOST_PODS_ON_ALL;
  return [...groupBy(confined, ([{ nodes }]) => leaders[nodes[0]]).values()]
    .map((parts) => new Island(new Set(parts.flatMap(([{ nodes }]) => Array.from(nodes))), new Set(parts.flatMap(([, own]) => own))))
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => size <= Math.min(MOST_PODS_ON_ONE, allPods / 2) && (podsLeft -= size) >= 0);
}

/** For each node, one that stands for all that the lists join it to, directly or through others. */
function leadersOf(nodeCount: number, lists: readonly Int32Array[]): Int32Array {
  const parents = new Int32Array(nodeCount).map((_, node) => node);
  const leaderOf = (node: number): number => {
    let leader = node;
    while (parents[leader] !== leader) {
      leader = parents[leader] = parents[parents[leader]];
    }
    return leader;
  };
  lists.forEach((nodes) => nodes.forEach((node) => { parents[leaderOf(node)] = leaderOf(nodes[0]); }));
  return parents.map((_, node) => leaderOf(node));
}

export function joined(islands: readonly Island[]): Island {
  return new Island(new Set(islands.flatMap(({ nodes }) => [...nodes])), new Set(islands.flatMap(({ workloads }) => [...workloads])));
}
