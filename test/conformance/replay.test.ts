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

/** Each case is checked once, by the first test that asks for it. */
function once(check: (name: string) => Comparison[]) {
  const results = new Map<string, Comparison[]>();
  return (name: string) => results.get(name) ?? results.set(name, check(name)).get(name)!;
}

describe('on the recorded cases', () => {
  const names = fs.readdirSync(FIXTURES);
  const comparisonsOf = once((name) => compareCase(join(FIXTURES, name)));

  test.each(names)('the checker says of %s what the real scheduler did', (name) => {
    expect(having(['wrong', 'different'], comparisonsOf(name))).toEqual([]);
  });

  test('few order-dependent verdicts are unconfirmed', () => {
    expectWithinShares(names.flatMap(comparisonsOf));
  });
});

describe('on the generated cases', () => {
  const recordings = new Map(readStoredRecordings().map((recording) => [recording.name, recording]));
  const names = [...recordings.keys()];
  const dir = fs.mkdtempSync(join(tmpdir(), 'replay-'));
  const comparisonsOf = once((name) => {
    writeCase(dir, generate(name));
    return compareCase(dir, recordings.get(name));
  });

  afterAll(() => fs.rmSync(dir, { recursive: true }));

  test('the generator still makes the cases that were recorded', () => {
    expect(names.filter((name) => fingerprintOf(generate(name)) !== recordings.get(name)!.fingerprint)).toEqual([]);
  });

  test.each(FAMILY_NAMES)('no run of the family %s contradicts a verdict', (family) => {
    const own = names.filter((name) => familyOf(name) === family);
    expect(own.length).toBeGreaterThan(0);
    expect(own.flatMap((name) => having(['wrong'], comparisonsOf(name)).map((text) => `${name}: ${text}`))).toEqual([]);
  });

  test('few verdicts are unconfirmed, and nearly all counts and messages are the same', () => {
    expectWithinShares(names.flatMap(comparisonsOf));
  });
});
