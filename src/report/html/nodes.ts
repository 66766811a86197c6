import { Section, chip, folded, meter } from './parts';
import { NodeLayout } from '../../analysis/layout-types';
import { groupBy } from '../../kubernetes/collections';
import { Markup, markup } from '../markup';
import { counted } from '../wording';

/** In a larger cluster the groups start closed, so that the page opens at once. */
const OPEN_NODES = 120;

export function nodesSection(nodes: readonly NodeLayout[]): Section {
  const groups = groupBy(nodes, ({ zone, pool }) => `${zone === undefined ? 'no zone' : `zone ${zone}`} · pool ${pool}`);
  const isOpen = nodes.length <= OPEN_NODES;
  const groupsByTitle = [...groups].sort(([first], [second]) => (first < second ? -1 : 1));
  return {
    id: 'nodes',
    title: 'Nodes',
    count: nodes.length,
    body: markup`<p class="muted">Where the pods are in the worst run found. Grey pods are not from these manifests.</p>
<p><input id="filter" type="search" placeholder="Find a node or a workload" aria-label="Find a node or a workload" hidden> <output id="matches"></output></p>
<div class="groups">${groupsByTitle.map(([title, members]) => markup`<details class="group" style="--nodes:${members.length}"${isOpen && markup` open`}>
<summary><b>${title}</b> <span class="muted">${counted(members.length, 'node')}</span></summary>
${folded(members, (some) => markup`<div class="nodes">${some.map(nodeCard)}</div>`, OPEN_NODES)}</details>`)}</div>`,
  };
}

function nodeCard({ name, usage, pods }: NodeLayout): Markup {
  const meters = usage.filter(({ allocatable, requested }) => allocatable + requested > 0).map(meter);
  return markup`<div class="node"><h3>${name}</h3>${meters}<p>${pods.map(({ workload, count, own }) => [chip(workload, count, own), ' '])}</p></div>\n`;
}
