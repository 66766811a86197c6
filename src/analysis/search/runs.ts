import { sumOf } from '../../kubernetes/collections';
import { Change } from '../../scheduler/journal';
import { Model } from '../model/build-model';
import { Verdict } from '../report';
import { Trouble } from '../simulation/simulation';

const STEPS_PER_CHANGE = 8;

/** A state that the journal can replay. States that begin alike share their first parts, and going from one to another skips those. */
export interface Stage {
  readonly parts: readonly (readonly Change[])[];
  readonly placements: number;
}

/** A finished run. */
export interface Run extends Stage {
  readonly troubles: readonly Trouble[];
}

export function startOf(model: Model): Stage {
  restore(model);
  return { parts: [], placements: model.simulation.placements.length };
}

/** The present state, which must have followed from `base`. */
export function stageAfter({ simulation: { journal, placements }, start }: Model, { parts }: Stage): Stage {
  return { parts: [...parts, journal.since(start + sumOf(parts, ({ length }) => length))], placements: placements.length };
}

export function verdictOf(someFit: boolean, someFail: boolean): Verdict {
  return !someFit ? Verdict.UNSCHEDULABLE : someFail ? Verdict.ORDER_DEPENDENT : Verdict.SCHEDULABLE;
}

/** Puts the simulation in a state; by default, the model's start. */
export function restore({ simulation: { journal, scheduler }, start }: Model, stage?: Stage): void {
  scheduler.steps += STEPS_PER_CHANGE * journal.goTo(start, stage?.parts ?? []);
}
