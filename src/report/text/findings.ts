import { Page } from './page';
import { Finding, NodeGroupReasons, Report, RunStep, Severity } from '../../analysis/report';
import { groupBy, sumOf } from '../../kubernetes/collections';
import { companyOf, counted, fixesIntro, headlineOf, nodesOf, placeOf, reasonsOf, someOf } from '../wording';

const IN_FULL = 10;
const IN_BRIEF = 20;
const NODE_GROUPS = 8;
const RUN_STEPS = 12;

/** The first findings in full, the next by their headlines, and the rest counted by rule. */
export function writeFindings(page: Page, { findings, workloads }: Report): void {
  const schedulerMessages = new Map(workloads.map(({ id, message }) => [id, message]));
  for (const finding of findings.slice(0, page.limit(IN_FULL))) {
    const isAboutWaiting = finding.severity === Severity.ERROR && !finding.scenario;
    writeFinding(page, finding, isAboutWaiting ? schedulerMessages.get(finding.workload) : undefined);
  }
  const others = findings.slice(page.limit(IN_FULL));
  if (others.length === 0) {
    return;
  }
  page.heading(`${counted(others.length, 'more finding')} (--verbose, and every other format, gives them in full)`);
  others.slice(0, IN_BRIEF).forEach((finding) => writeHeadline(page, finding));
  for (const [rule, { length }] of groupBy(others.slice(IN_BRIEF), (finding) => finding.rule)) {
    page.text(`… and ${length} more`, { style: 'dim', tag: `[${rule}]` });
  }
}

function writeHeadline(page: Page, finding: Finding): void {
  const isError = finding.severity === Severity.ERROR;
  page.text(headlineOf(finding), { prefix: isError ? '✖ ' : '⚠ ', style: isError ? 'red' : 'yellow', tag: `[${finding.rule}]` });
}

function writeFinding(page: Page, finding: Finding, schedulerMessage: string | undefined): void {
  page.gap();
  writeHeadline(page, finding);
  if (placeOf(finding.location)) {
    page.path(placeOf(finding.location));
  }
  page.gap();
  if (finding.scenario) {
    page.text(`What if: ${finding.scenario}`, { prefix: '  ' });
  }
  finding.explanation.forEach((sentence) => page.text(sentence, { prefix: '  ' }));
  writeNodeGroups(page, finding.nodes);
  companyOf(finding, page.limit(4)).forEach((sentence) => page.text(sentence, { prefix: '  ' }));
  if (schedulerMessage) {
    page.text(`kube-scheduler would say: ${schedulerMessage}`, { prefix: '  ', style: 'dim' });
  }
  if (finding.fixes.length > 0) {
    page.gap();
    page.text(fixesIntro(finding), { prefix: '  ' });
    finding.fixes.forEach((fix) => page.text(fix.description, { prefix: '    - ', style: 'green' }));
  }
}

export function writeNodeGroups(page: Page, groups: readonly NodeGroupReasons[]): void {
  const shown = groups.slice(0, page.limit(NODE_GROUPS));
  page.table(shown.map((group) => [nodesOf(group), reasonsOf(group).join('; ')]), '    ');
  const others = sumOf(groups.slice(shown.length), (group) => group.count);
  if (others > 0) {
    page.text(`… and ${counted(others, 'node')} in ${counted(groups.length - shown.length, 'other group')}`, { prefix: '    ', style: 'dim' });
  }
}

export function writeEvidence(page: Page, { evidence }: Report): void {
  const describe = (run: readonly RunStep[]): string => someOf(
    run.slice(0, page.limit(RUN_STEPS)).map(({ workload, node }) => `${workload.split('/').slice(2).join('/')} ${node ? `→ ${node}` : 'waits'}`),
    Infinity,
    run.length,
  );
  if (evidence) {
    page.heading('It depends on the order in which pods arrive, and on how ties fall');
    page.table([['fits', describe(evidence.fitting)], ['fails', describe(evidence.failing)]], '  ');
  }
}
