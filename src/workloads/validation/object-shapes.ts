import * as cluster from './cluster-shapes';
import { claimSpec, metadata, podSpec } from './pod-shapes';
import { didYouMean, labels, quantities, text } from './scalars';
import { Fault, Shape, StructOptions, fault, listOf, partOf } from './shape';
import * as workloads from './workload-shapes';
import { groupOf, nameOf } from '../../kubernetes/objects';
import { likelyIntent } from '../../kubernetes/spelling';
import { KubeObject } from '../../kubernetes/types';

interface KnownKind {
  readonly apiVersion: string;
  readonly shape: Shape;
}

function kind(apiVersion: string, fields: Record<string, Shape>, options: StructOptions = {}): KnownKind {
  const rule = (object: never): Iterable<Fault> => {
    const faults = options.rule?.(object) ?? [];
    return nameOf(object) === '' ? [fault('is required', 'metadata', 'name'), ...faults] : faults;
  };
  return { apiVersion, shape: partOf({ metadata, ...fields }, 'apiVersion kind status', { ...options, rule }) };
}

const needsSpec = { required: ['spec'] };
const phase = partOf({ phase: text });
const podStatus = partOf({ phase: text, startTime: text, conditions: listOf(partOf({ type: text, status: text })) }, 'resources');

const KNOWN_KINDS = new Map(Object.entries({
  Deployment: kind('apps/v1', { spec: workloads.deploymentSpec }, needsSpec),
  ReplicaSet: kind('apps/v1', { spec: workloads.replicaSetSpec }, needsSpec),
  StatefulSet: kind('apps/v1', { spec: workloads.statefulSetSpec }, needsSpec),
  DaemonSet: kind('apps/v1', { spec: workloads.daemonSetSpec }, needsSpec),
  Job: kind('batch/v1', { spec: workloads.jobSpec }, needsSpec),
  CronJob: kind('batch/v1', { spec: workloads.cronJobSpec }, needsSpec),
  ReplicationController: kind('v1', { spec: workloads.replicationControllerSpec }, needsSpec),
  Pod: kind('v1', { spec: podSpec, status: podStatus }, needsSpec),
  Namespace: kind('v1', {}),
  Service: kind('v1', { spec: partOf({ selector: labels }) }),
  LimitRange: kind('v1', { spec: cluster.limitRangeSpec }),
  ResourceQuota: kind('v1', { spec: cluster.resourceQuotaSpec, status: partOf({ hard: quantities, used: quantities }) }),
  PersistentVolume: kind('v1', { spec: cluster.persistentVolumeSpec, status: phase }, needsSpec),
  PersistentVolumeClaim: kind('v1', { spec: claimSpec, status: phase }, needsSpec),
  PodDisruptionBudget: kind('policy/v1', { spec: cluster.disruptionBudgetSpec }),
  HorizontalPodAutoscaler: kind('autoscaling/v2', { spec: cluster.autoscalerSpec }, needsSpec),
  PriorityClass: kind('scheduling.k8s.io/v1', cluster.priorityClassFields, { rule: cluster.hasAllowedPriority }),
  RuntimeClass: kind('node.k8s.io/v1', cluster.runtimeClassFields),
  StorageClass: kind('storage.k8s.io/v1', cluster.storageClassFields),
  CSINode: kind('storage.k8s.io/v1', { spec: cluster.csiNodeSpec }),
}));

const WORKLOAD_GROUPS = ['apps', 'batch'];

export const ANY_OBJECT = partOf({ metadata });

/** Undefined for a kind that is not built in, or that has no bearing on placement. */
export function shapeOf(object: KubeObject): Shape | undefined {
  const known = KNOWN_KINDS.get(object.kind);
  // Any version of the group will do: without a cluster to ask, Helm charts fall back to beta versions.
  return known && (known.apiVersion === object.apiVersion || groupOfKind(known) === groupOf(object)) ? known.shape : undefined;
}

/** A slip in `kind` or `apiVersion`, which would otherwise hide a whole object from the check. */
export function* identityFaults(object: KubeObject): Iterable<Fault> {
  const group = groupOf(object);
  // A custom resource's group has a dot in it.
  const mayBeMeant = ([, known]: [string, KnownKind]): boolean => !group.includes('.') || group === groupOfKind(known);
  const candidates = new Map([...KNOWN_KINDS].filter(mayBeMeant));
  const known = candidates.get(object.kind);
  const intent = likelyIntent(object.kind, candidates.keys());
  if (known) {
    yield fault(`${object.apiVersion} has no ${object.kind}; did you mean ${known.apiVersion}?`, 'apiVersion');
  } else if (intent || (WORKLOAD_GROUPS.includes(group) && object.kind !== 'ControllerRevision')) {
    yield fault(`is not a kind of ${object.apiVersion}${didYouMean(intent)}`, 'kind');
  }
}

function groupOfKind({ apiVersion }: KnownKind): string {
  return groupOf({ apiVersion, kind: '' });
}
