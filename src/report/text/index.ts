import { writeEvidence, writeFindings, writeNodeGroups } from './findings';
import { Page } from './page';
import { Headroom, NodeDemand, PoolUsage, Report, ScenarioResult, Verdict } from '../../analysis/report';
import { groupBy, sumOf } from '../../kubernetes/collections';
import { FormatOptions } from '../options';
import { amountOf, counted, disruptionsOf, outcomeOf, percentOf, scenarioName, someOf, verdictOf } from '../wording';

const MAIN_RESOURCES = ['cpu', 'memory', 'pods'];
const ROWS = 12;

export function formatText(report: Report, options: FormatOptions): string {
  const page = new Page(options);
  writeFindings(page, report);
  writeEvidence(page, report);
  writePools(page, report.pools);
  writeAutoscaling(page, report.autoscaling);
  writeScenarios(page, report.scenarios);
  writeList(page, 'Accepted', report.accepted.map(({ workload, rule, acceptedBecause }) => `${workload} [${rule}]: ${acceptedBecause}`));
  writeList(page, 'Assumed', report.assumptions, 30);
  page.gap();
  page.text(`${outcomeOf(report)}.`, { prefix: report.passed ? '✔ ' : '✖ ', style: report.passed ? 'green' : 'red' });
  page.text(verdictOf(report), { prefix: '  ' });
  return page.toString();
}

export function formatHeadroomText(headroom: Headroom, options: FormatOptions): string {
  const page = new Page(options);
  page.heading(`${headroom.workload}: room for ${counted(headroom.additionalReplicas, 'more replica')}, on top of ${headroom.replicas}`);
  page.gap();
  page.text(headroom.limitedBy, { prefix: '  ' });
  writeNodeGroups(page, headroom.nodes);
  if (headroom.message) {
    page.text(`Of the next pod, kube-scheduler would say: ${headroom.message}`, { prefix: '  ', style: 'dim' });
  }
  writeList(page, 'Assumed', headroom.assumptions, 30);
  return page.toString();
}

function writeList(page: Page, title: string, items: readonly string[], most = ROWS): void {
  if (items.length > 0) {
    page.heading(title);
    page.some(items, most, (item) => page.text(item, { prefix: '  - ' }));
  }
}

function writeTable(page: Page, title: string, heading: readonly string[], rows: readonly (readonly string[])[]): void {
  if (rows.length > 0) {
    page.heading(title);
    page.table([heading, ...rows.slice(0, page.limit(ROWS))], '  ', true);
    page.some(rows, ROWS, () => undefined);
  }
}

function writePools(page: Page, pools: readonly PoolUsage[]): void {
  const rows = pools.flatMap(({ name, nodes, usage }) => {
    const cell = (resource: string): string => {
      const use = usage.find((candidate) => candidate.resource === resource);
      return use ? `${percentOf(use)}% of ${amountOf(resource, use.allocatable)}` : '';
    };
    const extended = usage.filter(({ resource, allocatable }) => !MAIN_RESOURCES.includes(resource) && allocatable > 0);
    return [
      [name, `${nodes}`, ...MAIN_RESOURCES.map(cell)],
      ...extended.map(({ resource }) => [`└ ${resource}`, '', cell(resource), '', '']),
    ];
  });
  writeTable(page, 'Requested in each pool', ['pool', 'nodes', ...MAIN_RESOURCES], rows);
}

function writeAutoscaling(page: Page, demands: readonly NodeDemand[]): void {
  const rows = demands.map(({ pool, zone = '', present, atRest, atPeak, removable }) => (
    [pool, zone, `${present}`, `${atRest}`, `${atPeak}`, someOf(removable, page.limit(2))]
  ));
  writeTable(page, 'Nodes needed in autoscaled pools', ['pool', 'zone', 'now', 'at rest', 'at peak', 'removable'], rows);
}

function writeScenarios(page: Page, scenarios: readonly ScenarioResult[]): void {
  if (scenarios.length === 0) {
    return;
  }
  page.heading('What-ifs');
  for (const [kind, ofKind] of groupBy(scenarios, (scenario) => scenario.kind)) {
    const failing = ofKind.filter(({ verdict }) => verdict !== Verdict.SCHEDULABLE);
    const disruptive = ofKind.filter((scenario) => scenario.verdict === Verdict.SCHEDULABLE && disruptionsOf(scenario).length > 0);
    page.text(`${kind}: ${standFor(ofKind) - standFor(failing)} of ${standFor(ofKind)} pass`, { prefix: failing.length > 0 ? '  ✖ ' : '  ✔ ' });
    page.some([...failing, ...disruptive], 5, (scenario) => {
      page.text([`${scenarioName(scenario)}: ${scenario.verdict}`, ...disruptionsOf(scenario)].join('; '), { prefix: '    - ' });
    }, '    ');
  }
}

function standFor(scenarios: readonly ScenarioResult[]): number {
  return sumOf(scenarios, ({ alike = [] }) => 1 + alike.length);
}
