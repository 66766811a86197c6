import { Reconciler, Simulation } from './simulation';
import { RolloutLimits, Update, removeOld, rolloutLimits } from './update';
import { sortedBy } from '../../kubernetes/collections';
import { Pod, isRunning } from '../../scheduler/pod';
import { daemonTest } from '../model/pod-factory';

/** A StatefulSet or a DaemonSet replaces each pod in its slot, a few at a time. */
export class OneForOne implements Reconciler {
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
    (limits.surge > 0 ? finished : begun).forEach(({ old }) => removeOld(simulation, old));
    begun.forEach(({ successor }) => simulation.enqueue(successor));
    simulation.journal.set(progress, 'underWay', [...underWay, ...begun]);
    simulation.journal.set(progress, 'started', progress.started + next.length);
    return true;
  };
}
