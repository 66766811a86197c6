import { ResourceUsage, Verdict, WorkloadResult } from '../../analysis/report';
import { Content, Markup, markup } from '../markup';
import { amountsOf, percentOf } from '../wording';

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly count?: number;
  readonly body: Content;
}

const FOLD_AFTER = 15;
const GOLDEN_ANGLE = 137;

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

export function meters(usage: readonly ResourceUsage[]): Markup {
  return markup`<div class="meters">${usage.filter(({ allocatable, requested }) => allocatable + requested > 0).map(meter)}</div>`;
}

function meter(use: ResourceUsage): Markup {
  const percent = percentOf(use);
  return markup`<div class="meter${percent >= 90 && ' full'}" style="--used:${Math.min(percent, 100)}%"><span>${use.resource}</span>${amountsOf(use)}</div>`;
}

/** Draws a workload's name. */
export type Chip = (workload: string, count?: number) => Markup;

/** Each of these workloads gets a colour of its own, so that the eye can follow it from node to node. All others are grey. */
export function chipsFor(workloads: readonly WorkloadResult[]): Chip {
  const styles = new Map(workloads.map(({ id }, index) => [id, markup` style="--hue:${(210 + index * GOLDEN_ANGLE) % 360}"`]));
  return (workload, count = 1) => {
    const label = workload.replace(/^[^/]+\/(?:default\/)?/, '');
    return markup`<i${styles.get(workload)}>${label}${count > 1 && ` ×${count}`}</i>`;
  };
}
