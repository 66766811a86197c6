import { Inventory } from './model';
import { DUMP_COMMAND } from './well-known';

const DUMPED_KINDS = [
  'Namespace', 'PersistentVolume', 'PersistentVolumeClaim', 'StorageClass', 'PriorityClass', 'RuntimeClass',
  'LimitRange', 'ResourceQuota', 'PodDisruptionBudget', 'DaemonSet',
];
// Every cluster has some of each, so a dump that holds them all was likely made by the full command.
const ALWAYS_PRESENT = ['Pod', 'Namespace', 'PriorityClass'];

/** What the inventory leaves unsaid, as sentences for the report. */
export function gapsOf({ nodes, objects, autoscaledPools, reservations }: Omit<Inventory, 'assumptions'>): string[] {
  const kinds = new Set(objects.map(({ object }) => object.kind));
  const isDump = nodes.some((node) => node.observed);
  const missing = DUMPED_KINDS.filter((kind) => !kinds.has(kind));
  const gaps: string[] = [];
  if (!kinds.has('Pod') && !kinds.has('DaemonSet')) {
    gaps.push(`The inventory lists no running pods, so its nodes are taken to be empty${reservations.length > 0 ? ' but for what is reserved' : ''}.`);
  } else if (!kinds.has('DaemonSet') && (autoscaledPools.length > 0 || (isDump && nodes.some((node) => !node.observed)))) {
    gaps.push('The inventory lists no DaemonSets, so nodes that are yet to be added are taken to be empty.');
  }
  if (isDump && missing.length > 0) {
    const advice = ALWAYS_PRESENT.every((kind) => kinds.has(kind)) ? '' : ` A full dump comes from: ${DUMP_COMMAND}`;
    gaps.push(`The cluster is taken to have no ${missing.join(', ')}, since the inventory lists none.${advice}`);
  }
  return gaps;
}
