import { Comparison } from './compare';

const MAX_UNCONFIRMED = 0.1;
const MIN_SAME_DETAILS = 0.95;

/** The sum of many comparisons. */
export class Tally {
  private readonly verdicts: Comparison[];
  private readonly details: Comparison[];

  constructor(comparisons: readonly Comparison[]) {
    this.verdicts = comparisons.filter(({ subject }) => subject === 'verdict' || subject === 'what-if');
    this.details = comparisons.filter(({ subject }) => subject === 'placed' || subject === 'message');
  }

  get wrong(): number {
    return count(this.verdicts, 'wrong');
  }

  get passes(): boolean {
    return this.wrong === 0
      && count(this.verdicts, 'unconfirmed') <= MAX_UNCONFIRMED * this.verdicts.length
      && count(this.details, 'same') >= MIN_SAME_DETAILS * this.details.length;
  }

  toString(): string {
    const verdicts = (subject: string): string => {
      const own = this.verdicts.filter((comparison) => comparison.subject === subject);
      return `${subject}s: ${count(own, 'same')}/${own.length} same, ${count(own, 'wrong')} wrong, ${count(own, 'unconfirmed')} unconfirmed`;
    };
    return `${verdicts('verdict')}; ${verdicts('what-if')}; counts and messages: ${count(this.details, 'same')}/${this.details.length} same`;
  }
}

function count(comparisons: readonly Comparison[], outcome: Comparison['outcome']): number {
  return comparisons.filter((comparison) => comparison.outcome === outcome).length;
}
