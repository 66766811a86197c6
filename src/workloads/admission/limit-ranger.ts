import { mapContainers } from './defaults';
import { PodRefused } from './refusal';
import { Manifest } from '../../input';
import { nameOf, valueAt } from '../../kubernetes/objects';
import { describeThousandths } from '../../kubernetes/quantity';
import { PodSpec, ResourceList } from '../../kubernetes/types';
import { Amounts, allContainers, amountsOf, containerTotals, podTotals } from '../requests';

export interface LimitRangeItem {
  readonly type: string;
  readonly min?: ResourceList;
  readonly max?: ResourceList;
  readonly default?: ResourceList;
  readonly defaultRequest?: ResourceList;
  readonly maxLimitRequestRatio?: ResourceList;
}

/** A container, a pod or a claim, as a limit range sees it. */
export interface Bounded {
  readonly name: string;
  readonly requests: Amounts;
  readonly limits: Amounts;
}

export function itemsOf(limitRange: Manifest, type: string): LimitRangeItem[] {
  return (valueAt<LimitRangeItem[]>(limitRange.object, ['spec', 'limits']) ?? []).filter((item) => item.type === type);
}

export function withLimitRangeDefaults(spec: PodSpec, limitRanges: readonly Manifest[]): PodSpec {
  return limitRanges
    .flatMap((limitRange) => itemsOf(limitRange, 'Container'))
    .reduce((soFar, item) => {
      const limits = { ...item.max, ...item.default };
      const requests = { ...item.min, ...limits, ...item.defaultRequest };
      return mapContainers(soFar, (container) => ({
        ...container,
        resources: {
          limits: { ...limits, ...container.resources?.limits },
          requests: { ...requests, ...container.resources?.requests },
        },
      }));
    }, spec);
}

export function checkResources(spec: PodSpec, limitRanges: readonly Manifest[]): void {
  const containers = allContainers(spec).map(({ name, resources }) => ({
    name: `Container ${name}`,
    requests: amountsOf(resources?.requests),
    limits: amountsOf(resources?.limits),
  }));
  containers.forEach((container) => checkRequestsWithinLimits(container, limitRanges[0]));
  if (spec.resources) {
    const podRequests = amountsOf(spec.resources.requests);
    checkRequestsWithinLimits({ name: 'The pod', requests: podRequests, limits: amountsOf(spec.resources.limits) }, limitRanges[0]);
    checkRequestsWithinLimits(
      { name: 'The set of containers', requests: containerTotals(spec, 'requests'), limits: podRequests },
      limitRanges[0],
    );
  }
  for (const limitRange of limitRanges) {
    const pod = { name: 'The pod', requests: podTotals(spec, 'requests'), limits: podTotals(spec, 'limits') };
    itemsOf(limitRange, 'Container').forEach((item) => containers.forEach((container) => checkBounds(container, item, limitRange)));
    itemsOf(limitRange, 'Pod').forEach((item) => checkBounds(pod, item, limitRange));
  }
}

function checkRequestsWithinLimits({ name, requests, limits }: Bounded, limitRange: Manifest | undefined): void {
  for (const [resource, limit] of limits) {
    const request = requests.get(resource) ?? limit;
    if (request > limit) {
      const explanation = [
        `${name} requests ${describeThousandths(resource, request)} of ${resource}, above its limit of ${describeThousandths(resource, limit)}.`,
        ...(limitRange
          ? [`LimitRange ${nameOf(limitRange.object)} fills in the requests and limits that a container leaves out.`]
          : []),
      ];
      throw new PodRefused({ rule: 'invalid-resources', explanation, by: limitRange, resource });
    }
  }
}

export function checkBounds({ name, requests, limits }: Bounded, item: LimitRangeItem, limitRange: Manifest): void {
  const refuse = (resource: string, demand: string): never => {
    const show = (amounts: Amounts): string =>
      amounts.has(resource) ? describeThousandths(resource, amounts.get(resource)!) : 'none';
    const explanation = [
      `LimitRange ${nameOf(limitRange.object)} demands ${demand} for each ${item.type}.`,
      `${name} has the request ${show(requests)} and the limit ${show(limits)}.`,
    ];
    throw new PodRefused({ rule: 'invalid-resources', explanation, by: limitRange, resource });
  };
  for (const [resource, min] of amountsOf(item.min)) {
    if (!requests.has(resource) || requests.get(resource)! < min || (limits.get(resource) ?? min) < min) {
      refuse(resource, `at least ${item.min![resource]} of ${resource}`);
    }
  }
  for (const [resource, max] of amountsOf(item.max)) {
    if (!limits.has(resource) || limits.get(resource)! > max || (requests.get(resource) ?? max) > max) {
      refuse(resource, `at most ${item.max![resource]} of ${resource}`);
    }
  }
  for (const [resource, ratio] of amountsOf(item.maxLimitRequestRatio)) {
    const [request, limit] = [requests.get(resource), limits.get(resource)];
    if (!request || !limit || limit * BigInt(1000) > ratio * request) {
      refuse(resource, `a ${resource} limit of at most ${item.maxLimitRequestRatio![resource]} times the request`);
    }
  }
}
