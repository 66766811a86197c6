// The part of cdk8s-cli's plugin protocol that we use. It is restated here so that cdk8s-cli need not be a dependency.
import { Finding } from '../../analysis/report';
import { printable } from '../../report/printable';
import { headlineOf } from '../../report/wording';

export interface Violation {
  readonly ruleName: string;
  readonly recommendation: string;
  readonly fix: string;
  readonly violatingResources: readonly { readonly resourceName: string; readonly locations: readonly string[]; readonly manifestPath: string }[];
}

export interface ValidationContext {
  readonly manifests: readonly string[];
  readonly logger: { log(message: string): void };
  readonly report: {
    addViolation(violation: Violation): void;
    submit(status: 'success' | 'failure', metadata?: Record<string, string>): void;
  };
}

export function violationOf(finding: Finding): Violation {
  const { rule, severity, workload, scenario, explanation, fixes, location: { file = '', line = 1 } } = finding;
  return {
    ruleName: rule,
    recommendation: printable([`${headlineOf(finding)} (${severity}${scenario ? `, what if: ${scenario}` : ''}).`, ...explanation].join(' ')),
    fix: printable(fixes.map(({ description }) => description).join('; or ')) || 'No checked fix was found.',
    // cdk8s-cli finds the construct by the resource's name.
    violatingResources: [{ resourceName: printable(workload.split('/')[2] ?? workload), locations: [`line ${line}`], manifestPath: file }],
  };
}
