import { Manifest } from '../input';
import { InventoryNode, Reservation } from '../inventory/model';
import { valueAt } from '../kubernetes/objects';
import { parseQuantity, toSchedulerUnits } from '../kubernetes/quantity';
import { hasLabels } from '../kubernetes/selectors';
import { amountsOf, inSchedulerUnits } from '../workloads/requests';

type Requests = ReadonlyMap<string, number>;

/** A node with its amounts in scheduler units. It never changes; a what-if replaces it. */
export interface ClusterNode extends InventoryNode {
  readonly capacity: ReadonlyMap<string, number>;
  readonly reserved: ReadonlyMap<string, number>;
  /** How many volumes each CSI driver can attach. */
  readonly volumeLimits?: ReadonlyMap<string, number>;
  /** No pod on it runs, though the scheduler may still send one there. */
  readonly lost: boolean;
}

export function clusterNodeOf(node: InventoryNode, reservations: readonly Reservation[], csiNode?: Manifest): ClusterNode {
  const capacity = inSchedulerUnits(amountsOf(node.allocatable));
  const reserved = new Map<string, number>();
  for (const { perNode } of reservations.filter(({ nodeLabels }) => hasLabels(node.labels, nodeLabels))) {
    for (const [resource, amount] of Object.entries(perNode)) {
      const units = String(amount).endsWith('%')
        ? Math.ceil(((capacity.get(resource) ?? 0) * parseFloat(String(amount))) / 100)
        : toSchedulerUnits(resource, parseQuantity(amount) ?? BigInt(0));
      reserved.set(resource, (reserved.get(resource) ?? 0) + units);
    }
  }
  const drivers = valueAt<{ name: string; allocatable?: { count?: number } }[]>(csiNode?.object, ['spec', 'drivers']);
  const volumeLimits = drivers && new Map(drivers.map(({ name, allocatable }) => [name, allocatable?.count ?? Infinity]));
  const { name, labels, taints, unschedulable, allocatable, pool, images, observed } = node;
  return { name, labels, taints, unschedulable, allocatable, pool, images, observed, capacity, reserved, volumeLimits, lost: false };
}

/** What a node has for pods while none runs on it. */
export function roomOn({ capacity, reserved }: ClusterNode, resource: string): number {
  return (capacity.get(resource) ?? 0) - (reserved.get(resource) ?? 0);
}

/** How many pods with these requests an empty node holds, beside some others that it always has. */
export function podsThatFit(requests: Requests, node: ClusterNode, others: readonly Requests[] = []): number {
  let pods = Infinity;
  requests.forEach((amount, resource) => {
    const taken = others.reduce((sum, other) => sum + (other.get(resource) ?? 0), 0);
    pods = Math.min(pods, Math.floor((roomOn(node, resource) - taken) / amount));
  });
  return pods;
}
