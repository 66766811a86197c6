import { Chip, Section, folded, list, table } from './parts';
import { Evidence, Finding, RunStep, WorkloadResult } from '../../analysis/report';
import { sumOf } from '../../kubernetes/collections';
import { Markup, markup } from '../markup';
import { companyOf, fixesIntro, headlineOf, nodesOf, placeOf, reasonsOf } from '../wording';

const OPEN_FINDINGS = 5;
const RUN_STEPS = 2000;

export function findingsSection(id: string, title: string, findings: readonly Finding[]): Section {
  const open = new Set(findings.slice(0, OPEN_FINDINGS).filter(({ acceptedBecause }) => acceptedBecause === undefined));
  return { id, title, count: findings.length, body: folded(findings, (some) => some.map((finding) => findingCard(finding, open.has(finding)))) };
}

function findingCard(finding: Finding, isOpen: boolean): Markup {
  const { severity, rule, scenario, location, explanation, nodes, fixes, acceptedBecause } = finding;
  return markup`<details class="finding ${acceptedBecause === undefined && severity}"${isOpen && markup` open`}>
<summary><b>${headlineOf(finding)}</b>${scenario && markup` <span class="badge">${scenario}</span>`}<code>${severity} &middot; ${rule}</code></summary>
<p class="muted">${placeOf(location)}</p>
${acceptedBecause !== undefined && markup`<p>Accepted: ${acceptedBecause}</p>`}
${[...explanation, ...companyOf(finding, 200)].map((sentence) => markup`<p>${sentence}</p>`)}
${nodes.length > 0 && folded(nodes, (groups) => table([], groups.map((group) => [nodesOf(group), reasonsOf(group).join('; ')])), 8)}
${fixes.length > 0 && markup`<div class="fixes">${fixesIntro(finding)}${list(fixes.map((fix) => fix.description))}</div>`}
</details>`;
}

export function waitingSection(workloads: readonly WorkloadResult[]): Section {
  const waiting = workloads.filter(({ placed, desired }) => placed < desired);
  const rows = waiting.map(({ id, placed, desired, message }) => [id, `${desired - placed} of ${desired}`, message ?? 'The pods are never created.']);
  return {
    id: 'waiting',
    title: 'Waiting pods',
    count: sumOf(waiting, ({ placed, desired }) => desired - placed),
    body: folded(rows, (some) => table(['Workload', 'Waiting', 'What kube-scheduler would say'], some)),
  };
}

export function runsSection(evidence: Evidence, chip: Chip): Section {
  const column = (title: string, run: readonly RunStep[]): Markup => {
    const steps = run.flatMap((step, index) => (index < RUN_STEPS || step.node === undefined ? [{ ...step, turn: index + 1 }] : []));
    const note = steps.length < run.length && markup`<p class="muted">After step ${RUN_STEPS} only waiting pods are shown; the JSON report has every step.</p>`;
    const items = steps.map((step) => stepItem(step, chip));
    return markup`<div class="card"><h3>${title}</h3>${folded(items, (some) => markup`<ol>${some}</ol>`)}${note}</div>`;
  };
  return {
    id: 'runs',
    title: 'Two runs',
    body: markup`<p class="muted">The same manifests on the same nodes. Only the order of arrival, and how ties fell, differ.</p>
<div class="runs">${column('This run places every pod', evidence.fitting)}${column('This run strands a pod', evidence.failing)}</div>`,
  };
}

function stepItem({ workload, node, preempted = [], turn }: RunStep & { turn: number }, chip: Chip): Markup {
  const victims = preempted.length > 0 && markup`, preempting ${preempted.map((victim) => chip(victim))}`;
  return markup`<li value="${turn}">${chip(workload)} ${node === undefined ? markup`<b class="shut">waits</b>` : `→ ${node}`}${victims}</li>`;
}
