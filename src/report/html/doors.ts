import { Section, folded, table } from './parts';
import { Layout } from '../../analysis/layout-types';
import { Report } from '../../analysis/report';
import { groupBy, sortedBy } from '../../kubernetes/collections';
import { Markup, markup } from '../markup';
import { counted, someOf } from '../wording';

const MOST_ROWS = 300;
const MOST_COLUMNS = 30;

/** Workloads against groups of nodes. Workloads that meet the same doors share a row, and those with findings come first. */
export function doorsSection({ groups, workloads }: Layout, { findings }: Report): Section {
  const columns = sortedBy(groups.keys(), (column) => [-groups[column].nodes.length]).slice(0, MOST_COLUMNS);
  const atFault = new Set(findings.map(({ workload }) => workload));
  const ordered = sortedBy(workloads, ({ workload }) => [atFault.has(workload) ? 0 : 1]);
  const rows = groupBy(ordered, ({ shutBy }) => JSON.stringify(columns.map((column) => shutBy[column])));
  const heading = ['Workloads', ...columns.map((column) => (
    markup`<span title="${someOf(groups[column].nodes, 10)}">${groups[column].label}</span><small>${counted(groups[column].nodes.length, 'node')}</small>`
  ))];
  const cells = [...rows.values()].slice(0, MOST_ROWS).map((alike) => (
    [someOf(alike.map(({ workload }) => workload), 5), ...columns.map((column) => door(alike[0].shutBy[column]))]
  ));
  const isCut = rows.size > cells.length || groups.length > columns.length;
  return {
    id: 'doors',
    title: 'Which rule shuts which door',
    body: markup`<p class="muted">The rules that hold whatever else runs: labels, taints, cordons and size.
${isCut && `These are ${cells.length} of ${rows.size} rows, and the ${columns.length} largest of ${groups.length} groups.`}</p>
<div class="doors">${folded(cells, (some) => table(heading, some))}</div>`,
  };
}

function door(rules: readonly string[]): Markup {
  return rules.length === 0 ? markup`<div class="open">&check; open</div>` : markup`${rules.map((rule) => markup`<div class="shut">&#x2716; ${rule}</div>`)}`;
}
