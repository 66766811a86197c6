import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FIXTURES, writeCase } from './cases/case-folder';
import { compareCase } from './comparison/checker';
import { Comparison, formatComparison } from './comparison/compare';
import { fingerprintOf, readStoredRecordings } from './comparison/stored-recordings';
import { Tally } from './comparison/tally';
import { FAMILY_NAMES, familyOf, generate } from './generator/generate';

function having(outcomes: Comparison['outcome'][], comparisons: Comparison[]) {
  return comparisons.filter(({ outcome }) => outcomes.includes(outcome)).map(formatComparison);
}

function expectWithinShares(comparisons: Comparison[]) {
  const tally = new Tally(comparisons);
  expect({ figures: tally.toString(), passes: tally.passes }).toEqual({ figures: tally.toString(), passes: true });
}

describe('on the recorded cases', () => {
  const names = fs.readdirSync(FIXTURES);

  test.each(names)('the checker says of %s what the real scheduler did', (name) => {
    expect(having(['wrong', 'different'], compareCase(join(FIXTURES, name)))).toEqual([]);
  });

  test('few order-dependent verdicts are unconfirmed', () => {
    expectWithinShares(names.flatMap((name) => compareCase(join(FIXTURES, name))));
  });
});

describe('on the generated cases', () => {
  const recordings = readStoredRecordings();
  const comparisons = new Map<string, Comparison[]>();

  beforeAll(() => {
    const dir = fs.mkdtempSync(join(tmpdir(), 'replay-'));
    for (const recording of recordings) {
      writeCase(dir, generate(recording.name));
      comparisons.set(recording.name, compareCase(dir, recording));
    }
    fs.rmSync(dir, { recursive: true });
  });

  test('the generator still makes the cases that were recorded', () => {
    expect(recordings.filter(({ name, fingerprint }) => fingerprintOf(generate(name)) !== fingerprint).map(({ name }) => name)).toEqual([]);
  });

  test.each(FAMILY_NAMES)('no run of the family %s contradicts a verdict', (family) => {
    const own = [...comparisons].filter(([name]) => familyOf(name) === family);
    expect(own.length).toBeGreaterThan(0);
    expect(own.flatMap(([name, results]) => having(['wrong'], results).map((text) => `${name}: ${text}`))).toEqual([]);
  });

  test('few verdicts are unconfirmed, and nearly all counts and messages are the same', () => {
    expectWithinShares([...comparisons.values()].flat());
  });
});
