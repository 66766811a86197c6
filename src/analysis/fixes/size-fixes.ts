import { CONTAINER_FIELDS, Candidate, byDegrees, editOf, editing, writtenValue } from './candidate';
import { distinct, range, sortedBy } from '../../kubernetes/collections';
import { formatQuantity, isByteResource, parseQuantity, toSchedulerUnits } from '../../kubernetes/quantity';
import { Container } from '../../kubernetes/types';
import { Failure } from '../explain/problems';
import { counted, nameOfWorkload } from '../explain/words';

function roundStep(resource: string, amount: number): number {
  if (resource === 'cpu') {
    return amount >= 1000 ? 50 : 10;
  }
  return isByteResource(resource) ? (amount >= 2 ** 34 ? 2 ** 30 : amount >= 2 ** 30 ? 2 ** 26 : 2 ** 23) : 1;
}

/** Lowers the request of the container that asks for the most, to no less than a tenth. */
export function loweringRequests({
  trouble: {
    pod: { workload, type },
  },
  cause,
}: Failure): Candidate[] {
  const resources = cause.obstacles.flatMap((obstacle) =>
    obstacle.kind === 'resource' && obstacle.resource !== 'pods' ? obstacle.resource : [],
  );
  return resources.flatMap((resource) => {
    const containers = CONTAINER_FIELDS.flatMap((field) =>
      (type.spec[field] ?? []).map(({ name, resources: given }) => ({
        field,
        name,
        index: writtenValue<Container[]>(workload, field)?.findIndex((written) => written.name === name) ?? -1,
        amount: toSchedulerUnits(resource, parseQuantity(given?.requests?.[resource] ?? 0)!),
      })),
    );
    const [largest] = sortedBy(
      containers.filter(({ index }) => index >= 0),
      ({ amount }) => [-amount],
    );
    if (!largest) {
      return [];
    }
    const { field, name, index, amount } = largest;
    const step = roundStep(resource, amount);
    const amounts = distinct(range(18).map((cut) => Math.floor((amount * (0.95 - cut / 20)) / step) * step)).filter(
      (lower) => lower > 0,
    );
    // An extended resource's limit must equal its request.
    const bounds = resource.includes('/') || resource.startsWith('hugepages-') ? ['requests', 'limits'] : ['requests'];
    const whose = containers.length > 1 ? `container ${name} of ${nameOfWorkload(workload)}` : nameOfWorkload(workload);
    return byDegrees(
      amounts
        .map((lower) => formatQuantity(resource, lower))
        .map((quantity) =>
          editing(
            `lower ${resource}`,
            `lower the ${resource} request of ${whose} to ${quantity}`,
            ...bounds.map((bound) => editOf(workload, field, [index, 'resources', bound, resource], quantity)),
          ),
        ),
    );
  });
}

export function loweringReplicas({ workload, pods }: Failure): Candidate[] {
  const counts = distinct([pods.length, pods.length + 1, pods.length + 2].map((cut) => workload.replicas - cut)).filter(
    (count) => count > 0,
  );
  const isScaled = workload.source.controller !== 'DaemonSet' && workload.peakReplicas === undefined;
  const fewer = [...(pods.length > 1 ? [workload.replicas - 1] : []), ...counts];
  return byDegrees(
    fewer
      .filter(() => isScaled)
      .map((count) =>
        editing(
          'fewer replicas',
          `lower ${nameOfWorkload(workload)} to ${counted(count, 'replica')}`,
          editOf(workload, 'replicas', [], count),
        ),
      ),
  );
}
