// Whether the control plane has caught up with the pods. It is read from state, since a busy machine can be silent for long.
import { ApiError } from './api-client';
import type { ControlPlane } from './control-plane';
import { CONTROLLER_KINDS } from './kinds';
import { Condition, LiveObject, LivePod, failureOf, isRunning, ownerOf } from './live-objects';
import { provisionVolume, selectedNodeOf } from './stand-ins';
import { idOf, namespaceOf } from '../../../src/kubernetes/objects';
import { matchesSelector } from '../../../src/kubernetes/selectors';

/** Waits until every pod has been tried or started, and every controller has seen that. */
export async function idle(cluster: ControlPlane): Promise<void> {
  let busy: string | undefined;
  await cluster.until(async () => {
    busy = await whatIsBusy(cluster);
    return !busy;
  }, 'the control plane to catch up').catch((error) => {
    throw new Error(`${error.message} It was busy with ${busy}.`);
  });
}

/** Lists the objects of those kinds that are in use. */
export async function listInUse(cluster: ControlPlane, kinds: readonly string[]): Promise<LiveObject[]> {
  const lists = await Promise.all(kinds.filter((kind) => cluster.footprint.hasKind(kind)).map((kind) => cluster.list(kind)));
  return lists.flat();
}

async function whatIsBusy(cluster: ControlPlane): Promise<string | undefined> {
  const { pods, podsVersion } = cluster;
  if (pods.some((pod) => !pod.spec.nodeName && pod.spec.volumes?.some((volume) => volume.persistentVolumeClaim))) {
    const claims = (await cluster.list('PersistentVolumeClaim')).filter((claim) => selectedNodeOf(claim) && !claim.spec.volumeName);
    await Promise.all(claims.map((claim) => provisionVolume(cluster, claim)));
  }
  const moving = pods.find((pod) => isMoving(cluster, pod));
  if (moving) {
    return idOf(moving);
  }
  const objects = await listInUse(cluster, [...CONTROLLER_KINDS, 'PodDisruptionBudget']);
  const strays = [...pods, ...objects].filter((object) => isStray(cluster, object, objects));
  if (strays.length > 0) {
    await Promise.all(strays.map((stray) => cluster.remove(stray)));
    return idOf(strays[0]);
  }
  for (const object of objects) {
    if (!(await hasCaughtUp(cluster, object, pods, objects))) {
      if (object.kind === 'PodDisruptionBudget') {
        // A change to a pod wakes only one of the budgets that cover it.
        await cluster.patch(object, { metadata: { annotations: { 'example.com/pods-version': podsVersion } } });
      }
      return idOf(object);
    }
  }
  return cluster.podsVersion === podsVersion ? undefined : 'pods';
}

function isMoving(cluster: ControlPlane, pod: LivePod): boolean {
  if (pod.metadata.deletionTimestamp) {
    return true;
  }
  if (pod.spec.nodeName) {
    return pod.status.phase === 'Pending';
  }
  const tried = pod.spec.schedulingGates || (failureOf(pod) && failureOf(pod)!.reason !== 'SchedulingGated');
  return !tried && cluster.schedulers.some((scheduler) => scheduler.names.includes(pod.spec.schedulerName!));
}

/** Made by a controller for an owner that a reset had just removed. */
function isStray(cluster: ControlPlane, object: LiveObject<unknown, unknown>, controllers: readonly LiveObject[]): boolean {
  const owner = ownerOf(object);
  return !!owner && !cluster.footprint.has(object) && !controllers.some((controller) => controller.metadata.uid === owner.uid);
}

async function hasCaughtUp(cluster: ControlPlane, object: LiveObject, allPods: readonly LivePod[], objects: readonly LiveObject[]): Promise<boolean> {
  const { kind, metadata, spec, status } = object;
  const owners = [object, ...objects.filter((other) => ownerOf(other)?.uid === metadata.uid)].map((owner) => owner.metadata.uid);
  const pods = allPods.filter((pod) => owners.includes(ownerOf(pod)?.uid ?? ''));
  const conditions: readonly Condition[] = status.conditions ?? [];
  const observed = status.observedGeneration === metadata.generation;
  const counted = (status.replicas ?? 0) === pods.length && (status.availableReplicas ?? 0) === pods.filter(isRunning).length;
  switch (kind) {
    case 'Job':
      return spec.suspend || pods.length >= Math.min(spec.parallelism, spec.completions ?? Infinity) || isRefused(cluster, object);
    case 'DaemonSet':
      return observed && (pods.length >= status.desiredNumberScheduled || isRefused(cluster, object));
    case 'PodDisruptionBudget':
      return conditions.some((condition) => condition.reason === 'SyncFailed')
        || (observed && status.currentHealthy === countHealthy(object, allPods) && !status.disruptedPods);
    case 'ReplicaSet':
    case 'ReplicationController':
      return observed && counted && (pods.length === spec.replicas || conditions.some((condition) => condition.type === 'ReplicaFailure'));
    default:
      return observed && counted;
  }
}

function countHealthy(budget: LiveObject, pods: readonly LivePod[]): number {
  const neighbours = pods.filter((pod) => namespaceOf(pod) === namespaceOf(budget) && isRunning(pod));
  return neighbours.filter((pod) => matchesSelector(budget.spec.selector, pod.metadata.labels ?? {})).length;
}

/** Jobs and DaemonSets do not show in their status that admission refuses their pods. */
async function isRefused(cluster: ControlPlane, controller: LiveObject): Promise<boolean> {
  const { metadata, spec } = controller.spec.template;
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name: 'dry-run', namespace: namespaceOf(controller) }, spec };
  return cluster.create(pod, { dryRun: true }).then(() => false, (error) => error instanceof ApiError);
}
