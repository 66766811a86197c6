import { matchesNodeTerm, matchesRequirement, matchesSelector } from '../../src/kubernetes/selectors';
import { formatTaint, parseTaint, tolerates } from '../../src/kubernetes/taints';
import { parseVersion } from '../../src/kubernetes/version';

test.each([
  ['In', ['5'], '5', true],
  ['In', [''], undefined, false],
  ['NotIn', ['5'], undefined, true],
  ['DoesNotExist', [], '', false],
  ['Gt', ['4'], '5', true],
  ['Gt', ['5'], '5', false],
  ['Lt', ['5'], 'four', false],
  ['Gt', ['-1'], '5', false],
  ['Lt', ['5'], undefined, false],
])('%s %p on the value %p is %p', (operator, values, value, expected) => {
  expect(matchesRequirement({ key: 'k', operator, values }, value === undefined ? {} : { k: value })).toBe(expected);
});

test('a label named like a built-in property is absent unless it is set', () => {
  expect(matchesRequirement({ key: 'constructor', operator: 'Exists' }, {})).toBe(false);
});

test('an empty label selector matches all, but an absent one and an empty node term match nothing', () => {
  expect([matchesSelector({}, {}), matchesSelector(undefined, {}), matchesNodeTerm({}, { name: 'n', labels: {} })]).toEqual([
    true,
    false,
    false,
  ]);
});

test.each([
  [{ operator: 'Exists' }, true],
  [{ key: 'k', operator: 'Exists' }, true],
  [{ key: 'k' }, false],
  [{ key: 'k', value: 'v' }, true],
  [{ key: 'k', value: 'v', effect: 'NoExecute' }, false],
])('%j tolerates k=v:NoSchedule: %p', (toleration, expected) => {
  expect(tolerates(toleration, { key: 'k', value: 'v', effect: 'NoSchedule' })).toBe(expected);
});

test('a taint is read as kubectl writes it', () => {
  expect(['a/b=c:NoExecute', 'a:NoSchedule'].map((text) => formatTaint(parseTaint(text)!))).toEqual([
    'a/b=c:NoExecute',
    'a:NoSchedule',
  ]);
  expect(['a', 'a:noschedule', '=b:NoSchedule'].map(parseTaint)).toEqual([undefined, undefined, undefined]);
});

test("a vendor's version is read, and a minor alone means its newest patch", () => {
  expect(['v1.29.4-eks-036c24b', '1.34', '2.0'].map(parseVersion)).toEqual([
    { minor: 29, patch: 4 },
    { minor: 34, patch: Infinity },
    undefined,
  ]);
});
