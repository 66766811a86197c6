import { Cluster } from './cluster';
import { NodeMask } from './node-index';
import { fixedFiltersOf, openNodes } from './plugins';
import { NAME_CONFLICT_REASON, namedNodes, unnamedNodesReason } from './plugins/node-affinity';
import { Obstacle } from './plugins/plugin';
import { NO_NODE, Pod } from './pod';
import { PodType } from './pod-type';
import { Scheduler } from './scheduler';
import { cached } from '../kubernetes/collections';

/** How many nodes give each reason. */
type Counts = Map<string, number>;
type ReasonsByMask = Map<NodeMask, Counts>;

const GATED_MESSAGE = 'Scheduling is blocked due to non-empty scheduling gates';

/** Whether the pod is turned away before any node is looked at. */
export function isNeverTried({ type, claims }: Pod): boolean {
  return (
    type.refusal !== undefined ||
    (type.spec.schedulingGates?.length ?? 0) > 0 ||
    claims.some(({ obstacle, refusal }) => obstacle !== undefined || refusal !== undefined)
  );
}

/** A function that gives every obstacle on a node, where the scheduler stops at the first. It holds until the cluster changes. */
export function obstacleFinder(scheduler: Scheduler, pod: Pod): (node: number) => Obstacle[] {
  const filters = scheduler.preparedFilters(pod);
  const open = openNodes(pod.type, scheduler.cluster).has;
  return (node) => {
    const obstacles = open[node] ? [] : fixedObstacles(scheduler, pod, node);
    for (const filter of filters) {
      if (!filter.passes(node)) {
        obstacles.push(...filter.explain(node));
      }
    }
    return obstacles;
  };
}

export function fixedObstacles({ cluster }: Scheduler, { type }: Pod, index: number): Obstacle[] {
  const node = cluster.nodes[index];
  return fixedFiltersOf(type).flatMap((filter) => (filter.passes(type, node) ? [] : filter.explain(type, node, cluster)));
}

/** A function that gives what kube-scheduler writes for a pod that fits nowhere, without the part on preemption. It holds until the cluster changes. */
export function messageFinder(scheduler: Scheduler): (pod: Pod) => string {
  const messages = new Map<number, string>();
  const reasonsByMask: ReasonsByMask = new Map();
  return (pod) => cached(messages, pod.identity, () => schedulerMessage(scheduler, pod, reasonsByMask));
}

function schedulerMessage(scheduler: Scheduler, pod: Pod, reasonsByMask: ReasonsByMask): string {
  const { nodes } = scheduler.cluster;
  if (pod.type.spec.schedulingGates?.length) {
    return GATED_MESSAGE;
  }
  if (nodes.length === 0) {
    return 'no nodes available to schedule pods';
  }
  const named = pod.pin === NO_NODE ? namedNodes(pod.type) : new Set([nodes[pod.pin].name]);
  const claimReasons = pod.claims.flatMap(({ obstacle }) => obstacle?.reason ?? []);
  // A missing claim is noticed by an earlier plugin than an unbound one.
  const rejection =
    named?.size === 0 ? NAME_CONFLICT_REASON : (claimReasons.find((reason) => reason.endsWith('not found')) ?? claimReasons[0]);
  return `0/${nodes.length} nodes are available: ${rejection ?? countedReasons(scheduler, pod, named, reasonsByMask)}.`;
}

function countedReasons(scheduler: Scheduler, pod: Pod, named: ReadonlySet<string> | undefined, reasonsByMask: ReasonsByMask): string {
  const { cluster } = scheduler;
  const open = openNodes(pod.type, cluster);
  const countFixed = (): Counts => fixedReasons(cluster, pod.type, named);
  const counts = new Map(named ? countFixed() : cached(reasonsByMask, open, countFixed));
  const filters = scheduler.preparedFilters(pod);
  for (const node of named ? open.nodes.filter((index) => named.has(cluster.nodes[index].name)) : open.nodes) {
    const failing = filters.find((filter) => !filter.passes(node));
    const obstacles = failing?.explain(node) ?? [];
    for (let index = 0; index < obstacles.length && (index === 0 || failing!.reportsAll); index++) {
      count(counts, obstacles[index].reason);
    }
  }
  return [...counts]
    .map(([reason, nodes]) => `${nodes} ${reason}`)
    .sort()
    .join(', ');
}

/** For the nodes that the pod does not name, or that a fixed filter shuts. */
function fixedReasons(cluster: Cluster, type: PodType, named: ReadonlySet<string> | undefined): Counts {
  const open = openNodes(type, cluster).has;
  const counts: Counts = new Map();
  cluster.nodes.forEach((node, index) => {
    if (named && !named.has(node.name)) {
      count(counts, unnamedNodesReason(cluster.version));
    } else if (open[index] === 0) {
      count(counts, fixedFiltersOf(type).find((filter) => !filter.passes(type, node))!.explain(type, node, cluster)[0].reason);
    }
  });
  return counts;
}

function count(counts: Counts, reason: string | undefined): void {
  if (reason) {
    counts.set(reason, (counts.get(reason) ?? 0) + 1);
  }
}
