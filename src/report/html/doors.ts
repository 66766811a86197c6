import { Section, folded, table } from './parts';
import { Layout, WorkloadDoors } from '../../analysis/layout-types';
import { Report } from '../../analysis/report';
import { Markup, markup } from '../markup';
import { counted, someOf } from '../wording';

const MOST_ROWS = 300;
const MOST_COLUMNS = 30;

/** Workloads against groups of nodes. Workloads that meet the same doors share a row, and those with findings come first. */
export function doorsSection({ groups, workloads }: Layout, { findings }: Report): Section {
  const columns = [...groups.keys()].sort((first, second) => groups[second].nodes.length - groups[first].nodes.length).slice(0, MOST_COLUMNS);
  const atFault = new Set(findings.map(({ workload }) => workload));
  const rows = new Map<string, WorkloadDoors[]>();
  for (const doors of [...workloads].sort((first, second) => Number(atFault.has(second.workload)) - Number(atFault.has(first.workload)))) {
    const key = JSON.stringify(columns.map((column) => doors.shutBy[column]));
    rows.set(key, rows.get(key) ?? []).get(key)!.push(doors);
  }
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
  return rules.length === 0 ? markup`<div class="open">✔ open</div>` : markup`${rules.map((rule) => markup`<div class="shut">✖ ${rule}</div>`)}`;
}
