import { withFix } from './apply-fix';
import { Finding, Fix, Report, Severity } from '../../../src/analysis/report';
import { Case, Outcome, WhatIf, WhatIfOutcome } from '../cases/case';
import { ControlPlane } from '../control-plane';
import { record } from '../recording/record';

export function errorsOf(report: Report): Finding[] {
  return report.findings.filter(({ severity }) => severity === Severity.ERROR);
}

/**
 * Applies a fix and runs the case, with the what-if in which the finding arose. Throws unless everything fits in every run,
 * but for the workloads of the report's other errors, which this fix does not claim to mend.
 */
export async function proveFix(cluster: ControlPlane, subject: Case, report: Report, finding: Finding, fix: Fix, runCount: number): Promise<void> {
  const { runs } = await record(cluster, { ...withFix(subject, fix), whatIf: whatIfOf(finding, subject) }, runCount);
  for (const run of runs) {
    const outcome: Outcome & Partial<WhatIfOutcome> = run.then ?? run;
    const excused = errorsOf(report)
      .filter((other) => other !== finding && other.scenario === (run.then && finding.scenario))
      .flatMap((other) => [other.workload, ...other.sameCause, ...other.dependents]);
    const stranded = Object.entries(outcome.workloads).filter(([, { desired, placed }]) => placed < desired).map(([id]) => id);
    const failing = [...stranded, ...outcome.blocked ?? []];
    const isExcused = failing.length > 0 && failing.every((id) => excused.includes(id));
    if (!outcome.fits && !isExcused) {
      throw new Error(`It does not hold: ${JSON.stringify(run)}`);
    }
  }
}

/** Rollouts are checked unasked; any other what-if is the case's own. */
function whatIfOf({ scenario, workload }: Finding, subject: Case): WhatIf | undefined {
  if (scenario === 'rollout') {
    return { rollout: workload };
  }
  return scenario ? subject.whatIf : undefined;
}
