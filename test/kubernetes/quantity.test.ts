import fc from 'fast-check';
import { formatQuantity, parseQuantity, scaledCount, toSchedulerUnits } from '../../src/kubernetes/quantity';

test.each([
  ['1', 1000],
  ['100m', 100],
  ['0.1', 100],
  [0.5, 500],
  ['.5', 500],
  ['1.', 1000],
  ['1Ki', 1_024_000],
  ['1k', 1_000_000],
  ['1e3', 1_000_000],
  ['1E-3', 1],
  ['0.1Gi', 107_374_182_400],
  ['1n', 1],
  ['1001u', 2],
  ['+2', 2000],
])('%p is %p thousandths, rounded up', (text, thousandths) => {
  expect(parseQuantity(text)).toBe(BigInt(thousandths));
});

test.each(['', 'Mi', '1 Gi', '1gb', '1K', '1mi', '1e', '--1', '1,5'])('%p is no quantity', (text) => {
  expect(parseQuantity(text)).toBeUndefined();
});

test('an amount survives being written and read', () => {
  fc.assert(
    fc.property(
      fc.constantFrom('cpu', 'memory', 'example.com/gpu'),
      fc.nat(2 ** 20),
      fc.constantFrom(1, 1000, 1024, 2 ** 20, 1e6),
      (resource, count, unit) => {
        expect(toSchedulerUnits(resource, parseQuantity(formatQuantity(resource, count * unit))!)).toBe(count * unit);
      },
    ),
    { seed: 1 },
  );
});

test('a percentage is rounded as its caller asks', () => {
  expect([scaledCount('25%', 3, Math.ceil), scaledCount('25%', 3, Math.floor), scaledCount(2, 3, Math.floor)]).toEqual([1, 0, 2]);
});
