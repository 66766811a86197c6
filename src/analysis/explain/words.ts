import { formatLocation } from '../../input';
import { distinct } from '../../kubernetes/collections';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kubernetes/labels';
import { FieldPath } from '../../kubernetes/objects';
import { describeAmount } from '../../kubernetes/quantity';
import { WorkloadField } from '../../workloads/kinds/pod-source';
import { Workload } from '../../workloads/workload';

export function nameOfWorkload({ source }: Workload): string {
  return source.owner.name;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b and c`, cut short where the list is long. */
export function listed(items: readonly string[], most = 4): string {
  const all = distinct(items);
  const shown = all.length > most ? [...all.slice(0, most - 1), `${all.length - most + 1} more`] : all;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** What to call one domain of a topology. */
export function domainNoun(topologyKey: string): string {
  return topologyKey === HOSTNAME_LABEL ? 'node' : topologyKey === ZONE_LABEL ? 'zone' : `"${topologyKey}" value`;
}

export function amountOf(resource: string, amount: number): string {
  return resource === 'pods' ? counted(amount, 'pod slot') : `${describeAmount(resource, amount)} ${resource}`;
}

/** ` (main.ts:41)`, or nothing if no line is known. */
export function writtenAt({ manifest, source }: Workload, field: WorkloadField, ...below: FieldPath): string {
  const path = source.paths[field];
  const location = path && manifest.locate([...path, ...below]);
  return location?.line === undefined ? '' : ` (${formatLocation(location)})`;
}
