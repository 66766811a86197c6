import { createHash } from 'node:crypto';
import { SCRIPT, STYLE } from './assets';
import { doorsSection } from './doors';
import { findingsSection, runsSection, waitingSection } from './findings';
import { nodesSection } from './nodes';
import { Section, chipsFor, folded, list, meters, table, verdictBadge } from './parts';
import { Layout } from '../../analysis/layout-types';
import { NodeDemand, PoolUsage, Report, ScenarioResult, Verdict } from '../../analysis/report';
import { sortedBy } from '../../kubernetes/collections';
import { Markup, markup } from '../markup';
import { disruptionsOf, outcomeOf, scenarioName, someOf, verdictOf } from '../wording';

/** One page that loads nothing, and may run no script but its own. */
export function formatHtml(report: Report, layout: Layout): string {
  const chip = chipsFor(report.workloads);
  const sections: Section[] = [
    findingsSection('findings', 'Findings', report.findings),
    waitingSection(report.workloads),
    ...(report.evidence ? [runsSection(report.evidence, chip)] : []),
    doorsSection(layout, report),
    nodesSection(layout.nodes, chip),
    poolsSection(report.pools),
    autoscalingSection(report.autoscaling),
    scenariosSection(report.scenarios),
    findingsSection('accepted', 'Accepted', report.accepted),
    { id: 'assumptions', title: 'Assumptions', count: report.assumptions.length, body: folded(report.assumptions, list) },
  ].filter(({ id, count }) => count !== 0 || id === 'nodes');
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;
  return markup`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${outcomeOf(report)} &middot; cdk8s-placement</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header class="${report.passed ? 'passed' : 'failed'}">
<div class="muted">cdk8s-placement</div>
<h1>${outcomeOf(report)}</h1>
<p>${verdictOf(report)}</p>
</header>
<nav>${sections.map(({ id, title, count }) => markup`<a href="#${id}">${title}${count !== undefined && markup` <span class="badge">${count}</span>`}</a>`)}</nav>
<main>
${sections.map(({ id, title, body }) => markup`<section id="${id}"><h2>${title}</h2>\n${body}\n</section>\n`)}</main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.source;
}

function poolsSection(pools: readonly PoolUsage[]): Section {
  const rows = pools.map(({ name, nodes, usage }) => [name, nodes, meters(usage)]);
  return { id: 'pools', title: 'Pools', count: pools.length, body: folded(rows, (some) => table(['Pool', 'Nodes', 'Requested'], some)) };
}

function autoscalingSection(demands: readonly NodeDemand[]): Section {
  const heading = ['Pool', 'Zone', 'Nodes now', 'Needed at rest', 'Needed at peak', 'Removable'];
  const rows = demands.map(({ pool, zone, present, atRest, atPeak, removable }) => [pool, zone, present, atRest, atPeak, someOf(removable, 20)]);
  return { id: 'autoscaling', title: 'Autoscaling', count: demands.length, body: folded(rows, (some) => table(heading, some)) };
}

function scenariosSection(scenarios: readonly ScenarioResult[]): Section {
  const rows = sortedBy(scenarios, ({ verdict }) => [verdict === Verdict.SCHEDULABLE ? 1 : 0]).map((scenario) => (
    [scenarioName(scenario), verdictBadge(scenario.verdict), scenario.proved ? 'yes' : 'no', disruptionsOf(scenario).join('; ')]
  ));
  const body = folded(rows, (some) => table(['What if', 'Verdict', 'Proved', 'Disruption'], some));
  return { id: 'what-ifs', title: 'What-ifs', count: scenarios.length, body };
}
