import { CONTAINER_FIELDS, Candidate, byDegrees, editOf, editing, fixOf, writtenValue } from './candidate';
import { distinct, maxOf } from '../../kubernetes/collections';
import { idOf, nameOf } from '../../kubernetes/objects';
import { formatQuantity, toSchedulerUnits } from '../../kubernetes/quantity';
import { Container } from '../../kubernetes/types';
import { Pod } from '../../scheduler/pod';
import { LimitRangeItem, itemsOf } from '../../workloads/admission/limit-ranger';
import { Refusal } from '../../workloads/admission/refusal';
import { QuotaCharge } from '../../workloads/admission/resource-quota';
import { amountsOf } from '../../workloads/requests';
import { Failure } from '../explain/problems';
import { nameOfWorkload } from '../explain/words';
import { Simulation } from '../simulation/simulation';

const SYSTEM_PRIORITIES = 1_000_000_000;
const PRIORITY_STEP = 1000;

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
