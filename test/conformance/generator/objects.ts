// Builders of Kubernetes objects, with no chance in them.
import { HOSTNAME_LABEL, OS_LABEL, ZONE_LABEL } from '../../../src/kubernetes/labels';
import { nameOf } from '../../../src/kubernetes/objects';
import {
  ClaimSpec, Container, KubeObject, LabelSelector, Labels, NodeSelectorTerm, PodSpec, Requirement, ResourceList, Taint,
} from '../../../src/kubernetes/types';
import { Case } from '../cases/case';

/** What a family makes. Undefined objects and fields are dropped. */
export interface Draft extends Pick<Case, 'whatIf'> {
  readonly inventory: readonly (KubeObject | undefined)[];
  readonly manifests: readonly (KubeObject | undefined)[];
}

export interface NodeShape {
  readonly zone?: string;
  readonly labels?: Readonly<Record<string, string | undefined>>;
  readonly allocatable?: Readonly<Record<string, string | undefined>>;
  readonly taints?: readonly Taint[];
  readonly cordoned?: boolean;
  readonly ready?: 'False' | 'Unknown';
}

export function node(index: number, { zone, labels, allocatable, taints, cordoned, ready }: NodeShape = {}): KubeObject {
  const name = `n${index}`;
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { [HOSTNAME_LABEL]: name, [OS_LABEL]: 'linux', [ZONE_LABEL]: zone, ...labels } as Labels },
    spec: { taints: taints?.length ? taints : undefined, unschedulable: cordoned || undefined },
    status: { allocatable: { cpu: '4', memory: '8Gi', pods: '110', ...allocatable }, conditions: ready && [{ type: 'Ready', status: ready }] },
  };
}

export const zoneOf = (host: KubeObject): string | undefined => host.metadata!.labels![ZONE_LABEL];
export const app = (name: string): LabelSelector => ({ matchLabels: { app: name } });
export const isIn = (key: string, ...values: string[]): Requirement => ({ key, operator: 'In', values });
export const term = (...matchExpressions: Requirement[]): NodeSelectorTerm => ({ matchExpressions });

export function container(fields: Container = {}): Container {
  return { name: 'app', image: 'example.com/app:1', ...fields };
}

export function requesting(requests: ResourceList): PodSpec {
  return { containers: [container({ resources: { requests } })] };
}

export interface WorkloadShape {
  readonly namespace?: string;
  readonly labels?: Labels;
  readonly replicas?: number;
  readonly pod?: PodSpec;
  /** More fields of the controller's own spec. */
  readonly spec?: object;
}

export function workload(kind: string, name: string, { namespace = 'default', labels, replicas = 1, pod, spec }: WorkloadShape): KubeObject {
  const podSpec = { containers: [container()], ...pod };
  const template = { metadata: { labels: { app: name, ...labels } }, spec: podSpec };
  const metadata = { name, namespace };
  switch (kind) {
    case 'Pod':
      return { apiVersion: 'v1', kind, metadata: { ...metadata, ...template.metadata }, spec: podSpec };
    case 'Job': {
      const once = { ...template, spec: { ...podSpec, restartPolicy: 'Never' } };
      return { apiVersion: 'batch/v1', kind, metadata, spec: { parallelism: replicas, template: once, ...spec } };
    }
    default: {
      const own = { replicas: kind === 'DaemonSet' ? undefined : replicas, serviceName: kind === 'StatefulSet' ? name : undefined };
      return { apiVersion: 'apps/v1', kind, metadata, spec: { ...own, selector: app(name), template, ...spec } };
    }
  }
}

/** A pod that already runs on `host`. */
export function resident(index: number, host: KubeObject, shape: WorkloadShape, phase = 'Running'): KubeObject {
  const pod = { nodeName: nameOf(host), tolerations: [{ operator: 'Exists' }], ...shape.pod };
  return { ...workload('Pod', `resident-${index}`, { ...shape, pod }), status: { phase } };
}

export function namespaceObject(name: string, labels?: Labels): KubeObject {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

export function priorityClass(name: string, value: number, fields: object = {}): KubeObject {
  return { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name }, value, ...fields };
}

export function budget(name: string, selector: LabelSelector, spec: object): KubeObject {
  return { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name, namespace: 'default' }, spec: { selector, ...spec } };
}

export function quota(name: string, hard: ResourceList, spec: object = {}): KubeObject {
  return { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name, namespace: 'default' }, spec: { hard, ...spec } };
}

export function limitRange(...limits: object[]): KubeObject {
  return { apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'limits', namespace: 'default' }, spec: { limits } };
}

export function storageClass(name: string, provisioner: string, fields: object = {}): KubeObject {
  const head = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name } };
  return { ...head, provisioner, volumeBindingMode: 'WaitForFirstConsumer', ...fields };
}

export function claimSpec(storageClassName: string | undefined, storage = '5Gi', accessMode = 'ReadWriteOnce'): ClaimSpec {
  return { storageClassName, accessModes: [accessMode], resources: { requests: { storage } } };
}

export function claim(name: string, spec: ClaimSpec): KubeObject {
  return { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name, namespace: 'default' }, spec };
}

export function mounting(claimName: string): PodSpec {
  return { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] };
}

/** A volume that suits the claim spec, and can be reached from the nodes that `reach` selects. */
export function volume(name: string, suits: ClaimSpec, reach: Requirement | undefined, spec: object = {}, labels?: Labels): KubeObject {
  const nodeAffinity = reach && { required: { nodeSelectorTerms: [term(reach)] } };
  const source = reach?.key === HOSTNAME_LABEL ? { local: { path: '/mnt/disk' } } : { csi: { driver: 'disk.example.com', volumeHandle: name } };
  const { storageClassName, accessModes, resources } = suits;
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name, labels },
    spec: { storageClassName, accessModes, capacity: resources!.requests, nodeAffinity, ...source, ...spec },
  };
}
