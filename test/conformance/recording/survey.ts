import { idOf, valueAt } from '../../../src/kubernetes/objects';
import { KubeObject } from '../../../src/kubernetes/types';
import { Outcome, WorkloadOutcome } from '../cases/case';
import { ControlPlane, messageOf } from '../control-plane';
import { ignoreRace } from '../control-plane/api-client';

/** How the workloads stand now. A pod on a lost node is not placed. */
export async function survey(cluster: ControlPlane, workloads: readonly KubeObject[], lost: readonly string[] = []): Promise<Outcome> {
  const outcomes: Record<string, WorkloadOutcome> = {};
  for (const workload of workloads) {
    const id = idOf(workload);
    const desired = await desiredPods(cluster, workload);
    const nodes = cluster.nodesOf(id).filter((node) => !lost.includes(node));
    outcomes[id] = { desired, placed: nodes.length, nodes, message: cluster.podsOf(id).map(messageOf).find(Boolean) };
  }
  return { fits: Object.values(outcomes).every(({ desired, placed }) => placed >= desired), workloads: outcomes };
}

async function desiredPods(cluster: ControlPlane, workload: KubeObject): Promise<number> {
  const spec = valueAt<{ replicas?: number; parallelism?: number; completions?: number; suspend?: boolean }>(workload, ['spec'])!;
  switch (workload.kind) {
    case 'Job':
      return spec.suspend ? 0 : Math.min(spec.parallelism ?? 1, spec.completions ?? Infinity);
    case 'DaemonSet':
      // One that the API server refused does not fit.
      return (await cluster.get(workload).catch(ignoreRace))?.status.desiredNumberScheduled ?? 1;
    default:
      return spec.replicas ?? 1;
  }
}
