import { Scenario, Variant } from './scenario';
import { ScenarioOutcome } from './scenario-outcome';
import { Model } from '../model/build-model';
import { Island } from '../search/islands';
import { Run, stageAfter } from '../search/runs';
import { Strategy, sample } from '../search/sample';
import { Trouble } from '../simulation/simulation';

/** Whether a workload's failure in a what-if is known, and is not to hide others'. */
export type Excuse = (scenario: Scenario, workloadId: string) => boolean;

const MOST_LEFTOVER_PAIRS = 2000;

/** Makes one event happen in the present state, judges how it ends, and undoes it. */
export class ScenarioPlayer {
  public constructor(private readonly model: Model, private readonly isExcused: Excuse) {}

  public play(outcome: ScenarioOutcome, variant: Variant, finish: () => boolean): boolean {
    const { simulation } = this.model;
    return simulation.journal.tryOut(() => {
      this.clearLeftovers();
      if (!outcome.scenario.sampledOnly) {
        outcome.impact.noteEvent(simulation, variant);
      }
      variant.begin(simulation);
      return finish();
    });
  }

  /** Takes in the end state that the simulation is in, and returns whether it is a good one. */
  public note(outcome: ScenarioOutcome, start: Run, variant: Variant): boolean {
    const { simulation } = this.model;
    const { failing, impact } = outcome;
    const all = this.troublesOf(outcome);
    const troubles = all.filter((trouble) => counts(trouble, variant));
    outcome.size = Math.max(outcome.size, simulation.placements.length - start.placements + troubles.length);
    if (variant.nodes.length > 0) {
      all
        .filter(({ pod, kind }) => kind === 'waiting' && !pod.workload.own)
        .forEach(({ pod }) => impact.add('neighbour-stranded', pod.workload, variant));
    }
    const news = troubles.filter(({ pod }) => !failing.has(pod.workload.id));
    if (news.length > 0) {
      news.forEach(({ pod }) => failing.add(pod.workload.id));
      outcome.witnesses.push({ ...stageAfter(this.model, start), variant, troubles: news });
    }
    return troubles.length === 0;
  }

  /** An event that strikes many nodes is tried on the island's alone, and played in full only if that shows a new failure. */
  public sparesIsland(outcome: ScenarioOutcome, variant: Variant, { nodes }: Island, strategy: Strategy): boolean {
    const { simulation } = this.model;
    return variant.beginAmong !== undefined && simulation.journal.tryOut(() => {
      this.clearLeftovers();
      variant.beginAmong!(simulation, nodes);
      sample(simulation, strategy);
      return this.troublesOf(outcome).every((trouble) => !counts(trouble, variant) || outcome.failing.has(trouble.pod.workload.id));
    });
  }

  private troublesOf({ scenario }: ScenarioOutcome): Trouble[] {
    return this.model.simulation.troubles().filter(({ pod }) => !this.isExcused(scenario, pod.workload.id));
  }

  /** The first deployment's rollouts are over. Its stranded pods still compete for room, unless they are too many to try at every step. */
  private clearLeftovers(): void {
    const { simulation, context } = this.model;
    simulation.journal.set(simulation, 'reconcilers', []);
    if (simulation.queues.size * simulation.cluster.nodes.length > MOST_LEFTOVER_PAIRS) {
      context.assumptions.add('Pods whose failure is accepted are left out of the what-ifs.');
      [...simulation.queues].forEach((queue) => simulation.setActive(queue, false));
    }
  }
}

/** Whoever owns a pod that blocks a drain, it blocks it. Bare pods and DaemonSets are not expected back after a node event. */
function counts({ pod: { workload }, kind }: Trouble, { nodes }: Variant): boolean {
  const isExpectedBack = nodes.length === 0 || (workload.source.controller !== 'Pod' && workload.source.controller !== 'DaemonSet');
  return kind === 'unevicted' || (workload.own && isExpectedBack);
}
