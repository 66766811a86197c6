import { distinct, groupBy, maxOf, sumOf } from '../../kubernetes/collections';
import { Cluster } from '../../scheduler/cluster';
import { openNodes } from '../../scheduler/plugins';
import { targetsOf } from '../../scheduler/plugins/inter-pod-affinity';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { SAMPLING_THRESHOLD } from '../../scheduler/scheduler';
import { Workload } from '../../workloads/workload';
import { Model } from '../model/build-model';
import { Templated, isTemplated } from '../model/pod-factory';

/** Fewer pods than this get enough runs as a whole. */
const FEWEST_PODS_IN_ALL = 40;
/** With more pods than this, an island would get hardly more runs than the whole does. */
const MOST_PODS_ON_ONE = 300;
const MOST_PODS_ON_ALL = 3000;

/** Workloads to which the same nodes are open. */
interface Group {
  readonly nodes: Int32Array;
  readonly members: readonly Workload[];
}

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
  const groups = [...groupBy(allPods < FEWEST_PODS_IN_ALL ? [] : movable, ({ type }) => openNodes(type, cluster))]
    .map(([{ nodes }, members]) => ({ nodes, members }));
  let podsLeft = MOST_PODS_ON_ALL;
  return islandsAmong(groups, Math.min(SAMPLING_THRESHOLD - 1, cluster.nodes.length / 2), Math.min(MOST_PODS_ON_ONE, allPods / 2))
    .map((island) => withTargets(island, movable, cluster))
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => (podsLeft -= size) >= 0);
}

/** Groups that share nodes make one island. Where that has too many pods, its narrower groups may still make some. */
function islandsAmong(groups: readonly Group[], mostNodes: number, mostPods: number): Island[] {
  const confined = groups.filter(({ nodes }) => nodes.length > 0 && nodes.length <= mostNodes);
  const leaderOf = leadersOf(confined);
  return [...groupBy(confined, ({ nodes }) => leaderOf(nodes[0])).values()].flatMap((linked) => {
    const island = new Island(new Set(linked.flatMap(({ nodes }) => Array.from(nodes))), new Set(linked.flatMap(({ members }) => members)));
    return island.size <= mostPods ? [island] : islandsAmong(linked, maxOf(linked, ({ nodes }) => nodes.length) / 2, mostPods);
  });
}

/** A pod fares otherwise while those that it must join have only partly arrived, so they come with the island if they are few enough. */
function withTargets(island: Island, all: readonly Templated[], cluster: Cluster): Island {
  const members = Array.from(island.workloads).filter(isTemplated);
  const types = new Set(members.flatMap(({ type }) => targetsOf(type, cluster)));
  const larger = types.size === 0 ? island : new Island(island.nodes, new Set([...members, ...all.filter(({ type }) => types.has(type))]));
  return larger.size <= MOST_PODS_ON_ONE ? larger : island;
}

/** For a node, one that stands for all that the groups link it to, directly or through others. */
function leadersOf(groups: readonly Group[]): (node: number) => number {
  const parents = new Map<number, number>();
  const leaderOf = (node: number): number => {
    let leader = node;
    while (parents.has(leader)) {
      leader = parents.get(leader)!;
    }
    if (leader !== node) {
      parents.set(node, leader);
    }
    return leader;
  };
  for (const { nodes } of groups) {
    const [first, ...others] = distinct(Array.from(nodes, leaderOf));
    others.forEach((other) => parents.set(other, first));
  }
  return leaderOf;
}

export function joined(islands: readonly Island[]): Island {
  return new Island(new Set(islands.flatMap(({ nodes }) => [...nodes])), new Set(islands.flatMap(({ workloads }) => [...workloads])));
}
