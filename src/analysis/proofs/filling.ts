import { Demand } from './demands';
import { maxOf, minOf, sumOf } from '../../kubernetes/collections';
import { PodType } from '../../scheduler/pod-type';
import { freeOn } from '../../scheduler/resource-table';
import { Simulation } from '../simulation/simulation';

/** Pods of one size. A negative load takes some out of a sum. */
export interface Load {
  readonly requests: PodType['requests'];
  readonly count: number;
  /** The most of them that one node can get. */
  readonly onOneNode: number;
}

export function loadOf({ pod, count, onePerNode }: Demand, sign: number): Load {
  return { requests: pod.type.requests, count: sign * count, onOneNode: sign * (onePerNode ? Math.min(1, count) : count) };
}

/**
 * Whether the rivals are too few to leave a pod no room on all but `shut` of the nodes.
 * To do so they must overfill a resource on each. Weigh each rival by its largest share of any resource:
 * a full node then holds at least a known weight, and the rivals may not weigh that much in all.
 */
export function cannotFill(
  { cluster, scheduler }: Simulation,
  type: PodType,
  nodes: readonly number[],
  shut: number,
  rivals: readonly Load[],
): boolean {
  scheduler.steps += 10 * (nodes.length + rivals.length);
  const needs = cluster.resources
    .demandsOf(type)
    .map(({ column, amount }) => {
      const toFill = nodes.map((node) => freeOn(column, node) - amount + 1);
      const mostOnOneNode = sumOf(rivals, ({ requests, onOneNode }) => onOneNode * (requests.get(column.name) ?? 0));
      return { name: column.name, toFill, mostOnOneNode, scale: sumOf(toFill, (room) => room) };
    })
    .filter(({ toFill, mostOnOneNode }) => toFill.some((room) => room <= mostOnOneNode));
  const weights = Float64Array.from(nodes, (_, index) =>
    minOf(needs, ({ toFill, mostOnOneNode, scale }) => (toFill[index] <= mostOnOneNode ? toFill[index] / scale : Infinity)),
  );
  const needed = sumOf(weights.sort().subarray(0, nodes.length - shut), (weight) => weight);
  const weightOf = ({ requests }: Load): number =>
    Math.max(
      0,
      maxOf(needs, ({ name, scale }) => (requests.get(name) ?? 0) / scale),
    );
  const rounding = 1e-13 * (nodes.length + rivals.length) * sumOf(rivals, (load) => Math.abs(load.count) * weightOf(load));
  return needs.every(({ scale }) => scale > 0) && sumOf(rivals, (load) => load.count * weightOf(load)) + rounding < needed;
}
