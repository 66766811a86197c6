import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from './api-client';
import { BINDER_PERIOD_MS } from './components';
import type { ControlPlane } from './control-plane';
import { idle, listInUse } from './idle';
import { CONTROLLER_KINDS } from './kinds';
import { LiveObject, LivePod, ownerOf } from './live-objects';
import { idOf } from '../../../src/kubernetes/objects';
import { KubeObject } from '../../../src/kubernetes/types';

const MAX_ROUNDS = 60;
const UNUSED_QUOTA = 'requests.example.com/recount';

/**
 * Waits until `done` holds, or until nothing more can happen: every waiting pod was made anew and tried, every quota was recounted and
 * every unfinished controller ran again, and no pod came or went. The messages of waiting pods then describe the final state.
 */
export async function settle(cluster: ControlPlane, done: () => boolean | Promise<boolean> = () => false): Promise<void> {
  let before: string | undefined;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    await idle(cluster);
    if (await done()) {
      return;
    }
    await schedulersIdle(cluster);
    const placement = cluster.pods.filter((pod) => pod.spec.nodeName).map((pod) => pod.metadata.uid).sort().join();
    if (placement === before && !cluster.pods.some((pod) => !pod.spec.nodeName && pod.status.nominatedNodeName)) {
      return;
    }
    before = placement;
    if (!(await done())) {
      await tryEverythingAgain(cluster);
    }
  }
  throw new Error(`Pods still came and went after ${MAX_ROUNDS} rounds.`);
}

/** Creates an object and, if it is a Pod, waits until the harness sees it. Gives the API server's words if it refuses. */
export async function submit(cluster: ControlPlane, object: KubeObject): Promise<string | undefined> {
  try {
    const created = await cluster.create(object);
    if (created.kind === 'Pod') {
      await untilSeen(cluster, created);
    }
    return undefined;
  } catch (error) {
    if (error instanceof ApiError && error.status < 500) {
      return error.message;
    }
    throw error;
  }
}

/** Waits until the harness's own watch has reached this version of a pod. */
export function untilSeen(cluster: ControlPlane, pod: LiveObject): Promise<void> {
  return cluster.until(() => Number(cluster.podsVersion) >= Number(pod.metadata.resourceVersion), idOf(pod));
}

export async function removePods(cluster: ControlPlane, pods: readonly LivePod[]): Promise<void> {
  await Promise.all(pods.map((pod) => cluster.remove(pod)));
  await untilGone(cluster, pods);
}

export function untilGone(cluster: ControlPlane, pods: readonly LivePod[]): Promise<void> {
  const uids = new Set(pods.map((pod) => pod.metadata.uid));
  return cluster.until(() => !cluster.pods.some((pod) => uids.has(pod.metadata.uid)), 'pods to go');
}

/** A change of `hard` makes the controller count again, and shows when it has. */
export async function recountQuotas(cluster: ControlPlane): Promise<void> {
  for (const quota of await listInUse(cluster, ['ResourceQuota'])) {
    const mark = quota.spec.hard[UNUSED_QUOTA] === '1' ? '2' : '1';
    await cluster.patch(quota, { spec: { hard: { [UNUSED_QUOTA]: mark } } });
    await cluster.until(async () => (await cluster.get(quota)).status.hard?.[UNUSED_QUOTA] === mark, `the status of ${idOf(quota)}`);
  }
}

/** Waits until no waiting pod is due for another try. */
export async function schedulersIdle(cluster: ControlPlane): Promise<void> {
  await cluster.until(async () => {
    const { podsVersion } = cluster;
    const waiting = cluster.pods.filter((pod) => !pod.spec.nodeName).map((pod) => pod.spec.schedulerName!);
    const schedulers = cluster.schedulers.filter((scheduler) => scheduler.names.some((name) => waiting.includes(name)));
    const answers = await Promise.all(schedulers.map((scheduler) => scheduler.isIdle()));
    await idle(cluster);
    return answers.every(Boolean) && cluster.podsVersion === podsVersion;
  }, 'the scheduler to empty its queue');
}

async function tryEverythingAgain(cluster: ControlPlane): Promise<void> {
  const waiting = cluster.pods.filter((pod) => !pod.spec.nodeName);
  if (waiting.some((pod) => JSON.stringify(pod.status).includes('unbound immediate'))) {
    // Nothing shows that the volume binder has looked at a claim in vain.
    await sleep(4 * BINDER_PERIOD_MS);
  }
  await removePods(cluster, waiting);
  await idle(cluster);
  await recountQuotas(cluster);
  for (const { apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec } of waiting.filter((pod) => !ownerOf(pod))) {
    // Admission adds the overhead again.
    await submit(cluster, { apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec: { ...spec, overhead: undefined } });
  }
  const controllers = await listInUse(cluster, CONTROLLER_KINDS.filter((kind) => kind !== 'Job'));
  for (const controller of controllers.filter((object) => !ownerOf(object) && !isFinished(object))) {
    // A new generation cuts a controller's back-off short. Pods count as Ready for an hour, so this field changes nothing.
    await cluster.patch(controller, { spec: { minReadySeconds: controller.spec.minReadySeconds === 1 ? 2 : 1 } });
  }
}

/** Whether all of a controller's pods are of its latest template, and available. */
export function isFinished({ kind, metadata, spec, status }: LiveObject): boolean {
  const counts = kind === 'DaemonSet'
    ? [status.updatedNumberScheduled, status.numberAvailable]
    : [status.replicas, status.availableReplicas, kind.startsWith('Replica') ? status.replicas : status.updatedReplicas];
  const desired = status.desiredNumberScheduled ?? spec.replicas;
  return status.observedGeneration === metadata.generation && counts.every((count) => (count ?? 0) === desired);
}
