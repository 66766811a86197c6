import { Chooser } from './chooser';
import { Reconciler, Simulation } from './simulation';
import { RolloutLimits, Update, removeOld, rolloutLimits } from './update';
import { groupBy, maxOf, range } from '../../kubernetes/collections';
import { Pod, isRunning } from '../../scheduler/pod';

function createReplicas(simulation: Simulation, { workload, type }: Update, count: number): void {
  simulation.enqueueAll(range(count).map((index) => simulation.factory.replica(workload, index, type)));
}

export class Recreate implements Reconciler {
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
    update.old.forEach((pod) => removeOld(simulation, pod));
    createReplicas(simulation, update, update.workload.replicas - update.alreadyNew);
    simulation.journal.set<Recreate, 'done'>(this, 'done', true);
    return true;
  };
}

/** Ranking all old pods for each one that goes would take quadratic time, so a large Deployment ranks a share of them at once. */
const RANKED_AT_ONCE = { from: 256, share: 1 / 16 };

export class RollingUpdate implements Reconciler {
  private readonly counts: { old: number; created: number };
  private readonly old: ReadonlySet<Pod>;
  private readonly nextToGo: Pod[] = [];
  private readonly limits: RolloutLimits;

  public constructor(private readonly simulation: Simulation, private readonly update: Update) {
    this.counts = { old: update.old.length, created: 0 };
    this.old = new Set(update.old);
    this.limits = rolloutLimits(update.workload, update.workload.replicas);
  }

  public readonly step = (chooser: Chooser): boolean => {
    const scaledDown = this.counts.old > 0 && this.scaleDown(chooser);
    return this.scaleUp() || scaledDown;
  };

  private scaleUp(): boolean {
    const { simulation, update, counts } = this;
    const count = update.workload.replicas - update.alreadyNew - counts.created + Math.min(0, this.limits.surge - counts.old);
    if (count > 0) {
      createReplicas(simulation, update, count);
      simulation.journal.set(counts, 'created', counts.created + count);
    }
    return count > 0;
  }

  private scaleDown(chooser: Chooser): boolean {
    const { simulation, update, counts } = this;
    const { waiting } = simulation.queueOf(update.old[0]);
    const available = counts.old + counts.created + update.alreadyNew - waiting.length;
    const preempted = waiting.filter((pod) => this.old.has(pod));
    const running = counts.old - preempted.length;
    const count = Math.max(0, Math.min(running, available - (update.workload.replicas - this.limits.unavailable)));
    if (count + preempted.length === 0) {
      return false;
    }
    preempted.forEach((pod) => simulation.dequeue(pod));
    for (let left = count; left > 0;) {
      const pod = this.takeNextToGo(left, chooser);
      if (isRunning(pod)) {
        simulation.shutDown(pod);
        left--;
      }
    }
    simulation.journal.set(counts, 'old', running - count);
    return true;
  }

  private takeNextToGo(wanted: number, chooser: Chooser): Pod {
    const { simulation: { cluster, journal, scheduler }, update, nextToGo } = this;
    if (nextToGo.length === 0) {
      const running = update.old.filter(isRunning);
      const count = Math.max(wanted, update.old.length < RANKED_AT_ONCE.from ? 0 : Math.floor(update.old.length * RANKED_AT_ONCE.share));
      const ranked = mostCrowded(running, cluster.podsOfType[update.type.index], Math.min(count, running.length), chooser);
      ranked.reverse().forEach((pod) => journal.push(nextToGo, pod));
      scheduler.steps += 10 * update.old.length;
    }
    const pod = nextToGo.at(-1)!;
    journal.remove(nextToGo, pod);
    return pod;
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
