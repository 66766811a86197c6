// Usage: tsx main.ts COUNT [FIRST_SEED]
// Checks COUNT mutated inputs, and prints each that gives neither a report nor a clear error. Such an input is kept in a temporary folder.
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { mutateFile } from './mutations';
import { checkManifests } from '../../../src/analysis/check';
import { headroomOf } from '../../../src/analysis/headroom';
import { WhatIfs } from '../../../src/analysis/options';
import { readCheckInput } from '../../../src/cli/check-input';
import { InputError } from '../../../src/input';
import { Random } from '../../../src/kubernetes/random';
import { REPORT_FORMATS, formatReport } from '../../../src/report';

const MOST_MILLISECONDS = 60_000;
const CASES = join(__dirname, '../../fixtures/cases');
const WHAT_IFS: WhatIfs[] = [{ drainEachNode: true }, { loseAnyNode: true }, { loseAnyZone: true }, { peak: true, rolloutAllAtOnce: true }];
const SECRET = 'never-to-be-shown';
const NOT_FOR_USERS = /\bundefined\b|\bNaN\b|\[object Object\]|\[native code\]/;

const cases = readdirSync(CASES).sort();

function validPair(random: Random): string[] {
  if (random.below(2) === 0) {
    const folder = join(CASES, random.pick(cases));
    return [join(folder, 'workloads.yaml'), join(folder, 'nodes.yaml')];
  }
  const manifests = random.pick(['rich-app.yaml', 'rich-app.yaml', 'operators.yaml', 'platform.yaml']);
  const inventory = random.pick(['short-inventory.yaml', 'short-inventory.yaml', 'provisioners.yaml', 'provisioners.yaml', 'described-node.txt']);
  return [join(__dirname, manifests), join(__dirname, inventory)];
}

/** What a user would be shown. */
function outcomeOf([manifests, inventory]: string[], random: Random): { isReport: boolean; text: string } {
  try {
    const input = readCheckInput([manifests], { inventory: [inventory] });
    const result = checkManifests({ ...input, options: { whatIfs: random.below(4) === 0 ? random.pick(WHAT_IFS) : {} } });
    const text = formatReport(result, 'text') + formatReport(result, random.pick(REPORT_FORMATS));
    const { workloads } = result.report;
    return { isReport: true, text: text + (workloads.length > 0 && random.below(5) === 0 ? JSON.stringify(headroomOf(input, workloads[0].id)) : '') };
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    return { isReport: false, text: error.message };
  }
}

const [count, first = 0] = process.argv.slice(2).map(Number);
const folder = mkdtempSync(join(tmpdir(), 'placement-fuzz-'));
let reports = 0;
for (let seed = first; seed < first + count; seed++) {
  const random = new Random(seed);
  const files = validPair(random);
  const chosen = random.below(2);
  const name = basename(files[chosen]);
  const mutated = mutateFile(readFileSync(files[chosen], 'utf8'), name, random);
  files[chosen] = join(folder, name);
  writeFileSync(files[chosen], mutated);
  // A mutation may copy the Secret's value into a field that we do show.
  const isStillSecret = mutated.indexOf(SECRET) === mutated.lastIndexOf(SECRET);
  try {
    const { isReport, text } = runInNewContext('run()', { run: () => outcomeOf(files, random) }, { timeout: MOST_MILLISECONDS, displayErrors: false });
    const leak = text.split('\n').find((line: string) => NOT_FOR_USERS.test(line) || (isStillSecret && line.includes(SECRET)));
    if (leak) {
      throw new Error(`shown to the user: ${leak.slice(0, 300)}`);
    }
    reports += Number(isReport);
  } catch (error) {
    const kept = `${folder}-seed-${seed}-${name}`;
    cpSync(files[chosen], kept);
    console.error(`seed ${seed} (${kept}, with ${files[1 - chosen]}): ${String((error as Error).stack).split('\n').slice(0, 3).join('\n')}`);
    process.exitCode = 1;
  }
}
rmSync(folder, { recursive: true });
console.log(`${reports} reports of ${count} mutations`);
