import { ControlPlane } from './control-plane';
import { createNamespaces, createSurroundings } from './deploy';
import { KINDS, isWorkload } from './kinds';
import { valueAt } from '../../../src/kubernetes/objects';
import { KubeObject } from '../../../src/kubernetes/types';

const HOUR = 3600;

export interface RaceResult {
  readonly kubernetes: string;
  readonly pods: number;
  readonly placed: number;
  readonly wallSeconds: number;
  /** kube-scheduler's own figure for filtering and scoring, without API traffic. */
  readonly algorithmSeconds: number;
}

/** Times the real kube-scheduler on nodes and Deployments or bare Pods. All pods exist before it starts. */
export async function race(input: readonly KubeObject[]): Promise<RaceResult> {
  const objects = input.filter((object) => KINDS.includes(object.kind));
  const workloads = objects.filter(isWorkload);
  const pods = workloads.reduce((sum, workload) => sum + (valueAt<number>(workload, ['spec', 'replicas']) ?? 1), 0);
  const cluster = await ControlPlane.start({ kubelet: false, scheduler: false });
  try {
    await createNamespaces(cluster, objects);
    await createSurroundings(cluster, objects.filter((object) => !isWorkload(object)));
    for (const workload of workloads) {
      await cluster.create(workload);
    }
    await cluster.until(() => cluster.pods.length >= pods, 'all pods to exist', HOUR);

    const started = performance.now();
    const scheduler = await cluster.startScheduler();
    await cluster.until(() => cluster.pods.every((pod) => pod.spec.nodeName || pod.status.conditions), 'all pods to be tried', HOUR);
    // Pods that waited for others are tried again.
    await cluster.until(async () => {
      const { podsVersion } = cluster;
      return await scheduler.isIdle() && await scheduler.isIdle() && cluster.podsVersion === podsVersion;
    }, 'the scheduler to empty its queue', HOUR);
    return {
      kubernetes: cluster.version,
      pods,
      placed: cluster.pods.filter((pod) => pod.spec.nodeName).length,
      wallSeconds: (performance.now() - started) / 1000,
      algorithmSeconds: await scheduler.metric(/^scheduler_scheduling_algorithm_duration_seconds_sum /),
    };
  } finally {
    cluster.stop();
  }
}
