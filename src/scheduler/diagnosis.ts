import { NodeMask } from './node-index';
import { fixedFiltersOf, openNodes } from './plugins';
import { NAME_CONFLICT_REASON, namedNodes, unnamedNodesReason } from './plugins/node-affinity';
import { Obstacle } from './plugins/plugin';
import { NO_NODE, Pod } from './pod';
import { Scheduler } from './scheduler';
import { cached } from '../kubernetes/collections';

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
  return (node) => [
    ...fixedObstacles(scheduler, pod, node),
    ...filters.flatMap((filter) => (filter.passes(node) ? [] : filter.explain(node))),
  ];
}

export function fixedObstacles({ cluster }: Scheduler, { type }: Pod, index: number): Obstacle[] {
  const node = cluster.nodes[index];
  return fixedFiltersOf(type).flatMap((filter) => (filter.passes(type, node) ? [] : filter.explain(type, node, cluster)));
}

/** A function that gives what kube-scheduler writes for a pod that fits nowhere, without the part on preemption. It holds until the cluster changes. */
export function messageFinder(scheduler: Scheduler): (pod: Pod) => string {
  const messages = new Map<number, string>();
  const reasonsByMask = new Map<NodeMask, string[]>();
  return (pod) => cached(messages, pod.identity, () => schedulerMessage(scheduler, pod, reasonsByMask));
}

function schedulerMessage(scheduler: Scheduler, pod: Pod, reasonsByMask: Map<NodeMask, string[]>): string {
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

function countedReasons(
  scheduler: Scheduler,
  pod: Pod,
  named: ReadonlySet<string> | undefined,
  reasonsByMask: Map<NodeMask, string[]>,
): string {
  const { cluster } = scheduler;
  const { type } = pod;
  const mask = openNodes(type, cluster);
  const open = mask.has;
  const fixedReasons = cached(reasonsByMask, mask, (): string[] => []);
  const filters = scheduler.preparedFilters(pod);
  const counts = new Map<string, number>();
  const count = (reason: string | undefined): unknown => reason && counts.set(reason, (counts.get(reason) ?? 0) + 1);
  cluster.nodes.forEach((node, index) => {
    if (named && !named.has(node.name)) {
      count(unnamedNodesReason(cluster.version));
    } else if (open[index] === 0) {
      count(
        (fixedReasons[index] ??= fixedFiltersOf(type)
          .find((filter) => !filter.passes(type, node))!
          .explain(type, node, cluster)[0].reason),
      );
    } else {
      const failing = filters.find((filter) => !filter.passes(index));
      failing?.explain(index).forEach(({ reason }, position) => (position === 0 || failing.reportsAll) && count(reason));
    }
  });
  return [...counts]
    .map(([reason, nodes]) => `${nodes} ${reason}`)
    .sort()
    .join(', ');
}
