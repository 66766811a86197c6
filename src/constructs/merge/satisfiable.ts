import { matchesAll } from '../../kubernetes/selectors';
import { Requirement } from '../../kubernetes/types';

const UNNAMED_VALUE = ' ';

/** Whether some set of labels meets all the requirements. Keys are independent, and only a few values of each can differ in effect. */
export function canAllHold(requirements: readonly Requirement[]): boolean {
  return [...new Set(requirements.map(({ key }) => key))].every((key) => {
    const onKey = requirements.filter((requirement) => requirement.key === key);
    const named = onKey.flatMap(({ values = [] }) => values);
    const neighbours = named.filter((value) => /^\d+$/.test(value)).flatMap((value) => [-1, 1].map((step) => `${BigInt(value) + BigInt(step)}`));
    return matchesAll(onKey, {}) || [...named, ...neighbours, UNNAMED_VALUE].some((value) => matchesAll(onKey, { [key]: value }));
  });
}
