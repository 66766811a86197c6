import { parseQuantity, toSchedulerUnits } from '../kubernetes/quantity';
import { Container, PodSpec, ResourceList } from '../kubernetes/types';

/** Exact amounts, in thousandths. */
export type Amounts = Map<string, bigint>;

type Bound = 'requests' | 'limits';

const ZERO = BigInt(0);
const SCORING_DEFAULTS: ResourceList = { cpu: '100m', memory: '200Mi' };

export function amountsOf(list: ResourceList | undefined): Amounts {
  const amounts: Amounts = new Map();
  for (const resource in list) {
    amounts.set(resource, parseQuantity(list[resource]) ?? ZERO);
  }
  return amounts;
}

export function isSidecar(container: Container): boolean {
  return container.restartPolicy === 'Always';
}

export function allContainers(spec: PodSpec): Container[] {
  return [...spec.containers ?? [], ...spec.initContainers ?? []];
}

/** The most that the containers hold at any moment: while one init container runs, or after all have. */
export function containerTotals(spec: PodSpec, bound: Bound, whereUnset?: ResourceList): Amounts {
  const of = (container: Container): Amounts => amountsOf({ ...whereUnset, ...container.resources?.[bound] });
  let sidecars: Amounts = new Map();
  let initPeak: Amounts = new Map();
  for (const container of spec.initContainers ?? []) {
    const whileStarting = combine(sidecars, of(container), add);
    initPeak = combine(initPeak, whileStarting, larger);
    sidecars = isSidecar(container) ? whileStarting : sidecars;
  }
  const running = (spec.containers ?? []).reduce((sum, container) => combine(sum, of(container), add), sidecars);
  return combine(running, initPeak, larger);
}

/** What the pod as a whole requests or is limited to, without its overhead. */
export function podTotals(spec: PodSpec, bound: Bound, whereUnset?: ResourceList): Amounts {
  return combine(containerTotals(spec, bound, whereUnset), amountsOf(spec.resources?.[bound]), (_, podLevel) => podLevel);
}

export function podRequests(spec: PodSpec, whereUnset?: ResourceList): Amounts {
  return combine(podTotals(spec, 'requests', whereUnset), amountsOf(spec.overhead), add);
}

/** Overhead adds only to the limits that the pod has. */
export function podLimits(spec: PodSpec): Amounts {
  const overhead = amountsOf(spec.overhead);
  return new Map([...podTotals(spec, 'limits')].map(([resource, limit]) => [resource, limit && limit + (overhead.get(resource) ?? ZERO)]));
}

/** For scoring alone, a container without a request counts as a small one. */
export function scoringRequests(spec: PodSpec): Amounts {
  return podRequests(spec, SCORING_DEFAULTS);
}

export function inSchedulerUnits(amounts: Amounts): Map<string, number> {
  const units = new Map<string, number>();
  amounts.forEach((amount, resource) => units.set(resource, toSchedulerUnits(resource, amount)));
  return units;
}

function combine(left: Amounts, right: Amounts, merge: (left: bigint, right: bigint) => bigint): Amounts {
  const result = new Map(left);
  right.forEach((amount, resource) => result.set(resource, merge(left.get(resource) ?? ZERO, amount)));
  return result;
}

function add(left: bigint, right: bigint): bigint {
  return left + right;
}

function larger(left: bigint, right: bigint): bigint {
  return left > right ? left : right;
}
