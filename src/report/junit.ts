import { Markup, markup } from './markup';
import { FormatOptions } from './options';
import { detailsOf, headlineOf, placeOf, scenarioName, verdictOf } from './wording';
import { FailOn } from '../analysis/options';
import { Finding, Report, Severity, Verdict } from '../analysis/report';

interface TestCase {
  readonly group: string;
  readonly name: string;
  readonly finding?: Finding;
  readonly outcome: 'passed' | 'failure' | 'skipped';
}

/** One test for each finding, and one that passes for each workload and what-if that has none. */
export function formatJunit(report: Report, { failOn = FailOn.ERROR }: FormatOptions): string {
  const fails = ({ severity }: Finding): boolean => failOn === FailOn.WARNING || (failOn === FailOn.ERROR && severity === Severity.ERROR);
  const caseOf = (finding: Finding, outcome: TestCase['outcome']): TestCase => (
    { group: finding.workload, name: finding.scenario ? `${finding.rule} (${finding.scenario})` : finding.rule, finding, outcome }
  );
  const cases: TestCase[] = [
    ...report.findings.map((finding) => caseOf(finding, fails(finding) ? 'failure' : 'passed')),
    ...report.accepted.map((finding) => caseOf(finding, 'skipped')),
    ...report.workloads
      .filter(({ placed, desired }) => placed >= desired)
      .map(({ id }): TestCase => ({ group: id, name: 'every pod gets a node', outcome: 'passed' })),
    ...report.scenarios
      .filter(({ verdict }) => verdict === Verdict.SCHEDULABLE)
      .map((scenario): TestCase => ({ group: 'what-ifs', name: scenarioName(scenario), outcome: 'passed' })),
  ];
  const count = (outcome: TestCase['outcome']): number => cases.filter((testCase) => testCase.outcome === outcome).length;
  const totals = markup`name="cdk8s-placement" tests="${cases.length}" failures="${count('failure')}" errors="0"`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals} skipped="${count('skipped')}">
${cases.map(testCaseOf)}    <system-out>${[verdictOf(report), ...report.assumptions.map((assumption) => `Assumed: ${assumption}`)].join('\n')}</system-out>
  </testsuite>
</testsuites>
`.source;
}

function testCaseOf({ group, name, finding, outcome }: TestCase): Markup {
  const { file, line } = finding?.location ?? {};
  const place = [file !== undefined && markup` file="${file}"`, line !== undefined && markup` line="${line}"`];
  return markup`    <testcase classname="${group}" name="${name}"${place}>${finding && bodyOf(finding, outcome)}</testcase>\n`;
}

function bodyOf(finding: Finding, outcome: TestCase['outcome']): Markup {
  const text = [headlineOf(finding), placeOf(finding.location), ...detailsOf(finding)].filter(Boolean).join('\n');
  switch (outcome) {
    case 'failure': return markup`<failure type="${finding.rule}" message="${finding.message}">${text}</failure>`;
    case 'skipped': return markup`<skipped message="${finding.acceptedBecause}"/>`;
    default: return markup`<system-out>${text}</system-out>`;
  }
}
