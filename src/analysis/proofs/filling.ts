import { Demand } from './demands';
import { maxOf, sumOf } from '../../kubernetes/collections';
import { PodType } from '../../scheduler/pod-type';
import { ResourceDemand, freeOn } from '../../scheduler/resource-table';

/** Pods of one size. A negative load takes some out of a sum. */
export interface Load {
  readonly requests: PodType['requests'];
  readonly count: number;
  /** The most of them that one node can get. */
  readonly onOneNode: number;
}

export interface RoundSize {
  readonly key: string;
  readonly requests: PodType['requests'];
}

/** Each request, raised to a power of two. */
export function roundSizeOf(exact: PodType['requests']): RoundSize {
  const requests = Array.from(exact, ([resource, amount]) => [resource, Math.max(amount, 2 ** Math.ceil(Math.log2(amount)))] as const);
  return { key: requests.join(), requests: new Map(requests) };
}

export function loadOf({ pod, count, onePerNode }: Demand, sign: number): Load {
  return { requests: pod.type.requests, count: sign * count, onOneNode: sign * (onePerNode ? Math.min(1, count) : count) };
}

/**
 * Whether the rivals are too few to leave a pod no room on all but `shut` of the nodes.
 * To do so they must overfill a resource on each. Weigh each rival by its largest share of any resource:
 * a full node then holds at least a known weight, and the rivals may not weigh that much in all.
 */
export function cannotFill(size: readonly ResourceDemand[], nodes: readonly number[], shut: number, rivals: readonly Load[]): boolean {
  const needs: { name: string; scale: number }[] = [];
  const weights = new Float64Array(nodes.length).fill(Infinity);
  for (const { column, amount } of size) {
    const toFill = nodes.map((node) => freeOn(column, node) - amount + 1);
    const mostOnOneNode = rivals.reduce((sum, { requests, onOneNode }) => sum + onOneNode * (requests.get(column.name) ?? 0), 0);
    if (toFill.some((room) => room <= mostOnOneNode)) {
      const scale = toFill.reduce((sum, room) => sum + room);
      needs.push({ name: column.name, scale });
      for (let index = 0; index < toFill.length; index++) {
        weights[index] = toFill[index] <= mostOnOneNode ? Math.min(weights[index], toFill[index] / scale) : weights[index];
      }
    }
  }
  const needed = (shut > 0 ? weights.sort() : weights).subarray(0, nodes.length - shut).reduce((sum, weight) => sum + weight, 0);
  const weightOf = ({ requests }: Load): number =>
    Math.max(
      0,
      maxOf(needs, ({ name, scale }) => (requests.get(name) ?? 0) / scale),
    );
  const rounding = 1e-13 * (nodes.length + rivals.length) * sumOf(rivals, (load) => Math.abs(load.count) * weightOf(load));
  return needs.every(({ scale }) => scale > 0) && sumOf(rivals, (load) => load.count * weightOf(load)) + rounding < needed;
}
