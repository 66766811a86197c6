import { Draft, MergeFault } from './draft';
import { formatRequirement, requirementsOf } from '../../kubernetes/selectors';
import { TopologySpreadConstraint } from '../../kubernetes/types';

function isSameSlot(a: TopologySpreadConstraint, b: TopologySpreadConstraint): boolean {
  return a.topologyKey === b.topologyKey && a.whenUnsatisfiable === b.whenUnsatisfiable;
}

function selectsAlike(a: TopologySpreadConstraint, b: TopologySpreadConstraint): boolean {
  const [first, second] = [a, b].map(({ labelSelector = {} }) => requirementsOf(labelSelector).map(formatRequirement).sort().join());
  return first === second;
}

/** Kubernetes allows one constraint for each key and strictness, so two of them become the stricter. */
export function mergeSpread(draft: Draft): void {
  for (const { value, by } of draft.asked((rule) => rule.spread)) {
    const present = draft.read<TopologySpreadConstraint[]>('topologySpreadConstraints') ?? [];
    const index = present.findIndex((other) => isSameSlot(other, value));
    if (index < 0) {
      draft.append(by, 'topologySpreadConstraints', [], value);
      continue;
    }
    const other = present[index];
    if (!selectsAlike(other, value)) {
      throw new MergeFault(by, `it already has a ${value.whenUnsatisfiable} spread by ${value.topologyKey} with another selector, `
        + 'and Kubernetes allows only one such constraint. Remove one of the two, or make one soft and the other hard.');
    }
    // The workload's own policies were chosen, and stay; only its numbers are narrowed.
    if (value.maxSkew < other.maxSkew) {
      draft.write(by, 'topologySpreadConstraints', [index, 'maxSkew'], value.maxSkew);
    }
    if ((value.minDomains ?? 1) > (other.minDomains ?? 1)) {
      draft.write(by, 'topologySpreadConstraints', [index, 'minDomains'], value.minDomains);
    }
  }
}
