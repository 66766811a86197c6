import { resourceList, resourceNameFault } from './container-shapes';
import { tolerations } from './placement-shapes';
import { accessModes, preemptionPolicy, volumeMode } from './pod-shapes';
import { count, countOrPercent, didYouMean, flag, integer, labels, oneOf, quantities, quantity, text } from './scalars';
import { labelSelector, nodeSelector } from './selector-shapes';
import { Fault, fault, listOf, mapOf, partOf, struct } from './shape';
import { parseQuantity } from '../../kubernetes/quantity';
import { likelyIntent } from '../../kubernetes/spelling';
import { IntOrPercent, ObjectMeta, ResourceList } from '../../kubernetes/types';

const HIGHEST_USER_PRIORITY = 1_000_000_000;
const RISING_BOUNDS = ['min', 'defaultRequest', 'default', 'max'];
const QUOTA_NAMES = [
  ...['cpu', 'memory', 'ephemeral-storage'].flatMap((resource) => [resource, `requests.${resource}`, `limits.${resource}`]),
  'pods', 'requests.storage', 'persistentvolumeclaims', 'services', 'services.nodeports', 'services.loadbalancers',
  'replicationcontrollers', 'resourcequotas', 'secrets', 'configmaps',
];

function quotaNameFault(name: string): string | undefined {
  const isValid = QUOTA_NAMES.includes(name) || name.includes('/') || /^(?:requests\.)?hugepages-/.test(name);
  return isValid ? undefined : `is not a resource that a quota can hold${didYouMean(likelyIntent(name, QUOTA_NAMES))}`;
}

function* hasRisingBounds(item: Record<string, ResourceList | undefined>): Iterable<Fault> {
  for (const [index, lower] of RISING_BOUNDS.entries()) {
    for (const [resource, amount] of Object.entries(item[lower] ?? {})) {
      const upper = RISING_BOUNDS.slice(index + 1).find((bound) => parseQuantity(item[bound]?.[resource] ?? amount)! < parseQuantity(amount)!);
      if (upper) {
        yield fault(`${amount} is more than ${upper}.${resource}`, lower, resource);
      }
    }
  }
}

export function* hasAllowedPriority({ metadata, value = 0 }: { metadata?: ObjectMeta; value?: number }): Iterable<Fault> {
  if (value > HIGHEST_USER_PRIORITY && !metadata?.name?.startsWith('system-')) {
    yield fault(`must be at most ${HIGHEST_USER_PRIORITY}`, 'value');
  }
}

function* hasOneBound(budget: { minAvailable?: IntOrPercent; maxUnavailable?: IntOrPercent }): Iterable<Fault> {
  if (budget.minAvailable !== undefined && budget.maxUnavailable !== undefined) {
    yield fault('cannot be set together with minAvailable; keep one of them', 'maxUnavailable');
  }
  for (const field of ['minAvailable', 'maxUnavailable'] as const) {
    if (typeof budget[field] === 'string' && parseInt(budget[field], 10) > 100) {
      yield fault('must be at most 100%', field);
    }
  }
}

function* hasOrderedBounds({ minReplicas = 1, maxReplicas }: { minReplicas?: number; maxReplicas: number }): Iterable<Fault> {
  if (maxReplicas < minReplicas) {
    yield fault(`must be at least minReplicas (${minReplicas})`, 'maxReplicas');
  }
}

const quotaScope = oneOf(
  'Terminating', 'NotTerminating', 'BestEffort', 'NotBestEffort', 'PriorityClass', 'CrossNamespacePodAffinity', 'VolumeAttributesClass',
);

const bounds = mapOf(quantity, (name) => (name === 'storage' ? undefined : resourceNameFault(name)));

export const limitRangeSpec = struct({
  limits: listOf(struct({
    type: oneOf('Container', 'Pod', 'PersistentVolumeClaim', 'openshift.io/Image', 'openshift.io/ImageStream'),
    min: bounds,
    max: bounds,
    default: bounds,
    defaultRequest: bounds,
    maxLimitRequestRatio: bounds,
  }, { required: ['type'], rule: hasRisingBounds })),
});

export const resourceQuotaSpec = struct({
  hard: mapOf(quantity, quotaNameFault),
  scopes: listOf(quotaScope),
  scopeSelector: struct({
    matchExpressions: listOf(struct(
      { scopeName: quotaScope, operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'), values: listOf(text) },
      { required: ['scopeName', 'operator'] },
    )),
  }),
});

export const disruptionBudgetSpec = partOf({
  minAvailable: countOrPercent,
  maxUnavailable: countOrPercent,
  selector: labelSelector,
  unhealthyPodEvictionPolicy: oneOf('IfHealthyBudget', 'AlwaysAllow'),
}, '', { rule: hasOneBound });

export const autoscalerSpec = partOf({
  scaleTargetRef: struct({ apiVersion: text, kind: text, name: text }, { required: ['kind', 'name'] }),
  minReplicas: count,
  maxReplicas: integer(1),
}, 'metrics behavior targetCPUUtilizationPercentage', { required: ['scaleTargetRef', 'maxReplicas'], rule: hasOrderedBounds });

export const persistentVolumeSpec = partOf({
  capacity: quantities,
  accessModes,
  storageClassName: text,
  volumeMode,
  nodeAffinity: struct({ required: nodeSelector }),
  claimRef: partOf({ name: text, namespace: text }, 'apiVersion kind uid resourceVersion'),
  csi: partOf({ driver: text, volumeHandle: text }, 'volumeAttributes'),
}, 'persistentVolumeReclaimPolicy mountOptions volumeAttributesClassName local hostPath nfs');

export const csiNodeSpec = partOf({
  drivers: listOf(partOf({ name: text, allocatable: partOf({ count }) }, 'nodeID topologyKeys', { required: ['name'] })),
});

// These kinds have no spec.

export const priorityClassFields = { value: integer(), globalDefault: flag, preemptionPolicy };

export const runtimeClassFields = {
  overhead: struct({ podFixed: resourceList }),
  scheduling: struct({ nodeSelector: labels, tolerations }),
};

export const storageClassFields = {
  provisioner: text,
  parameters: mapOf(text),
  volumeBindingMode: oneOf('Immediate', 'WaitForFirstConsumer'),
  allowedTopologies: listOf(struct({
    matchLabelExpressions: listOf(struct({ key: text, values: listOf(text) }, { required: ['key', 'values'] })),
  })),
};
