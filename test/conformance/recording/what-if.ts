import { survey } from './survey';
import { idOf, withValueAt } from '../../../src/kubernetes/objects';
import { CORDON_TAINT, UNREACHABLE_KEY } from '../../../src/kubernetes/taints';
import { KubeObject, Taint } from '../../../src/kubernetes/types';
import { WhatIf, WhatIfOutcome } from '../cases/case';
import { ApiError, ControlPlane, LivePod, rollOut, schedulerSeesNodes, settle } from '../control-plane';
import { idle } from '../control-plane/idle';
import { objectUrl } from '../control-plane/kinds';
import { ownerOf, workloadOf } from '../control-plane/live-objects';
import { removePods, untilGone } from '../control-plane/settle';

const UNREACHABLE: Taint[] = ['NoSchedule', 'NoExecute'].map((effect) => ({ key: UNREACHABLE_KEY, effect }));

/** Does a what-if to a cluster in which the workloads run. */
export async function runWhatIf(cluster: ControlPlane, whatIf: WhatIf, workloads: readonly KubeObject[]): Promise<WhatIfOutcome> {
  const target = workloads.find((workload) => idOf(workload) === (whatIf.rollout ?? whatIf.scale))!;
  const outcome = async (counted: readonly KubeObject[], finished = true, blocked: readonly string[] = []): Promise<WhatIfOutcome> => {
    await settle(cluster, async () => !finished || (await survey(cluster, counted, whatIf.lose)).fits);
    const state = await survey(cluster, counted, whatIf.lose);
    return { fits: finished && state.fits, blocked, workloads: state.workloads };
  };
  if (whatIf.rollout) {
    return outcome(workloads, await rollOut(cluster, target));
  }
  if (whatIf.scale) {
    await cluster.patch(target, { spec: { replicas: whatIf.replicas } });
    return outcome(workloads.map((workload) => (workload === target ? withValueAt(target, ['spec', 'replicas'], whatIf.replicas) : workload)));
  }
  const movable = workloads.filter(({ kind }) => kind !== 'Pod' && kind !== 'DaemonSet');
  if (whatIf.drain) {
    const blocked = await drain(cluster, whatIf.drain);
    return outcome(movable, blocked.length === 0, blocked);
  }
  await lose(cluster, whatIf.lose!);
  return outcome(movable);
}

/** Cordons and evicts as `kubectl drain` does, and gives the workloads of the pods that stay. */
async function drain(cluster: ControlPlane, node: string): Promise<string[]> {
  await taint(cluster, node, [CORDON_TAINT], { unschedulable: true });
  await schedulerSeesNodes(cluster, node);
  // It lists the pods once, so a replacement that tolerates the cordon may come back and stay.
  const listed = new Set(movablePodsOn(cluster, [node]).map((pod) => pod.metadata.uid));
  const remaining = (): LivePod[] => cluster.pods.filter((pod) => listed.has(pod.metadata.uid));
  let settled = false;
  while (remaining().length > 0) {
    if (await evictAllowed(cluster, remaining()) > 0) {
      await idle(cluster);
      settled = false;
    } else if (settled) {
      break;
    } else {
      await settle(cluster);
      settled = true;
    }
  }
  return remaining().map(workloadOf);
}

async function evictAllowed(cluster: ControlPlane, pods: readonly LivePod[]): Promise<number> {
  const evicted: LivePod[] = [];
  for (const pod of pods) {
    try {
      await cluster.api('POST', `${objectUrl(pod)}/eviction`, { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: pod.metadata.name } });
      evicted.push(pod);
    } catch (error) {
      if (!(error instanceof ApiError)) {
        throw error;
      }
    }
  }
  await untilGone(cluster, evicted);
  return evicted.length;
}

/** The nodes stay in the cluster, tainted, and their pods go. */
async function lose(cluster: ControlPlane, nodes: readonly string[]): Promise<void> {
  await Promise.all(nodes.map((node) => taint(cluster, node, UNREACHABLE)));
  await schedulerSeesNodes(cluster, nodes[0]);
  await removePods(cluster, movablePodsOn(cluster, nodes));
}

async function taint(cluster: ControlPlane, name: string, taints: readonly Taint[], spec = {}): Promise<void> {
  const node = await cluster.get({ apiVersion: 'v1', kind: 'Node', metadata: { name } });
  await cluster.patch(node, { spec: { ...spec, taints: [...node.spec.taints ?? [], ...taints] } });
}

function movablePodsOn(cluster: ControlPlane, nodes: readonly string[]): LivePod[] {
  return cluster.pods.filter((pod) => nodes.includes(pod.spec.nodeName!) && ownerOf(pod)?.kind !== 'DaemonSet');
}
