import { Simulation } from './simulation';
import { scaledCount } from '../../kubernetes/quantity';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodType } from '../../scheduler/pod-type';
import { Workload } from '../../workloads/workload';
import { Templated } from '../model/pod-factory';

export interface Update {
  readonly workload: Templated;
  /** What the new pods are. */
  readonly type: PodType;
  readonly old: readonly Pod[];
  /** Running pods that need no replacing. */
  readonly alreadyNew: number;
}

export interface RolloutLimits {
  readonly surge: number;
  readonly unavailable: number;
}

/** `total` is the replicas, or a DaemonSet's nodes. */
export function rolloutLimits({ source: { controller, strategy } }: Workload, total: number): RolloutLimits {
  if (strategy?.type === 'Recreate') {
    return { surge: 0, unavailable: total };
  }
  // A StatefulSet's maxUnavailable is behind a feature gate that is off.
  const given = controller === 'StatefulSet' ? undefined : strategy?.rollingUpdate;
  const isDeployment = controller === 'Deployment';
  const surge = scaledCount(given?.maxSurge ?? (isDeployment ? '25%' : 0), total, Math.ceil);
  const unavailable = scaledCount(given?.maxUnavailable ?? (isDeployment ? '25%' : 1), total, isDeployment ? Math.floor : Math.ceil);
  return surge > 0 ? { surge, unavailable: isDeployment ? unavailable : 0 } : { surge, unavailable: Math.max(1, unavailable) };
}

/** An old pod may be waiting again, if it was preempted. */
export function removeOld(simulation: Simulation, pod: Pod): void {
  if (pod.node === NO_NODE) {
    simulation.dequeue(pod);
  } else {
    simulation.cluster.unbind(pod);
  }
}
