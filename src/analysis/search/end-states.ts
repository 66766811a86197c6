import { Fingerprints } from './fingerprints';
import { Run, Stage, stageAfter } from './runs';
import { cached, compareRanks } from '../../kubernetes/collections';
import { NO_NODE } from '../../scheduler/pod';
import { Workload } from '../../workloads/workload';
import { Model } from '../model/build-model';
import { Trouble } from '../simulation/simulation';

const MOST_KEPT = 200;
/** No two runs of more pods than this are alike, so they are not worth a fingerprint. */
const MOST_PODS_TO_COMPARE = 2000;

export function isDaemon({ pod }: Trouble): boolean {
  return pod.pin !== NO_NODE;
}

/** Where a DaemonSet and another pod cannot both fit, users expect to hear of the other. */
function badness(troubles: readonly Trouble[]): number[] {
  return [troubles.length, -troubles.filter(isDaemon).length];
}

/** What the runs of a first deployment have ended in. */
export class EndStates {
  public worst?: Run;
  /** Unlike end states in which every pod runs. */
  public readonly complete: Run[] = [];
  /** Those in which all but the excused workloads' pods do. */
  public readonly excusable: Run[] = [];
  /** For each workload of the manifests, the other teams' workloads that it preempted in some run. */
  public readonly preempted = new Map<Workload, Set<Workload>>();
  public keptAll = true;
  private readonly seen = new Set<number>();

  public constructor(
    private readonly model: Model,
    private readonly excused: ReadonlySet<string>,
    private readonly fingerprints: () => Fingerprints,
    private readonly whole?: EndStates,
  ) {}

  /** The states from which what-ifs begin. */
  public get fitting(): readonly Run[] {
    return this.complete.length > 0 ? this.complete : this.excusable;
  }

  /** For the runs that search one part. The whole learns of the worst, and of the first that fits. */
  public forPart(fingerprints: Fingerprints): EndStates {
    return new EndStates(this.model, this.excused, () => fingerprints, this);
  }

  /** Takes in the end state that the simulation has reached from `base`, and returns its troubles that count. */
  public note(base: Stage): readonly Trouble[] {
    const { simulation } = this.model;
    const own = simulation.troubles().filter(({ pod }) => pod.workload.own);
    const troubles = own.filter(({ pod }) => !this.excused.has(pod.workload.id));
    let made: Run | undefined;
    const run = (): Run => (made ??= { ...stageAfter(this.model, base), troubles });
    const whole = this.whole ?? this;
    for (const ends of [this, whole]) {
      // While all runs fit, the latest stands for them, since it needs no replay.
      if (!ends.worst?.troubles.length || compareRanks(badness(troubles), badness(ends.worst.troubles)) > 0) {
        ends.worst = run();
      }
    }
    if (troubles.length === 0 && this.isNew(base)) {
      const [kept, keptInWhole] = [this, whole].map((ends) => (own.length === 0 ? ends.complete : ends.excusable));
      this.keptAll &&= kept.length < MOST_KEPT;
      if (kept.length < MOST_KEPT) {
        kept.push(run());
      }
      keptInWhole[0] ??= run();
    }
    for (const { pod, victims } of simulation.preemptions.filter((preemption) => preemption.pod.workload.own)) {
      const strangers = victims.map(({ workload }) => workload).filter((workload) => !workload.own);
      strangers.forEach((workload) => cached(whole.preempted, pod.workload, () => new Set<Workload>()).add(workload));
    }
    return troubles;
  }

  private isNew(base: Stage): boolean {
    const isLarge = this.model.simulation.placements.length - (this.whole ? base.placements : 0) > MOST_PODS_TO_COMPARE;
    return isLarge || this.seen.size < this.seen.add(this.fingerprints().ofState()).size;
  }
}
