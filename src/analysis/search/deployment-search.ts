import { EndStates, isDaemon } from './end-states';
import { explore, leastMoves } from './explore';
import { Fingerprints } from './fingerprints';
import { Run, restore, verdictOf } from './runs';
import { Strategy, sample } from './sample';
import { Strategies } from './strategies';
import { nodeClasses } from './symmetry';
import { groupBy, sortedBy } from '../../kubernetes/collections';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { SAMPLING_THRESHOLD } from '../../scheduler/scheduler';
import { Workload } from '../../workloads/workload';
import { Model } from '../model/build-model';
import { CannotBeBlocked } from '../proofs/always-fits';
import { Demand, waitingDemands } from '../proofs/demands';
import { whyNeverFits } from '../proofs/never-fits';
import { Verdict } from '../report';
import { Simulation } from '../simulation/simulation';

export interface Goal {
  /** Workloads whose failure is known, and is not to hide others'. */
  readonly excused: ReadonlySet<string>;
  /** One failing run is answer enough. */
  readonly stopAtFailure: boolean;
  /** Nodes that a what-if names, and that are therefore like no other. */
  readonly namedNodes: readonly string[];
}

const SAMPLING_STEPS = 8_000_000;
const EXHAUSTIVE_MOVES = 20_000;
/** For each purpose, runs are made until there are `least` and they have placed about so many pods, or until there are `most`. */
const RUNS = {
  first: { least: 2, pods: 500, most: 6 },
  roomy: { least: 2, pods: 1500, most: 12 },
  tight: { least: 12, pods: 3000, most: 200 },
  forStarts: { least: 2, pods: 1000, most: 24 },
};
/** A workload is in danger if, after a run, fewer nodes than this could take another of its pods. */
const COMFORTABLE_NODES = 3;

/** Settles the verdict on the first deployment: by a bound, by trying all runs, or else by trying the likeliest to differ. */
export class DeploymentSearch {
  public knowsAllFitting = false;
  /** No run preempts a pod or grows a pool. */
  public readonly movesNoResident: boolean;
  public readonly ends: EndStates;
  public readonly demands: readonly Demand[];
  public readonly bound: CannotBeBlocked;
  public readonly strategies: Strategies;
  private readonly simulation: Simulation;
  private readonly byWorkload: ReadonlyMap<Workload, Demand[]>;
  private readonly lastStep: number;
  private readonly alwaysFits: boolean;
  /** The demands that the bound does not show to be safe. */
  private readonly unproved: readonly Demand[];
  private prints?: Fingerprints;
  private proof?: string;
  private runs = 0;
  private explored = false;
  private lastStranded?: Pod;
  private inDanger: readonly Pod[] = [];

  public constructor(
    private readonly model: Model,
    private readonly goal: Goal,
  ) {
    restore(model);
    this.simulation = model.simulation;
    this.ends = new EndStates(model, goal.excused, () => this.fingerprints);
    this.demands = waitingDemands(this.simulation);
    this.bound = new CannotBeBlocked(this.simulation, this.demands);
    this.strategies = new Strategies(this.simulation);
    this.byWorkload = groupBy(this.demands, ({ pod }) => pod.workload);
    this.alwaysFits = this.bound.holdsForAll();
    const isSmall = this.simulation.cluster.nodes.length < SAMPLING_THRESHOLD;
    this.unproved = this.alwaysFits ? [] : this.demands.filter((demand) => !(isSmall && this.bound.holdsFor(demand)));
    this.proof = this.alwaysFits ? 'in no order can the other pods fill all the nodes that a pod may use' : undefined;
    this.movesNoResident =
      this.alwaysFits || (!this.simulation.supplier.canGrow && !this.demands.some(({ pod }) => this.simulation.mayPreempt(pod.type)));
    this.lastStep = this.simulation.scheduler.steps + SAMPLING_STEPS;
    if (!this.alwaysFits) {
      this.settle();
    }
  }

  /** Where a bound settles the verdict, a run is made only once something asks for one. */
  public get worst(): Run {
    if (!this.ends.worst) {
      this.run(this.strategies.hardestLast());
    }
    return this.ends.worst!;
  }

  public get fitting(): readonly Run[] {
    return this.worst && this.ends.fitting;
  }

  /** Whether some run places the excused workloads' pods too. */
  public get sawEverythingFit(): boolean {
    return this.alwaysFits || this.ends.complete.length > 0;
  }

  public get verdict(): Verdict {
    return this.alwaysFits ? Verdict.SCHEDULABLE : verdictOf(this.fitting.length > 0, this.worst.troubles.length > 0);
  }

  public get proved(): boolean {
    return this.proof !== undefined || this.verdict === Verdict.ORDER_DEPENDENT;
  }

  public get basis(): string {
    if (this.verdict === Verdict.ORDER_DEPENDENT) {
      return 'one run places every pod, and another does not';
    }
    return (
      this.proof ??
      `${this.runs} ${this.verdict === Verdict.SCHEDULABLE ? 'hostile' : 'helpful'} and random orders of arrival were tried`
    );
  }

  public get fingerprints(): Fingerprints {
    return (this.prints ??= new Fingerprints(this.simulation, nodeClasses(this.model, this.goal.namedNodes)));
  }

  public demandsOf(workload: Workload): readonly Demand[] {
    return this.byWorkload.get(workload) ?? [];
  }

  /** Finds more of the states from which what-ifs begin. */
  public gatherStarts(): void {
    this.exploreAll(() => true);
    while (!this.knowsAllFitting && this.runs < this.mostRuns('forStarts') && this.hasSteps()) {
      this.run(this.strategies.atRandom());
    }
  }

  private settle(): void {
    if (this.worst.troubles.length > 0 && !this.goal.stopAtFailure) {
      this.proof = this.whyNeverFits();
      if (this.proof && this.worst.troubles.some(isDaemon)) {
        this.run(this.strategies.daemonSetsFirst());
      }
    }
    this.sampleUpTo(() => this.mostRuns('first'));
    if (!this.isSettled()) {
      this.exploreAll(() => !this.isSettled());
    }
    this.sampleUpTo(() => (this.fitting.length === 0 || this.inDanger.length > 0 ? this.mostRuns('tight') : this.mostRuns('roomy')));
  }

  private mostRuns(purpose: keyof typeof RUNS): number {
    const { least, pods, most } = RUNS[purpose];
    return Math.min(most, least + Math.floor(pods / (1 + this.worst.placements)));
  }

  private isSettled(): boolean {
    return this.proved || (this.goal.stopAtFailure && this.worst.troubles.length > 0);
  }

  private hasSteps(): boolean {
    return this.runs < 2 || this.simulation.scheduler.steps < this.lastStep;
  }

  private sampleUpTo(mostRuns: () => number): void {
    while (!this.isSettled() && this.runs < mostRuns() && this.hasSteps()) {
      this.run(this.nextStrategy());
    }
  }

  private nextStrategy(): Strategy {
    const { strategies, runs, inDanger, lastStranded } = this;
    if (this.fitting.length === 0) {
      const others = runs % 2 === 1 && runs < 12 ? strategies.hardestFirst() : strategies.atRandom();
      return runs === 1 || runs % 3 === 0 ? others : strategies.inFavourOf(lastStranded!, others);
    }
    const victims = inDanger.length > 0 ? inDanger : this.unproved.map(({ pod }) => pod);
    if (runs % 3 === 0 || victims.length === 0) {
      return strategies.atRandom();
    }
    return strategies.against(
      victims[Math.floor(runs / 2) % victims.length],
      runs % 3 === 1 ? strategies.hardestLast() : strategies.atRandom(),
    );
  }

  private run(strategy: Strategy): void {
    this.model.input.onProgress?.(`first deployment, order ${this.runs + 1}`);
    restore(this.model);
    sample(this.simulation, strategy);
    this.runs++;
    const troubles = this.ends.note();
    this.lastStranded = troubles.at(this.runs % Math.max(1, troubles.length))?.pod ?? this.lastStranded;
    if (!this.isSettled() && this.fitting.length > 0 && this.runs <= RUNS.roomy.most) {
      this.inDanger = [...new Set([...this.inDanger, ...this.findInDanger()])];
    }
  }

  private findInDanger(): Pod[] {
    const room = this.unproved.map(({ pod, pins }) => {
      const wanted = pins?.length ?? COMFORTABLE_NODES;
      return { pod, wanted, nodes: this.simulation.scheduler.feasibleNodes({ ...pod, pin: NO_NODE }, wanted).length };
    });
    return sortedBy(
      room.filter(({ nodes, wanted }) => nodes < wanted),
      ({ nodes, pod }) => [nodes, -pod.type.scoringCpu],
    ).map(({ pod }) => pod);
  }

  private exploreAll(goOn: () => boolean): void {
    if (this.explored || !this.hasSteps()) {
      return;
    }
    restore(this.model);
    if (leastMoves(this.simulation, this.fingerprints) > EXHAUSTIVE_MOVES / 4) {
      return;
    }
    this.explored = true;
    const atRest = (): boolean => {
      this.ends.note();
      return goOn();
    };
    if (explore(this.simulation, this.fingerprints, { moves: EXHAUSTIVE_MOVES }, atRest)) {
      this.proof ??= 'every order of arrival and every tie was tried';
      this.knowsAllFitting = this.ends.keptAll;
    }
  }

  private whyNeverFits(): string | undefined {
    restore(this.model);
    const counted = this.demands.filter(({ pod }) => pod.workload.own && !this.goal.excused.has(pod.workload.id));
    const stranded = new Set(this.worst.troubles.map(({ pod }) => pod.type));
    const suspects = counted.filter(({ pod }) => stranded.has(pod.type));
    return whyNeverFits(this.simulation, counted, suspects, this.demands);
  }
}
