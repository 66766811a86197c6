import { Chip, Section, folded, meters } from './parts';
import { NodeLayout } from '../../analysis/layout-types';
import { ResourceUsage } from '../../analysis/report';
import { groupBy, sumOf } from '../../kubernetes/collections';
import { Markup, markup } from '../markup';
import { counted } from '../wording';

/** In a larger cluster the groups start closed, so that the page opens at once. */
const OPEN_NODES = 120;

export function nodesSection(nodes: readonly NodeLayout[], chip: Chip): Section {
  const groups = groupBy(nodes, ({ zone, pool }) => `${zone === undefined ? '' : `zone ${zone} · `}${pool}`);
  const isOpen = nodes.length <= OPEN_NODES;
  const group = (title: string): Markup => {
    const members = groups.get(title)!;
    const cards = members.map((node) => nodeCard(node, chip));
    return markup`<details class="group" style="--nodes:${isOpen ? members.length : OPEN_NODES}"${isOpen && markup` open`}>
<summary><b>${title}</b> <span class="muted">${counted(members.length, 'node')}</span>${!isOpen && meters(totalUsage(members))}</summary>
${folded(cards, (some) => markup`<div class="nodes">${some}</div>`, OPEN_NODES)}</details>`;
  };
  return {
    id: 'nodes',
    title: 'Nodes',
    count: nodes.length,
    body: markup`<p class="muted">By zone and pool, with the pods of the worst run found. Grey pods are not from these manifests.</p>
<p><input id="filter" type="search" placeholder="Find a node or a workload" aria-label="Find a node or a workload" hidden> <output id="matches"></output></p>
<div class="groups">${[...groups.keys()].sort().map(group)}</div>`,
  };
}

function totalUsage(nodes: readonly NodeLayout[]): ResourceUsage[] {
  return [...groupBy(nodes.flatMap(({ usage }) => usage), ({ resource }) => resource)].map(([resource, uses]) => (
    { resource, requested: sumOf(uses, (use) => use.requested), allocatable: sumOf(uses, (use) => use.allocatable) }
  ));
}

function nodeCard({ name, usage, pods }: NodeLayout, chip: Chip): Markup {
  return markup`<div class="node"><h3>${name}</h3>${meters(usage)}<p>${pods.map(({ workload, count }) => [chip(workload, count), ' '])}</p></div>\n`;
}
