import { Chooser } from './chooser';
import { Reconciler, Simulation } from './simulation';
import { groupBy, maxOf, range, sortedBy } from '../../kubernetes/collections';
import { scaledCount } from '../../kubernetes/quantity';
import { NO_NODE, Pod, isRunning } from '../../scheduler/pod';
import { PodType } from '../../scheduler/pod-type';
import { Workload } from '../../workloads/workload';
import { Templated, daemonTest } from '../model/pod-factory';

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

export function startRollout(simulation: Simulation, update: Update): void {
  const { controller, strategy } = update.workload.source;
  let reconciler: Reconciler;
  if (controller !== 'Deployment') {
    reconciler = new OneForOne(simulation, update);
  } else {
    reconciler = strategy?.type === 'Recreate' ? new Recreate(simulation, update) : new RollingUpdate(simulation, update);
  }
  simulation.journal.push(simulation.reconcilers, reconciler);
}

function createReplicas(simulation: Simulation, { workload, type }: Update, count: number): Pod[] {
  const pods = range(count).map((index) => simulation.factory.replica(workload, index, type));
  simulation.enqueueAll(pods);
  return pods;
}

/** An old pod may be waiting again, if it was preempted. */
function remove(simulation: Simulation, pod: Pod): void {
  if (pod.node === NO_NODE) {
    simulation.dequeue(pod);
  } else {
    simulation.cluster.unbind(pod);
  }
}

class Recreate implements Reconciler {
  public done = false;

  public constructor(
    private readonly simulation: Simulation,
    private readonly update: Update,
  ) {}

  public readonly step = (): boolean => {
    const { simulation, update } = this;
    if (this.done) {
      return false;
    }
    update.old.forEach((pod) => remove(simulation, pod));
    createReplicas(simulation, update, update.workload.replicas - update.alreadyNew);
    simulation.journal.set<Recreate, 'done'>(this, 'done', true);
    return true;
  };
}

class RollingUpdate implements Reconciler {
  private readonly pods: { old: readonly Pod[]; created: readonly Pod[] };
  private readonly limits: RolloutLimits;

  public constructor(
    private readonly simulation: Simulation,
    private readonly update: Update,
  ) {
    this.pods = { old: update.old, created: [] };
    this.limits = rolloutLimits(update.workload, update.workload.replicas);
  }

  public readonly step = (chooser: Chooser): boolean => {
    const scaledDown = this.scaleDown(chooser);
    return this.scaleUp() || scaledDown;
  };

  private scaleUp(): boolean {
    const { workload, alreadyNew } = this.update;
    const { old, created } = this.pods;
    const count = workload.replicas - alreadyNew - created.length + Math.min(0, this.limits.surge - old.length);
    if (count > 0) {
      this.simulation.journal.set(this.pods, 'created', [...created, ...createReplicas(this.simulation, this.update, count)]);
    }
    return count > 0;
  }

  private scaleDown(chooser: Chooser): boolean {
    const { simulation, update, pods } = this;
    const running = pods.old.filter(isRunning);
    const newAndRunning = pods.created.filter(isRunning);
    const spare = running.length + newAndRunning.length + update.alreadyNew - (update.workload.replicas - this.limits.unavailable);
    const count = Math.min(running.length, spare);
    simulation.scheduler.steps += pods.old.length + pods.created.length;
    if (count <= 0 && running.length === pods.old.length) {
      return false;
    }
    pods.old.filter((pod) => !isRunning(pod)).forEach((pod) => remove(simulation, pod));
    mostCrowded(running, newAndRunning, count, chooser).forEach((pod) => simulation.shutDown(pod));
    simulation.journal.set(pods, 'old', running.filter(isRunning));
    return true;
  }
}

/** A ReplicaSet first deletes the pods that share their node with the most siblings, of either revision. */
function mostCrowded(old: readonly Pod[], others: readonly Pod[], count: number, chooser: Chooser): Pod[] {
  const siblings = groupBy([...old, ...others], ({ node }) => node);
  const ranks = groupBy(old, ({ node }) => siblings.get(node)!.length);
  const chosen: Pod[] = [];
  while (chosen.length < count) {
    const rank = maxOf(ranks.keys(), (crowd) => crowd);
    const tied = ranks.get(rank)!;
    const takesAll = tied.length <= count - chosen.length;
    while (tied.length > 0 && chosen.length < count) {
      const index = takesAll ? tied.length - 1 : chooser.pickIndex(tied.length);
      chosen.push(tied[index]);
      tied[index] = tied.at(-1)!;
      tied.pop();
    }
    ranks.delete(rank);
  }
  return chosen;
}

/** A StatefulSet or a DaemonSet replaces each pod in its slot, a few at a time. */
class OneForOne implements Reconciler {
  private readonly progress = { started: 0, underWay: [] as readonly { old: Pod; successor: Pod }[] };
  private readonly old: readonly Pod[];
  private readonly limits: RolloutLimits;

  public constructor(
    private readonly simulation: Simulation,
    private readonly update: Update,
  ) {
    const { workload, old } = update;
    const { controller, strategy, firstOrdinal = 0 } = workload.source;
    const isWanted = daemonTest(workload);
    const isReplaced = ({ ordinal, pin }: Pod): boolean =>
      controller === 'DaemonSet'
        ? isWanted(simulation.cluster.nodes[pin])
        : ordinal - firstOrdinal >= (strategy?.rollingUpdate?.partition ?? 0);
    this.old = sortedBy(old.filter(isReplaced), ({ ordinal }) => [-ordinal]);
    this.limits = rolloutLimits(workload, old.length + update.alreadyNew);
    // A DaemonSet takes its nodes in any order, which can matter only where its pods depend on other nodes.
    simulation.simplified ||=
      controller === 'DaemonSet' && update.type.terms.some(({ repels, weight }) => !repels && weight === undefined);
  }

  public readonly step = (): boolean => {
    const { simulation, progress, limits } = this;
    const finished = progress.underWay.filter(({ successor }) => isRunning(successor));
    const underWay = progress.underWay.filter(({ successor }) => !isRunning(successor));
    const next = this.old.slice(progress.started, progress.started + limits.surge + limits.unavailable - underWay.length);
    if (finished.length + next.length === 0) {
      return false;
    }
    const begun = next.map((old) => ({ old, successor: simulation.factory.inSlot(this.update.workload, old, this.update.type) }));
    (limits.surge > 0 ? finished : begun).forEach(({ old }) => remove(simulation, old));
    begun.forEach(({ successor }) => simulation.enqueue(successor));
    simulation.journal.set(progress, 'underWay', [...underWay, ...begun]);
    simulation.journal.set(progress, 'started', progress.started + next.length);
    return true;
  };
}
