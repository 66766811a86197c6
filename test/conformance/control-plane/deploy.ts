import { ApiError } from './api-client';
import { schedulerSeesNodes } from './barrier';
import type { ControlPlane } from './control-plane';
import { listInUse } from './idle';
import { isClusterWide, isWorkload, objectUrl } from './kinds';
import { LivePod } from './live-objects';
import { isFinished, settle, submit } from './settle';
import { idOf, nameOf, namespaceOf, valueAt, withValueAt } from '../../../src/kubernetes/objects';
import { CORDON_TAINT } from '../../../src/kubernetes/taints';
import { KubeObject, Taint } from '../../../src/kubernetes/types';

/** Creates nodes and the other surroundings, then the workloads one after the other, and waits until all has settled. Throws if any is refused. */
export async function deploy(cluster: ControlPlane, objects: readonly KubeObject[]): Promise<void> {
  await createNamespaces(cluster, objects);
  await createSurroundings(cluster, objects.filter((object) => !isWorkload(object)));
  const [node] = await cluster.list('Node');
  if (node && cluster.schedulers.some((scheduler) => scheduler.names.includes('default-scheduler'))) {
    await schedulerSeesNodes(cluster, nameOf(node));
  }
  for (const workload of objects.filter(isWorkload)) {
    const refusal = await submit(cluster, workload);
    if (refusal) {
      throw new Error(`${idOf(workload)} was refused: ${refusal}`);
    }
    await settle(cluster, () => true);
  }
  await settle(cluster);
}

/** Gives a Deployment, StatefulSet or DaemonSet a new pod template, and tells whether the rollout finishes. */
export async function rollOut(cluster: ControlPlane, workload: KubeObject): Promise<boolean> {
  const revision = `after-${(await cluster.get(workload)).metadata.generation}`;
  await cluster.patch(workload, { spec: { template: { metadata: { annotations: { revision } } } } });
  const isNew = (pod: LivePod): boolean => pod.metadata.annotations?.revision === revision;
  const finished = async (): Promise<boolean> => cluster.podsOf(idOf(workload)).every(isNew) && isFinished(await cluster.get(workload));
  await settle(cluster, finished);
  return finished();
}

/** Namespaces outlast a reset, so each one that the objects use is brought to what they declare. */
export async function createNamespaces(cluster: ControlPlane, objects: readonly KubeObject[]): Promise<void> {
  const declared = objects.filter((object) => object.kind === 'Namespace');
  for (const name of new Set([...declared.map(nameOf), ...objects.map(namespaceOf)])) {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: declared.find((object) => nameOf(object) === name)?.metadata ?? { name } };
    await cluster.api('PUT', objectUrl(namespace), namespace).catch((error) => {
      return error instanceof ApiError && error.status === 404 ? cluster.create(namespace) : Promise.reject(error);
    });
  }
}

/** Creates objects other than workloads and namespaces, and waits until quotas are counted and claims that name a volume are bound. */
export async function createSurroundings(cluster: ControlPlane, objects: readonly KubeObject[]): Promise<void> {
  const clusterWide = objects.filter((object) => isClusterWide(object.kind) && object.kind !== 'Namespace');
  for (const object of [...clusterWide, ...objects.filter(({ kind }) => !isClusterWide(kind))]) {
    await cluster.create(withCordonTaint(object));
  }
  await cluster.until(async () => {
    const live = await listInUse(cluster, ['ResourceQuota', 'PersistentVolume', 'PersistentVolumeClaim']);
    const volumes = live.filter(({ kind }) => kind === 'PersistentVolume').map(nameOf);
    return live.every(({ kind, spec, status }) => {
      if (kind === 'PersistentVolumeClaim') {
        return status.phase !== 'Pending' || !volumes.includes(spec.volumeName);
      }
      return kind === 'ResourceQuota' ? status.used : status.phase !== 'Pending';
    });
  }, 'quotas and volumes');
}

/** The node lifecycle controller, which would add it, does not run. */
function withCordonTaint(object: KubeObject): KubeObject {
  const taints = valueAt<Taint[]>(object, ['spec', 'taints']) ?? [];
  const lacksTaint = valueAt(object, ['spec', 'unschedulable']) && !taints.some((taint) => taint.key === CORDON_TAINT.key);
  return lacksTaint ? withValueAt(object, ['spec', 'taints'], [...taints, CORDON_TAINT]) : object;
}
