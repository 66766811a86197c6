import { EndStates } from './end-states';
import { explore, leastMoves } from './explore';
import { Fingerprints } from './fingerprints';
import { Island, islandsOf, joined } from './islands';
import { RunSeries, SeriesSetting } from './run-series';
import { Run, Stage, restore, stageAfter } from './runs';
import { Strategy, sampleWave } from './sample';
import { sumOf } from '../../kubernetes/collections';
import { CannotBeBlocked } from '../proofs/always-fits';
import { waitingDemands } from '../proofs/demands';

const EXHAUSTIVE_MOVES = 5000;
const ISLANDS_WITH_ALL_MOVES = 4;

/** Searches each island with as many runs as it would get alone, once all other pods are placed. */
export class IslandSearch {
  private readonly searches = new Map<Island, { readonly series: RunSeries; readonly ends: EndStates }>();
  private islands: readonly Island[] = [];
  private mainland?: Stage;

  /** `whole` is the setting of the search that this is a part of. */
  public constructor(private readonly whole: SeriesSetting, private readonly fingerprints: () => Fingerprints) {}

  public get runs(): number {
    return sumOf(this.searches.values(), ({ series }) => series.count);
  }

  /** For each island, end states in which everything fits, and that differ only there. */
  public get fitting(): Map<Island, readonly Run[]> {
    const kind = this.whole.ends.complete.length > 0 ? 'complete' : 'excusable';
    return new Map(Array.from(this.searches, ([island, { ends }]) => [island, ends[kind]]));
  }

  /** Begins a run: all pods but those of the islands get their turns. */
  public placeMainland(strategy: Strategy): Stage {
    const { model, base } = this.whole;
    model.input.onProgress?.('first deployment, order 1');
    restore(model);
    this.islands = islandsOf(model);
    return this.mainland = this.islands.length === 0 ? base : this.placeAllBut(joined(this.islands), base, strategy);
  }

  /** Looks for a failure if the first run fits, and for a fit if it has stranded pods on islands alone. */
  public lookBeyond({ troubles }: Run): void {
    const failing = joined(this.islands.filter((island) => troubles.some(({ pod }) => island.holds(pod))));
    if (troubles.length === 0) {
      this.beginEach(this.islands, this.mainland!, (series) => series.runAll());
    } else if (troubles.every(({ pod }) => failing.holds(pod))) {
      this.begin(failing, this.placeAllBut(failing, this.mainland!, this.whole.strategies.hardestLast()), 1).runAll();
    }
  }

  /** A search for a failure has gathered them already. */
  public gatherStarts(): void {
    if (this.searches.size === 0) {
      this.beginEach(this.islands, this.mainland!, (series) => series.runForStarts());
    }
  }

  /** Each half comes last in turn, so that a pod is placed once for each halving, and not once for each island. */
  private beginEach(islands: readonly Island[], base: Stage, goOn: (series: RunSeries) => void): void {
    if (islands.length <= 1) {
      islands.forEach((island) => goOn(this.begin(island, base, 1 / this.islands.length)));
      return;
    }
    const middle = islands.length >> 1;
    for (const last of [islands.slice(0, middle), islands.slice(middle)]) {
      if (this.whole.ends.worst!.troubles.length === 0) {
        this.beginEach(last, this.placeAllBut(joined(last), base, this.whole.strategies.hardestFirst()), goOn);
      }
    }
  }

  private begin(island: Island, base: Stage, shareOfSteps: number): RunSeries {
    const { model, strategies, steps } = this.whole;
    const fingerprints = this.fingerprints().within(island.nodes);
    const ends = this.whole.ends.forPart(fingerprints);
    restore(model, base);
    const demands = waitingDemands(model.simulation);
    const bound = new CannotBeBlocked(model.simulation, demands);
    const suspects = demands.filter((demand) => island.holds(demand.pod) && !bound.holdsFor(demand));
    const allowance = { moves: EXHAUSTIVE_MOVES * Math.min(1, ISLANDS_WITH_ALL_MOVES * shareOfSteps) };
    const series = new RunSeries({ ...this.whole, ends, base, suspects, steps: steps * shareOfSteps });
    this.searches.set(island, { series, ends });
    series.run(() => strategies.hardestLast());
    restore(model, base);
    // This finds the rarest ties too. It proves nothing, since the rest was placed in one way only.
    if (leastMoves(model.simulation, fingerprints) < allowance.moves / 4) {
      series.pauseFor(() => explore(model.simulation, fingerprints, allowance, () => {
        ends.note(base);
        return true;
      }));
    }
    return series;
  }

  private placeAllBut(held: Island, from: Stage, strategy: Strategy): Stage {
    const { model } = this.whole;
    restore(model, from);
    sampleWave(model.simulation, strategy, (pod) => !held.holds(pod));
    return stageAfter(model, from);
  }
}
