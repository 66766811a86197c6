import { Asked, Draft, MergeFault, authorOf } from './draft';
import { Toleration } from '../../kubernetes/types';

/** Whether `wide` tolerates every taint that `narrow` does. */
function covers(wide: Toleration, narrow: Toleration): boolean {
  return (!wide.key || wide.key === narrow.key)
    && (!wide.effect || wide.effect === narrow.effect)
    && (wide.operator === 'Exists' || (narrow.operator !== 'Exists' && (wide.value ?? '') === (narrow.value ?? '')));
}

// Kubernetes takes the first toleration that matches a NoExecute taint, so the other's time would never apply.
function disagreeOnTime(a: Toleration, b: Toleration): boolean {
  const [first, second] = [a, b].map((toleration) => ({ ...toleration, effect: toleration.effect || 'NoExecute' }));
  return a.tolerationSeconds !== b.tolerationSeconds && (covers(first, second) || covers(second, first));
}

function timeOf({ tolerationSeconds }: Toleration): string {
  return tolerationSeconds === undefined ? 'for ever' : `for ${tolerationSeconds} seconds`;
}

export function mergeTolerations(draft: Draft): void {
  const asked = draft.asked((rule) => rule.tolerations);
  const present: Asked<Toleration>[] = asked.length > 0 ? (draft.read<Toleration[]>('tolerations') ?? []).map((value) => ({ value })) : [];
  for (const { value, by } of asked) {
    const rival = present.find((other) => disagreeOnTime(other.value, value));
    if (rival) {
      throw new MergeFault(by, `it tolerates ${value.key}:NoExecute ${timeOf(value)}, but ${authorOf(rival)} tolerates it ${timeOf(rival.value)}. `
        + 'Give both the same tolerationSeconds, or remove one.');
    }
    if (!present.some((other) => covers(other.value, value))) {
      draft.append(by, 'tolerations', [], value);
      present.push({ value, by });
    }
  }
}
