import { nameOf, valueAt } from '../../../src/kubernetes/objects';
import { KubeObject } from '../../../src/kubernetes/types';
import { Case } from '../cases/case';
import { ControlPlane, schedulerSeesNodes } from '../control-plane';
import { createNamespaces, createSurroundings } from '../control-plane/deploy';
import { idle } from '../control-plane/idle';
import { isWorkload, objectUrl } from '../control-plane/kinds';
import { submit, untilSeen } from '../control-plane/settle';

const CLUSTER_FACTS = ['Node', 'PriorityClass', 'RuntimeClass', 'StorageClass', 'PersistentVolume', 'PersistentVolumeClaim', 'PodDisruptionBudget'];
const ADMISSION_RULES = ['LimitRange', 'ResourceQuota'];

/** Empties the cluster, and builds everything of a case but the workloads of its manifests. */
export async function stage(cluster: ControlPlane, { inventory, manifests }: Case): Promise<void> {
  const objects = [...inventory, ...manifests];
  const ofKinds = (kinds: readonly string[]): KubeObject[] => objects.filter(({ kind }) => kinds.includes(kind));
  const barrier = (): Promise<void> => schedulerSeesNodes(cluster, nameOf(ofKinds(['Node'])[0]));
  await cluster.reset();
  await createNamespaces(cluster, objects);
  await createSurroundings(cluster, ofKinds(CLUSTER_FACTS));
  const residents = inventory.filter(isWorkload);
  if (residents.length > 0) {
    await barrier();
    await moveIn(cluster, residents);
  }
  // Pods that already run are not held to today's limits.
  const rules = ofKinds(ADMISSION_RULES);
  if (rules.length > 0 || residents.length === 0) {
    await createSurroundings(cluster, rules);
    await barrier();
  }
}

async function moveIn(cluster: ControlPlane, residents: readonly KubeObject[]): Promise<void> {
  const phaseOf = (resident: KubeObject): string => valueAt(resident, ['status', 'phase']) ?? 'Running';
  const finished = residents.filter((resident) => ['Succeeded', 'Failed'].includes(phaseOf(resident)));
  // These go first: when a pod ends, the scheduler frees its host ports, even those that another pod holds too.
  for (const pod of finished) {
    await start(cluster, [pod]);
    await untilSeen(cluster, await cluster.api('PATCH', `${objectUrl(pod)}/status`, { status: { phase: phaseOf(pod), conditions: null } }));
  }
  await start(cluster, residents.filter((resident) => !finished.includes(resident)));
}

async function start(cluster: ControlPlane, residents: readonly KubeObject[]): Promise<void> {
  const refusal = (await Promise.all(residents.map((resident) => submit(cluster, resident)))).find(Boolean);
  if (refusal) {
    throw new Error(`The inventory was refused: ${refusal}`);
  }
  await idle(cluster);
}
