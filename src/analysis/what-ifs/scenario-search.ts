import { Scenario, Variant } from './scenario';
import { ScenarioOutcome } from './scenario-outcome';
import { Excuse, ScenarioPlayer } from './scenario-player';
import { distinctBy } from '../../kubernetes/collections';
import { Model } from '../model/build-model';
import { Verdict } from '../report';
import { DeploymentSearch } from '../search/deployment-search';
import { Allowance, explore } from '../search/explore';
import { Island } from '../search/islands';
import { Run, restore } from '../search/runs';
import { Strategy, sample } from '../search/sample';

export interface ScenarioGoal {
  readonly isExcused: Excuse;
  readonly stopAtFailure: boolean;
}

const SAMPLING_STEPS = 400_000;
const EXHAUSTIVE_MOVES = 10_000;
const ROUNDS = 32;
const ISLANDS_WITH_ALL_STEPS = 8;
const MOST_PODS_TO_EXPLORE = 8;

/** Plays each what-if from the states in which the first deployment can end well. */
export class ScenarioSearch {
  public readonly outcomes: readonly ScenarioOutcome[];
  private readonly player: ScenarioPlayer;

  public constructor(
    private readonly model: Model,
    private readonly deployment: DeploymentSearch,
    scenarios: readonly Scenario[],
    private readonly goal: ScenarioGoal,
  ) {
    this.outcomes = scenarios.map((scenario) => new ScenarioOutcome(scenario));
    this.player = new ScenarioPlayer(model, goal.isExcused);
    restore(model);
    this.outcomes.forEach((outcome) => {
      outcome.proof = outcome.scenario.bound?.(deployment);
    });
    if (this.open().length === 0) {
      return;
    }
    if (this.outcomes.some(({ proof }) => proof === undefined)) {
      deployment.gatherStarts();
    }
    const lastStep = model.simulation.scheduler.steps + SAMPLING_STEPS;
    this.sampleRound(0, deployment.fitting, this.open());
    if (deployment.knowsAllFitting) {
      this.exploreAll();
    }
    this.sampleRounds(1, lastStep - model.simulation.scheduler.steps, deployment.fitting, this.outcomes);
    this.sampleIslands();
  }

  private open(among = this.outcomes): ScenarioOutcome[] {
    const done = this.goal.stopAtFailure && this.outcomes.some(({ witnesses }) => witnesses.length > 0);
    // Even a proved failure needs a run to explain it.
    return done ? [] : among.filter(({ proof, witnesses }) => proof === undefined || (proof === Verdict.UNSCHEDULABLE && witnesses.length === 0));
  }

  private sampleIslands(): void {
    const { fittingByIsland } = this.deployment;
    const steps = SAMPLING_STEPS * Math.min(1, ISLANDS_WITH_ALL_STEPS / fittingByIsland.size);
    const open = this.open().filter(({ scenario }) => !scenario.sampledOnly);
    fittingByIsland.forEach((starts, island) => {
      restore(this.model, starts[0]);
      const outcomes = starts.length === 0 ? [] : open.filter(({ scenario }) => concerns(scenario, island));
      this.sampleRounds(0, steps, starts, outcomes, island);
    });
  }

  private sampleRounds(first: number, steps: number, starts: readonly Run[], outcomes: readonly ScenarioOutcome[], island?: Island): void {
    const { scheduler } = this.model.simulation;
    const failing = (): number => outcomes.filter(({ witnesses }) => witnesses.length > 0).length;
    for (let round = first, spent = 0; round < Math.max(ROUNDS, starts.length) && spent < steps; round++) {
      const before = { steps: scheduler.steps, failing: failing() };
      this.sampleRound(round, starts, this.open(outcomes), island);
      // Playing one large event in full, to show an island's failure, must not leave the other events untried.
      spent += island && failing() > before.failing ? 0 : scheduler.steps - before.steps;
    }
  }

  private sampleRound(round: number, starts: readonly Run[], open: readonly ScenarioOutcome[], island?: Island): void {
    const { model, deployment } = this;
    const { strategies } = deployment;
    // The last run is still in place, so it goes first.
    const start = starts.at(-1 - (round % starts.length))!;
    if (open.length > 0) {
      restore(model, start);
    }
    const strategy = (): Strategy => (round === 0 ? strategies.hardestLast() : round === 1 ? strategies.hardestFirst() : strategies.atRandom());
    const unlike = (variants: readonly Variant[]): readonly Variant[] => (
      variants.length < 2 ? variants : distinctBy(variants, ({ nodes }) => nodes.map((node) => deployment.fingerprints.ofNode(node)).join())
    );
    open.forEach((outcome, index) => {
      const { variants, mirrors = [], label, target, endsWellFromHere } = outcome.scenario;
      if (endsWellFromHere?.()) {
        outcome.someFit = true;
        outcome.size = Infinity;
        return;
      }
      if (island && variants().some((variant) => this.player.sparesIsland(outcome, variant, island, strategy()))) {
        return;
      }
      const fits = (variant: Variant): boolean =>
        this.player.play(outcome, variant, () => {
          model.input.onProgress?.(`${label}: ${target} (${index + 1} of ${open.length})`);
          sample(model.simulation, strategy());
          return this.player.note(outcome, start, variant);
        });
      const results = [unlike(variants()).filter((variant) => !fits(variant)).length === 0, ...unlike(mirrors).map(fits)];
      outcome.someFit ||= results.includes(true);
    });
  }

  private exploreAll(): void {
    const { model, deployment } = this;
    const open = this.open().filter(({ proved, size, scenario }) => !proved && !scenario.sampledOnly && size <= MOST_PODS_TO_EXPLORE);
    const shared: Allowance = { moves: EXHAUSTIVE_MOVES };
    open
      .sort((a, b) => a.size - b.size)
      .forEach((outcome) => {
        const complete = deployment.fitting.every((start) => {
          restore(model, start);
          let allCanFit = true;
          const sawAll = outcome.scenario.variants().every((variant) =>
            this.player.play(outcome, variant, () => {
              let canFit = false;
              const finished =
                shared.moves > 0 &&
                explore(model.simulation, deployment.fingerprints, shared, () => {
                  canFit = this.player.note(outcome, start, variant) || canFit;
                  return true;
                });
              allCanFit &&= canFit;
              return finished;
            }),
          );
          outcome.someFit ||= sawAll && allCanFit;
          return sawAll;
        });
        outcome.proof = complete ? outcome.verdict : undefined;
      });
  }
}

function concerns({ workload, variants }: Scenario, island: Island): boolean {
  return workload ? island.workloads.has(workload) : variants().some(({ nodes }) => nodes.some((node) => island.nodes.has(node)));
}
