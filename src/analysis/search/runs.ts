import { Change } from '../../scheduler/journal';
import { Model } from '../model/build-model';
import { Verdict } from '../report';
import { Trouble } from '../simulation/simulation';

/** A finished run, which the journal can replay from the model's start. */
export interface Run {
  readonly changes: readonly Change[];
  readonly troubles: readonly Trouble[];
  readonly placements: number;
}

export function verdictOf(someFit: boolean, someFail: boolean): Verdict {
  return !someFit ? Verdict.UNSCHEDULABLE : someFail ? Verdict.ORDER_DEPENDENT : Verdict.SCHEDULABLE;
}

/** Puts the simulation in the model's start state, or in the state after these runs. */
export function restore({ simulation: { journal }, start }: Model, ...runs: readonly Run[]): void {
  journal.goTo(start, runs.map(({ changes }) => changes));
}
