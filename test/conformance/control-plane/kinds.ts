import { nameOf, namespaceOf } from '../../../src/kubernetes/objects';
import { KubeObject } from '../../../src/kubernetes/types';

type Endpoint = readonly [group: string, plural: string, scope?: 'cluster'];

/**
 * The only kinds that are ever applied, owners before what they own.
 * Webhooks and APIServices stay out, since the server would try to call them.
 */
const ENDPOINTS: Readonly<Record<string, Endpoint>> = {
  CronJob: ['apis/batch/v1', 'cronjobs'],
  Deployment: ['apis/apps/v1', 'deployments'],
  StatefulSet: ['apis/apps/v1', 'statefulsets'],
  DaemonSet: ['apis/apps/v1', 'daemonsets'],
  Job: ['apis/batch/v1', 'jobs'],
  ReplicationController: ['api/v1', 'replicationcontrollers'],
  ReplicaSet: ['apis/apps/v1', 'replicasets'],
  ControllerRevision: ['apis/apps/v1', 'controllerrevisions'],
  PodDisruptionBudget: ['apis/policy/v1', 'poddisruptionbudgets'],
  LimitRange: ['api/v1', 'limitranges'],
  ResourceQuota: ['api/v1', 'resourcequotas'],
  Pod: ['api/v1', 'pods'],
  PersistentVolumeClaim: ['api/v1', 'persistentvolumeclaims'],
  Service: ['api/v1', 'services'],
  ConfigMap: ['api/v1', 'configmaps'],
  ServiceAccount: ['api/v1', 'serviceaccounts'],
  Role: ['apis/rbac.authorization.k8s.io/v1', 'roles'],
  RoleBinding: ['apis/rbac.authorization.k8s.io/v1', 'rolebindings'],
  Lease: ['apis/coordination.k8s.io/v1', 'leases'],
  ClusterRole: ['apis/rbac.authorization.k8s.io/v1', 'clusterroles', 'cluster'],
  ClusterRoleBinding: ['apis/rbac.authorization.k8s.io/v1', 'clusterrolebindings', 'cluster'],
  PersistentVolume: ['api/v1', 'persistentvolumes', 'cluster'],
  StorageClass: ['apis/storage.k8s.io/v1', 'storageclasses', 'cluster'],
  PriorityClass: ['apis/scheduling.k8s.io/v1', 'priorityclasses', 'cluster'],
  RuntimeClass: ['apis/node.k8s.io/v1', 'runtimeclasses', 'cluster'],
  Node: ['api/v1', 'nodes', 'cluster'],
  Namespace: ['api/v1', 'namespaces', 'cluster'],
};

export const KINDS = Object.keys(ENDPOINTS);

/** The kinds whose controllers make pods here. A CronJob is accepted, but never fires. */
export const CONTROLLER_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'ReplicationController', 'ReplicaSet'];

export function isWorkload(object: KubeObject): boolean {
  return object.kind === 'Pod' || CONTROLLER_KINDS.includes(object.kind);
}

export function isClusterWide(kind: string): boolean {
  return endpointOf(kind)[2] === 'cluster';
}

/** Without a namespace, the collection of all namespaces. */
export function collectionUrl(kind: string, namespace?: string): string {
  const [group, plural] = endpointOf(kind);
  return namespace && !isClusterWide(kind) ? `/${group}/namespaces/${namespace}/${plural}` : `/${group}/${plural}`;
}

export function objectUrl(object: KubeObject): string {
  return `${collectionUrl(object.kind, namespaceOf(object))}/${nameOf(object)}`;
}

function endpointOf(kind: string): Endpoint {
  if (!KINDS.includes(kind)) {
    throw new Error(`The harness does not apply a ${kind}. It knows ${KINDS.join(', ')}.`);
  }
  return ENDPOINTS[kind];
}
