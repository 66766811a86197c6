import { Expectation } from './expectation';
import { Report, Verdict } from '../../../src/analysis/report';
import { WhatIf } from '../cases/case';

export interface Comparison {
  readonly subject: 'verdict' | 'what-if' | 'placed' | 'message';
  /** A few recorded runs can refute "always" and "never", but not "sometimes": that is only unconfirmed. */
  readonly outcome: 'same' | 'wrong' | 'unconfirmed' | 'different';
  readonly said: unknown;
  readonly recorded: unknown;
}

export function compare(report: Report, expected: Expectation, whatIf: WhatIf | undefined): Comparison[] {
  const comparisons = [compareVerdicts('verdict', report.verdict, expected.verdict)];
  if (whatIf && expected.thenVerdict) {
    const scenario = report.scenarios.find(({ kind, target }) => kind in whatIf && (kind !== 'rollout' || target === whatIf.rollout));
    comparisons.push(compareVerdicts('what-if', scenario?.verdict, expected.thenVerdict));
  }
  for (const subject of ['placed', 'message'] as const) {
    const recorded = expected.lone?.[subject];
    if (recorded !== undefined) {
      const said = report.workloads.find(({ id }) => id === expected.lone!.id)?.[subject];
      comparisons.push({ subject, outcome: said === recorded ? 'same' : 'different', said, recorded });
    }
  }
  return comparisons;
}

function compareVerdicts(subject: Comparison['subject'], said: string | undefined, recorded: string): Comparison {
  const disagreement = said === Verdict.ORDER_DEPENDENT ? 'unconfirmed' : 'wrong';
  return { subject, outcome: said === recorded ? 'same' : disagreement, said, recorded };
}

export function formatComparison({ subject, outcome, said, recorded }: Comparison): string {
  return `${outcome} ${subject}: said ${JSON.stringify(said)}, recorded ${JSON.stringify(recorded)}`;
}
