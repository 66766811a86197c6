import { Candidate, byDegrees, editOf, editing, fixOf, writtenValue } from './candidate';
import { distinct, maxOf, range, sortedBy } from '../../kubernetes/collections';
import { idOf, nameOf } from '../../kubernetes/objects';
import { formatQuantity, isByteResource, parseQuantity, toSchedulerUnits } from '../../kubernetes/quantity';
import { Container } from '../../kubernetes/types';
import { Pod } from '../../scheduler/pod';
import { LimitRangeItem, itemsOf } from '../../workloads/admission/limit-ranger';
import { Refusal } from '../../workloads/admission/refusal';
import { QuotaCharge } from '../../workloads/admission/resource-quota';
import { amountsOf } from '../../workloads/requests';
import { Workload } from '../../workloads/workload';
import { Failure } from '../explain/problems';
import { counted, nameOfWorkload } from '../explain/words';
import { Simulation } from '../simulation/simulation';

const CONTAINER_FIELDS = ['containers', 'initContainers'] as const;
const SYSTEM_PRIORITIES = 1_000_000_000;
const PRIORITY_STEP = 1000;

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

export function raisingPriority({ cluster }: Simulation, { workload, cause }: Failure): Candidate[] {
  const value =
    Math.max(
      0,
      maxOf(cluster.podSets.types, ({ priority }) => (priority < SYSTEM_PRIORITIES ? priority : 0)),
    ) + PRIORITY_STEP;
  const name = `priority-${value}`;
  const edit = editOf(workload, 'priorityClassName', [], name);
  const addObjects = [{ apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name }, value }];
  const description = `give ${nameOfWorkload(workload)} a PriorityClass of value ${value}, so that it preempts the pods in its way`;
  const canHelp = ['insufficient-resources', 'too-few-nodes', 'host-port-conflict'].includes(cause.rule);
  return edit && canHelp ? [{ id: 'priority', attempts: [fixOf(description, { edits: [edit], addObjects })] }] : [];
}

export function pleasingAdmission({ trouble: { pod }, pods, cause: { refusal, quota } }: Failure): Candidate[] {
  if (quota) {
    return raisingQuota(quota, pods.length);
  }
  const {
    workload,
    type: { spec },
  } = pod;
  const name = nameOfWorkload(workload);
  switch (refusal?.rule) {
    case 'unknown-priority-class': {
      const addObjects = [
        {
          apiVersion: 'scheduling.k8s.io/v1',
          kind: 'PriorityClass',
          metadata: { name: spec.priorityClassName },
          value: PRIORITY_STEP,
        },
      ];
      return [
        { id: 'add class', attempts: [fixOf(`add a PriorityClass named ${spec.priorityClassName} to the manifests`, { addObjects })] },
        ...editing('drop class', `remove priorityClassName from ${name}`, editOf(workload, 'priorityClassName', [], undefined)),
      ];
    }
    case 'unknown-runtime-class':
      return editing(
        'drop class',
        `remove runtimeClassName from ${name}`,
        editOf(workload, 'podSpec', ['runtimeClassName'], undefined),
      );
    case 'node-selector-conflict':
      return editing('drop selector', `remove the nodeSelector of ${name}`, editOf(workload, 'nodeSelector', [], undefined));
    case 'invalid-resources':
      return statingResources(pod, refusal);
    default:
      return [];
  }
}

function raisingQuota({ account: { quota, entry, resource, used }, amount }: QuotaCharge, pods: number): Candidate[] {
  return byDegrees(
    distinct([0, 1, 2, Math.ceil(pods / 2), pods])
      .sort((a, b) => a - b)
      .map((spare) => {
        const value = formatQuantity(resource, toSchedulerUnits(resource, used + amount * BigInt(pods + spare)));
        const edit = { objectId: idOf(quota.object), path: ['spec', 'hard', entry], value };
        return editing(`quota ${entry}`, `raise ${entry} to ${value} in ResourceQuota ${nameOf(quota.object)}`, edit);
      }),
  );
}

/** Makes each container's request and limit equal, and within the limit range. */
function statingResources({ workload, type: { spec } }: Pod, { resource, by }: Refusal): Candidate[] {
  if (resource !== 'cpu' && resource !== 'memory') {
    return [];
  }
  const items: LimitRangeItem[] = by?.object.kind === 'LimitRange' ? itemsOf(by, 'Container') : [];
  const units = (list: LimitRangeItem['min']): number | undefined => {
    const amount = amountsOf(list).get(resource);
    return amount === undefined ? undefined : toSchedulerUnits(resource, amount);
  };
  const quantityOf = ({ resources }: Container): string => {
    const wanted = units(resources?.requests) ?? units({ cpu: '100m', memory: '128Mi' })!;
    return formatQuantity(
      resource,
      items.reduce((amount, { min, max }) => Math.min(units(max) ?? Infinity, Math.max(units(min) ?? 0, amount)), wanted),
    );
  };
  const changes = CONTAINER_FIELDS.flatMap((field) =>
    (writtenValue<Container[]>(workload, field) ?? []).map((written, index) => ({
      field,
      index,
      quantity: quantityOf(spec[field]?.find(({ name }) => name === written.name) ?? written),
    })),
  );
  const edits = changes.flatMap(({ field, index, quantity }) =>
    ['requests', 'limits'].map((bound) => editOf(workload, field, [index, 'resources', bound, resource], quantity)),
  );
  const quantities = distinct(changes.map(({ quantity }) => quantity)).join(', ');
  return editing(
    `state ${resource}`,
    `set both the ${resource} request and limit of ${nameOfWorkload(workload)} to ${quantities}`,
    ...edits,
  );
}

export function easingRollout(workload: Workload): Candidate[] {
  const { controller } = workload.source;
  const name = nameOfWorkload(workload);
  const oneByOne = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };
  const downtime = workload.replicas === 1 && controller === 'Deployment' ? ', which means downtime at each update' : '';
  return controller === 'StatefulSet'
    ? []
    : [
      ...editing(
        'strategy',
        `roll ${name} with maxSurge: 0 and maxUnavailable: 1${downtime}`,
        editOf(workload, 'strategy', [], oneByOne),
      ),
      ...(controller === 'Deployment'
        ? editing(
          'strategy',
          `give ${name} the Recreate strategy, which means downtime at each update`,
          editOf(workload, 'strategy', [], { type: 'Recreate' }),
        )
        : []),
    ];
}

export function easingBudget({ workload, trouble: { pod, kind } }: Failure): Candidate[] {
  const [budget] = kind === 'unevicted' ? pod.type.budgets : [];
  if (!budget) {
    return [];
  }
  const objectId = idOf(budget.manifest.object);
  const edits = [
    { objectId, path: ['spec', 'minAvailable'] },
    { objectId, path: ['spec', 'maxUnavailable'], value: 1 },
  ];
  const replicas = workload.replicas + 1;
  return [
    ...editing(
      'more replicas',
      `raise ${nameOfWorkload(workload)} to ${replicas} replicas`,
      editOf(workload, 'replicas', [], replicas),
    ),
    ...editing('budget', `give PodDisruptionBudget ${nameOf(budget.manifest.object)} maxUnavailable: 1 instead`, ...edits),
  ];
}
