// Objects as the API server returns them.
import { idOf, namespaceOf } from '../../../src/kubernetes/objects';
import { KubeObject, ObjectMeta, OwnerReference, PodSpec } from '../../../src/kubernetes/types';

export interface LiveObject<Spec = Record<string, any>, Status = Record<string, any>> extends KubeObject {
  readonly metadata: ObjectMeta & {
    readonly name: string;
    readonly uid: string;
    readonly resourceVersion: string;
    readonly generation?: number;
    readonly finalizers?: readonly string[];
    readonly ownerReferences?: readonly (OwnerReference & { readonly uid: string })[];
  };
  readonly spec: Spec;
  readonly status: Status;
}

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
}

export type LivePod = LiveObject<PodSpec, {
  readonly phase: string;
  readonly conditions?: readonly Condition[];
  readonly nominatedNodeName?: string;
}>;

export function ownerOf(object: LiveObject<unknown, unknown>): (OwnerReference & { readonly uid: string }) | undefined {
  return object.metadata.ownerReferences?.[0];
}

/** The id of the Deployment, other controller or bare Pod that a pod stands for. */
export function workloadOf(pod: LivePod): string {
  const owner = ownerOf(pod);
  if (!owner) {
    return idOf(pod);
  }
  const hash = pod.metadata.labels?.['pod-template-hash'];
  return owner.kind === 'ReplicaSet' && hash
    ? `Deployment/${namespaceOf(pod)}/${owner.name.slice(0, -hash.length - 1)}`
    : `${owner.kind}/${namespaceOf(pod)}/${owner.name}`;
}

export function isRunning(pod: LivePod): boolean {
  return pod.status.phase === 'Running';
}

export function failureOf(pod: LivePod): Condition | undefined {
  return pod.status.conditions?.find((condition) => condition.type === 'PodScheduled' && condition.status === 'False');
}

/** Why the scheduler left a pod waiting, without the part on preemption. */
export function messageOf(pod: LivePod): string | undefined {
  return failureOf(pod)?.message?.replace(/ (no new claims to deallocate, )?preemption: .*/s, '');
}
