// What a kubelet and a zonal disk driver would do. Nodes are API objects only.
import { ignoreRace } from './api-client';
import type { ControlPlane } from './control-plane';
import { objectUrl } from './kinds';
import { LiveObject, LivePod } from './live-objects';
import { ZONE_LABEL } from '../../../src/kubernetes/labels';

const HOUR_MS = 3_600_000;

/** Marks a bound pod Ready, since long enough for any `minReadySeconds`, and finishes deletions. */
export async function actAsKubelet(cluster: ControlPlane, pod: LivePod): Promise<void> {
  if (!pod.spec.nodeName) {
    return;
  }
  if (pod.metadata.deletionTimestamp) {
    await cluster.remove(pod);
  } else if (pod.status.phase === 'Pending') {
    const lastTransitionTime = new Date(Date.now() - HOUR_MS).toISOString();
    const conditions = ['PodScheduled', 'Ready'].map((type) => ({ type, status: 'True', lastTransitionTime }));
    const patch = { metadata: { resourceVersion: pod.metadata.resourceVersion }, status: { phase: 'Running', conditions } };
    await cluster.api('PATCH', `${objectUrl(pod)}/status`, patch).catch(ignoreRace);
  }
}

export function selectedNodeOf(claim: LiveObject): string | undefined {
  return claim.metadata.annotations?.['volume.kubernetes.io/selected-node'];
}

/** Gives a claim a volume in the zone of the node that the scheduler chose for it. */
export async function provisionVolume(cluster: ControlPlane, claim: LiveObject): Promise<void> {
  const node = await cluster.api<LiveObject>('GET', `/api/v1/nodes/${selectedNodeOf(claim)}`);
  const zone = node.metadata.labels?.[ZONE_LABEL];
  const { name, namespace, uid } = claim.metadata;
  await cluster.create({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `pvc-${uid}` },
    spec: {
      accessModes: claim.spec.accessModes,
      storageClassName: claim.spec.storageClassName,
      capacity: claim.spec.resources.requests,
      claimRef: { name, namespace, uid },
      hostPath: { path: '/data' },
      nodeAffinity: zone && { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE_LABEL, operator: 'In', values: [zone] }] }] } },
    },
  }).catch(ignoreRace);
}
