import { Model } from './model/build-model';
import { Evidence, PoolUsage, ResourceUsage, RunStep, WorkloadResult } from './report';
import { DeploymentSearch } from './search/deployment-search';
import { Run, restore } from './search/runs';
import { distinctBy, groupBy, range, sumOf } from '../kubernetes/collections';
import { Cluster } from '../scheduler/cluster';
import { ClusterNode } from '../scheduler/cluster-node';
import { messageFinder } from '../scheduler/diagnosis';
import { Pod, isRunning } from '../scheduler/pod';
import { exceeds } from '../workloads/admission/resource-quota';
import { Workload } from '../workloads/workload';

/** Whether the pod exists and has been before the scheduler, which then has a message for it. */
export function meetsScheduler({ type, claims }: Pod): boolean {
  return !type.refusal && !type.spec.nodeName && !type.quotaCharges.some(exceeds) && !claims.some(({ refusal }) => refusal);
}

export function workloadResults(model: Model, run: Run): WorkloadResult[] {
  const { cluster, scheduler } = model.simulation;
  restore(model, run);
  const placed = new Map<Workload, number>();
  cluster.podsOn.forEach((pods) =>
    pods.forEach((pod) => isRunning(pod) && !pod.outdated && placed.set(pod.workload, (placed.get(pod.workload) ?? 0) + 1)),
  );
  const troubles = groupBy(run.troubles, ({ pod }) => pod.workload);
  const messageOf = messageFinder(scheduler);
  return model.workloads.map((workload) => {
    const [running, stranded] = [placed.get(workload) ?? 0, troubles.get(workload) ?? []];
    const waiting = stranded.find(({ pod, kind }) => kind === 'waiting' && meetsScheduler(pod))?.pod;
    return {
      id: workload.id,
      desired: workload.source.controller === 'DaemonSet' ? running + stranded.length : workload.replicas,
      placed: workload.source.controller === 'DaemonSet' || stranded.length > 0 ? running : workload.replicas,
      message: waiting && messageOf(waiting),
    };
  });
}

export function evidenceOf(model: Model, { fitting, worst }: DeploymentSearch): Evidence {
  const stepsOf = (run: Run): RunStep[] => {
    restore(model, run);
    const { placements, cluster } = model.simulation;
    const placed = placements
      .filter(({ pod }) => pod.workload.own)
      .map(({ pod, node, victims }) => ({
        workload: pod.workload.id,
        node: cluster.nodes[node].name,
        preempted: victims.length > 0 ? victims.map(({ workload }) => workload.id) : undefined,
      }));
    const waiting = run.troubles.filter(({ kind }) => kind === 'waiting').map(({ pod }) => ({ workload: pod.workload.id }));
    return [...placed, ...distinctBy(waiting, ({ workload }) => workload)];
  };
  return { fitting: stepsOf(fitting[0]), failing: stepsOf(worst) };
}

export function poolOf({ pool }: ClusterNode): string {
  return pool ?? 'nodes';
}

export function usageOf({ resources }: Cluster, nodes: readonly number[]): ResourceUsage[] {
  return resources.all
    .map(({ name, requested, allocatable }) => ({
      resource: name,
      requested: sumOf(nodes, (node) => requested[node]),
      allocatable: sumOf(nodes, (node) => allocatable[node]),
    }))
    .filter(({ allocatable }, index) => index < 3 || allocatable > 0);
}

export function poolUsage(model: Model, run: Run): PoolUsage[] {
  const { cluster } = model.simulation;
  restore(model, run);
  return [...groupBy(range(cluster.nodes.length), (node) => poolOf(cluster.nodes[node]))].map(([name, nodes]) => ({
    name,
    nodes: nodes.length,
    usage: usageOf(cluster, nodes),
  }));
}
