import { ResourceUsage, Verdict } from '../../analysis/report';
import { Content, Markup, markup } from '../markup';
import { amountsOf, percentOf } from '../wording';

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly count?: number;
  readonly body: Content;
}

const FOLD_AFTER = 25;

export function table(heading: readonly Content[], rows: readonly (readonly Content[])[]): Markup {
  const head = markup`<thead><tr>${heading.map((cell) => markup`<th>${cell}</th>`)}</tr></thead>`;
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  return markup`<div class="scroll"><table>${heading.length > 0 && head}<tbody>${body}</tbody></table></div>`;
}

/** The first items in the open, and the rest behind a fold, which the browser need not lay out. */
export function folded<T>(items: readonly T[], render: (some: readonly T[]) => Content, open = FOLD_AFTER): Content {
  const rest = items.slice(open);
  return [render(items.slice(0, open)), rest.length > 0 && markup`<details class="more"><summary>${rest.length} more</summary>${render(rest)}</details>`];
}

export function list(items: readonly Content[]): Markup {
  return markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

export function verdictBadge(verdict: Verdict): Markup {
  return markup`<span class="badge ${verdict}">${verdict}</span>`;
}

export function meter(use: ResourceUsage): Markup {
  const percent = percentOf(use);
  return markup`<div class="meter${percent >= 90 && ' full'}" style="--used:${Math.min(percent, 100)}%"><span>${use.resource}</span>${amountsOf(use)}</div>`;
}

/** A workload's name, in a colour of its own so that the eye can follow it from node to node. */
export function chip(workload: string, count = 1, own = true): Markup {
  const [, namespace, ...name] = workload.split('/');
  const label = name.length === 0 ? workload : [...(namespace === 'default' ? [] : [namespace]), ...name].join('/');
  let hue = 0;
  for (let index = 0; index < workload.length; index++) {
    hue = (hue * 31 + workload.charCodeAt(index) * 47) % 359;
  }
  return markup`<i${own && markup` style="--hue:${hue}"`}>${label}${count > 1 && ` ×${count}`}</i>`;
}
