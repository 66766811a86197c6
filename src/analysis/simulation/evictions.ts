import { Chooser } from './chooser';
import { Reconciler, Simulation } from './simulation';
import { sumOf } from '../../kubernetes/collections';
import { CORDON_TAINT, UNREACHABLE_KEY, tolerates } from '../../kubernetes/taints';
import { Taint } from '../../kubernetes/types';
import { ClusterNode } from '../../scheduler/cluster-node';
import { disruptionsAllowed } from '../../scheduler/disruption-budget';
import { Pod, isRunning } from '../../scheduler/pod';

export const UNREACHABLE_TAINTS: readonly Taint[] = ['NoSchedule', 'NoExecute'].map((effect) => ({ key: UNREACHABLE_KEY, effect }));

/** Neither a DaemonSet's nor a static pod leaves its node. */
export function movablePodsOn({ cluster }: Simulation, node: number): Pod[] {
  return cluster.podsOn[node].filter(
    ({ workload, terminating }) => !terminating && !workload.isStatic && workload.source.controller !== 'DaemonSet',
  );
}

/** How long a pod stays once its node has a NoExecute taint; infinite if for ever. The first toleration that matches decides. */
export function secondsTolerated({ type }: Pod, taint: Taint): number {
  const toleration = type.spec.tolerations?.find((each) => tolerates(each, taint));
  return toleration ? Math.max(0, toleration.tolerationSeconds ?? Infinity) : 0;
}

function alterNode({ cluster }: Simulation, index: number, taints: readonly Taint[], state: Partial<ClusterNode> = {}): void {
  const node = cluster.nodes[index];
  const kept = node.taints.filter(({ key, effect }) => !taints.some((added) => added.key === key && added.effect === effect));
  cluster.replaceNode(index, { ...node, ...state, taints: [...kept, ...taints] });
}

/** A StatefulSet makes the successor only once the pod is gone; other controllers make it at once. */
function evict(simulation: Simulation, pod: Pod): void {
  const { controller } = pod.workload.source;
  const successor = controller === 'Pod' || controller === 'DaemonSet' ? undefined : simulation.factory.replacement(pod);
  simulation.shutDown(pod, controller === 'StatefulSet' ? successor : undefined);
  if (controller === 'Pod') {
    simulation.journal.push(simulation.casualties, { pod, kind: 'deleted' });
  } else if (successor && controller !== 'StatefulSet') {
    simulation.enqueue(successor);
  }
}

/** The eviction API refuses a pod that two budgets cover. */
export function mayBeEvicted({ type: { budgets } }: Pod): boolean {
  return budgets.length === 0 || (budgets.length === 1 && disruptionsAllowed(budgets[0]) > 0);
}

export function startDrain(simulation: Simulation, node: number): void {
  simulation.journal.push(simulation.reconcilers, drainOf(simulation, node));
}

/** Drains each node, waits for its pods to run elsewhere, and opens it again. It stops at the first that fails. */
export function startUpgrade(simulation: Simulation): void {
  const { cluster, journal, queues, departures } = simulation;
  const { length } = cluster.nodes;
  const waiting = (): number => sumOf(queues, (queue) => (queue.waiting[0].workload.own ? queue.waiting.length : 0));
  const waitingBefore = waiting();
  const turn = { node: 0, original: cluster.nodes[0], drain: length > 0 ? drainOf(simulation, 0) : undefined };
  const step = (chooser: Chooser): boolean => {
    if (!turn.drain || turn.drain.unevicted().length > 0 || departures.length > 0 || waiting() > waitingBefore) {
      return turn.drain?.step(chooser) ?? false;
    }
    cluster.replaceNode(turn.node, turn.original);
    journal.set(turn, 'node', turn.node + 1);
    journal.set(turn, 'original', cluster.nodes[turn.node]);
    journal.set(turn, 'drain', turn.node < length ? drainOf(simulation, turn.node) : undefined);
    return true;
  };
  journal.push<Reconciler>(simulation.reconcilers, { step, unevicted: () => turn.drain?.unevicted() ?? [] });
}

function drainOf(simulation: Simulation, node: number): Required<Reconciler> {
  alterNode(simulation, node, [CORDON_TAINT], { unschedulable: true });
  const pods = movablePodsOn(simulation, node);
  const unevicted = (): Pod[] => pods.filter((pod) => isRunning(pod) && pod.node === node);
  // kubectl asks for all evictions at once, so those that no budget holds up go together.
  pods.filter(({ type }) => type.budgets.length === 0).forEach((pod) => evict(simulation, pod));
  const step = (chooser: Chooser): boolean => {
    const allowed = unevicted().filter(mayBeEvicted);
    if (allowed.length > 0) {
      evict(simulation, allowed[chooser.pickIndex(allowed.length)]);
    }
    return allowed.length > 0;
  };
  return { step, unevicted };
}

export function loseNodes(simulation: Simulation, nodes: readonly number[]): void {
  const pods = nodes.flatMap((node) => movablePodsOn(simulation, node));
  nodes.forEach((node) => alterNode(simulation, node, UNREACHABLE_TAINTS, { lost: true }));
  for (const pod of pods) {
    simulation.cluster.unbind(pod);
    if (pod.workload.source.controller === 'Pod') {
      simulation.journal.push(simulation.casualties, { pod, kind: 'deleted' });
    } else {
      simulation.enqueue(simulation.factory.replacement(pod));
    }
  }
}

export function podsEvictedBy({ cluster }: Simulation, node: number, taint: Taint): Pod[] {
  const pods = taint.effect === 'NoExecute' ? cluster.podsOn[node] : [];
  return pods.filter((pod) => isRunning(pod) && !pod.workload.isStatic && Number.isFinite(secondsTolerated(pod, taint)));
}

export function addTaint(simulation: Simulation, node: number, taint: Taint): void {
  alterNode(simulation, node, [taint]);
  podsEvictedBy(simulation, node, taint).forEach((pod) => evict(simulation, pod));
}
