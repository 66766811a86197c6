import { EndStates, isDaemon } from './end-states';
import { explore, leastMoves } from './explore';
import { Fingerprints } from './fingerprints';
import { IslandSearch } from './island-search';
import { Island } from './islands';
import { RunSeries } from './run-series';
import { Run, Stage, restore, startOf, verdictOf } from './runs';
import { Strategies } from './strategies';
import { nodeClasses } from './symmetry';
import { groupBy } from '../../kubernetes/collections';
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
  private readonly start: Stage;
  private readonly series: RunSeries;
  private readonly islands: IslandSearch;
  private readonly alwaysFits: boolean;
  private prints?: Fingerprints;
  private proof?: string;
  private explored = false;

  public constructor(
    private readonly model: Model,
    private readonly goal: Goal,
  ) {
    this.start = startOf(model);
    this.simulation = model.simulation;
    this.ends = new EndStates(model, goal.excused, () => this.fingerprints);
    this.demands = waitingDemands(this.simulation);
    this.bound = new CannotBeBlocked(this.simulation, this.demands);
    this.strategies = new Strategies(this.simulation);
    this.byWorkload = groupBy(this.demands, ({ pod }) => pod.workload);
    this.alwaysFits = this.bound.holdsForAll();
    const isSmall = this.simulation.cluster.nodes.length < SAMPLING_THRESHOLD;
    const suspects = this.alwaysFits ? [] : this.demands.filter((demand) => !(isSmall && this.bound.holdsFor(demand)));
    this.proof = this.alwaysFits ? 'in no order can the other pods fill all the nodes that a pod may use' : undefined;
    this.movesNoResident =
      this.alwaysFits || (!this.simulation.supplier.canGrow && !this.demands.some(({ pod }) => this.simulation.mayPreempt(pod.type)));
    const { strategies, ends, start: base } = this;
    const setting = { model, strategies, ends, base, suspects, steps: SAMPLING_STEPS, isSettled: () => this.isSettled() };
    this.series = new RunSeries(setting);
    this.islands = new IslandSearch(setting, () => this.fingerprints);
    if (!this.alwaysFits) {
      this.settle();
    }
  }

  /** Where a bound settles the verdict, a run is made only once something asks for one. */
  public get worst(): Run {
    if (!this.ends.worst) {
      const strategy = this.strategies.hardestLast();
      this.series.run(() => strategy, this.islands.placeMainland(strategy));
    }
    return this.ends.worst!;
  }

  public get fitting(): readonly Run[] {
    return this.worst && this.ends.fitting;
  }

  public get fittingByIsland(): ReadonlyMap<Island, readonly Run[]> {
    return this.islands.fitting;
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
    const runs = this.series.count + this.islands.runs;
    return this.proof ?? `${runs} ${this.verdict === Verdict.SCHEDULABLE ? 'hostile' : 'helpful'} and random orders of arrival were tried`;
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
    if (!this.knowsAllFitting && this.fitting.length > 0) {
      this.series.pauseFor(() => this.islands.gatherStarts());
      this.series.runForStarts();
    }
  }

  private settle(): void {
    if (this.worst.troubles.length > 0 && !this.goal.stopAtFailure) {
      this.proof = this.whyNeverFits();
      if (this.proof && this.worst.troubles.some(isDaemon)) {
        this.series.run(() => this.strategies.daemonSetsFirst());
      }
    }
    if (!this.isSettled()) {
      this.series.pauseFor(() => this.islands.lookBeyond(this.worst));
    }
    this.series.runFirstFew();
    if (!this.isSettled()) {
      this.exploreAll(() => !this.isSettled());
    }
    this.series.runAll();
  }

  private isSettled(): boolean {
    return this.proved || (this.goal.stopAtFailure && this.worst.troubles.length > 0);
  }

  private exploreAll(goOn: () => boolean): void {
    // Any subset of the workloads can come first, so with many it is not worth going back to the start to count.
    const isTooLarge = 2 ** this.byWorkload.size > EXHAUSTIVE_MOVES || this.simulation.cluster.nodes.length >= SAMPLING_THRESHOLD;
    if (this.explored || !this.series.hasSteps || isTooLarge) {
      return;
    }
    restore(this.model);
    if (leastMoves(this.simulation, this.fingerprints) > EXHAUSTIVE_MOVES / 4) {
      return;
    }
    this.explored = true;
    const atRest = (): boolean => {
      this.ends.note(this.start);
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
