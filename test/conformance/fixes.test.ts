import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FIXTURES, inventoryFile, manifestFile, readDescription, readRecording, writeCase } from './cases/case-folder';
import { reportOn } from './comparison/checker';
import { withFix } from './proofs/apply-fix';
import { errorsOf } from './proofs/fix-holds';
import { readManifests } from '../../src/input';

const dir = fs.mkdtempSync(join(tmpdir(), 'fixes-'));
const failing = fs.readdirSync(FIXTURES).filter((name) => !readRecording(join(FIXTURES, name)).runs.every((run) => (run.then ?? run).fits));

afterAll(() => fs.rmSync(dir, { recursive: true }));

test.each(failing)('each fix for %s removes its finding when the changed files are checked anew', (name) => {
  const fixture = join(FIXTURES, name);
  const { kubernetes } = readRecording(fixture);
  const [inventory, manifests] = [inventoryFile(fixture), manifestFile(fixture)].map((file) => readManifests([file]).map(({ object }) => object));
  const errors = errorsOf(reportOn(fixture, kubernetes));
  const futile = errors.flatMap((finding) => finding.fixes.filter((fix) => {
    writeCase(dir, withFix({ name, ...readDescription(fixture), inventory, manifests }, fix));
    return errorsOf(reportOn(dir, kubernetes)).some(({ workload, scenario }) => workload === finding.workload && scenario === finding.scenario);
  }));
  expect(errors.length).toBeGreaterThan(0);
  expect(futile.map(({ description }) => description)).toEqual([]);
});
