import { EndStates } from './end-states';
import { Stage, restore } from './runs';
import { Strategy, sample } from './sample';
import { Strategies } from './strategies';
import { sortedBy } from '../../kubernetes/collections';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { Model } from '../model/build-model';
import { Demand } from '../proofs/demands';

/** For each purpose, runs are made until there are `least` and they have placed about so many pods, or until there are `most`. */
const RUNS = {
  first: { least: 2, pods: 500, most: 6 },
  roomy: { least: 2, pods: 1500, most: 24 },
  tight: { least: 12, pods: 3000, most: 200 },
};
/** A workload is in danger if, after a run, fewer nodes than this could take another of its pods. */
const COMFORTABLE_NODES = 3;

export interface SeriesSetting {
  readonly model: Model;
  readonly strategies: Strategies;
  readonly ends: EndStates;
  /** Where every run goes on from. */
  readonly base: Stage;
  /** The demands that are not known to be safe. */
  readonly suspects: readonly Demand[];
  readonly steps: number;
  readonly isSettled: () => boolean;
}

/** Sampled runs from one state, each in the order that is likeliest to end otherwise than those before it. */
export class RunSeries {
  public count = 0;
  private lastStep: number;
  private lastStranded?: Pod;
  private inDanger: readonly Pod[] = [];

  public constructor(private readonly setting: SeriesSetting) {
    this.lastStep = setting.model.simulation.scheduler.steps + setting.steps;
  }

  public get hasSteps(): boolean {
    return this.count < 2 || this.setting.model.simulation.scheduler.steps < this.lastStep;
  }

  /** Does work that has a budget of its own. */
  public pauseFor(work: () => void): void {
    const { scheduler } = this.setting.model.simulation;
    this.lastStep -= scheduler.steps;
    work();
    this.lastStep += scheduler.steps;
  }

  /** `from` is the base, or a state on the way from it. The strategy is chosen there. */
  public run(choose: () => Strategy, from = this.setting.base): void {
    const { model, ends, isSettled } = this.setting;
    model.input.onProgress?.(`first deployment, order ${this.count + 1}`);
    restore(model, from);
    sample(model.simulation, choose());
    this.count++;
    const troubles = ends.note(from);
    this.lastStranded = troubles.at(this.count % Math.max(1, troubles.length))?.pod ?? this.lastStranded;
    if (!isSettled() && ends.fitting.length > 0 && this.count <= RUNS.roomy.most) {
      this.inDanger = [...new Set([...this.inDanger, ...this.findInDanger()])];
    }
  }

  /** The few that often settle it. */
  public runFirstFew(): void {
    this.runUpTo(() => 'first');
  }

  public runAll(): void {
    this.runUpTo(() => (this.setting.ends.fitting.length === 0 || this.inDanger.length > 0 ? 'tight' : 'roomy'));
  }

  /** Finds more of the states from which what-ifs begin. It adds none to `runAll`, so it cannot upset a verdict. */
  public runForStarts(): void {
    while (this.count < this.mostRuns('roomy') && this.hasSteps) {
      this.run(() => this.setting.strategies.atRandom());
    }
  }

  private runUpTo(purpose: () => keyof typeof RUNS): void {
    while (!this.setting.isSettled() && this.count < this.mostRuns(purpose()) && this.hasSteps) {
      this.run(() => this.nextStrategy());
    }
  }

  private mostRuns(purpose: keyof typeof RUNS): number {
    const { least, pods, most } = RUNS[purpose];
    const { ends, base } = this.setting;
    return Math.min(most, least + Math.floor(pods / (1 + ends.worst!.placements - base.placements)));
  }

  private nextStrategy(): Strategy {
    const { setting: { strategies, ends, suspects }, count, inDanger, lastStranded } = this;
    if (ends.fitting.length === 0) {
      const others = count % 2 === 1 && count < 12 ? strategies.hardestFirst() : strategies.atRandom();
      return count === 1 || count % 3 === 0 ? others : strategies.inFavourOf(lastStranded!, others);
    }
    const victims = inDanger.length > 0 ? inDanger : suspects.map(({ pod }) => pod);
    if (count % 2 === 0 || victims.length === 0) {
      return strategies.atRandom();
    }
    // The second run may be the last, so it goes after all that are in danger.
    if (count === 1) {
      return strategies.crowdingOut(inDanger.length > 0 ? inDanger : victims.slice(0, 1), strategies.hardestLast(), true);
    }
    const victim = [victims[Math.floor(count / 4) % victims.length]];
    const others = count < 4 * victims.length && count % 4 === 3 ? strategies.hardestLast() : strategies.atRandom();
    return count % 4 === 3 ? strategies.against(victim, others) : strategies.crowdingOut(victim, others, others.random.below(2) === 0);
  }

  private findInDanger(): Pod[] {
    const { model: { simulation: { scheduler } }, suspects } = this.setting;
    const room = suspects.map(({ pod, pins }) => {
      const wanted = pins?.length ?? COMFORTABLE_NODES;
      return { pod, wanted, nodes: scheduler.feasibleNodes({ ...pod, pin: NO_NODE }, wanted).length };
    });
    return sortedBy(
      room.filter(({ nodes, wanted }) => nodes < wanted),
      ({ nodes, pod }) => [nodes, -pod.type.scoringCpu],
    ).map(({ pod }) => pod);
  }
}
