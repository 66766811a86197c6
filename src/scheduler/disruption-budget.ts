import { Manifest } from '../input';
import { sumOf } from '../kubernetes/collections';
import { valueAt } from '../kubernetes/objects';
import { scaledCount } from '../kubernetes/quantity';
import { IntOrPercent } from '../kubernetes/types';
import { Workload } from '../workloads/workload';

export interface DisruptionBudget {
  readonly manifest: Manifest;
  /** Running pods that it demands; infinite where the controller cannot work that out, and so allows nothing. */
  readonly demanded: number;
  running: number;
}

export function disruptionBudgetOf(manifest: Manifest, covered: readonly Workload[]): DisruptionBudget {
  const { minAvailable, maxUnavailable } = valueAt<Record<string, IntOrPercent | undefined>>(manifest.object, ['spec']) ?? {};
  const managed = covered.filter(({ source }) => source.controller !== 'Pod');
  const scalable = managed.every(({ source }) => source.controller !== 'Job' && source.controller !== 'DaemonSet');
  const expected = scalable ? sumOf(managed, ({ replicas }) => replicas) : 0;
  let demanded = Infinity;
  if (typeof minAvailable === 'number') {
    demanded = minAvailable;
  } else if (expected > 0 && minAvailable !== undefined) {
    demanded = scaledCount(minAvailable, expected, Math.ceil);
  } else if (expected > 0 && maxUnavailable !== undefined) {
    demanded = Math.max(0, expected - scaledCount(maxUnavailable, expected, Math.ceil));
  }
  return { manifest, demanded, running: 0 };
}

export function disruptionsAllowed({ running, demanded }: DisruptionBudget): number {
  return Math.max(0, running - demanded);
}
