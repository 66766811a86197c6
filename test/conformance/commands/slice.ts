import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compareFolders } from './comparing';
import { proveFixes, proveHeadroom, proveOrders } from './proving';
import { recordGenerated } from './recording';
import { Settings } from './settings';
import { FIXTURES } from '../cases/case-folder';
import { FAMILY_NAMES, caseNames } from '../generator/generate';

/** No stored recording has these seeds. */
const FIRST_SEED = 9001;
const SEEDS = 2;

/** A little of everything, for CI. So few cases cannot be held to shares, so only a wrong verdict fails the comparison. */
export async function runSlice(settings: Settings): Promise<boolean> {
  const folder = fs.mkdtempSync(join(tmpdir(), 'conformance-'));
  const names = caseNames(FAMILY_NAMES, FIRST_SEED, SEEDS);
  const passed = [
    await recordGenerated(folder, names, settings),
    compareFolders(names.map((name) => join(folder, name))).wrong === 0,
    await proveOrders([join(FIXTURES, 'gpu-fragmentation')], settings),
    await proveFixes([join(FIXTURES, 'rollout-anti-affinity-surge')], { ...settings, planes: 1 }),
    await proveHeadroom([join(FIXTURES, 'limits-without-requests-fixed')], settings),
  ].every(Boolean);
  if (passed) {
    fs.rmSync(folder, { recursive: true });
  }
  return passed;
}
