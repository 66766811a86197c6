import { Impact } from './impact';
import { Scenario, Variant } from './scenario';
import { Verdict } from '../report';
import { Run, verdictOf } from '../search/runs';

/** A what-if that ended badly. */
export interface Witness extends Run {
  readonly variant: Variant;
}

/** What is known of one what-if so far. */
export class ScenarioOutcome {
  public readonly impact: Impact;
  /** Between them they show every workload that fails, each once. */
  public readonly witnesses: Witness[] = [];
  public readonly failing = new Set<string>();
  public someFit = false;
  public proof?: Verdict;
  /** The most pods that one of its runs had to place. */
  public size = 0;

  public constructor(public readonly scenario: Scenario) {
    this.impact = new Impact(scenario);
  }

  public get verdict(): Verdict {
    return this.proof === Verdict.SCHEDULABLE ? this.proof : verdictOf(this.someFit, this.witnesses.length > 0);
  }

  public get proved(): boolean {
    return this.proof !== undefined || this.verdict === Verdict.ORDER_DEPENDENT;
  }
}
