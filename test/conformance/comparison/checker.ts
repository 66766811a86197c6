// The product's side of a comparison.
import { Comparison, compare } from './compare';
import { Expectation, expectationOf } from './expectation';
import { CheckInput, checkManifests } from '../../../src/analysis/check';
import { WhatIfs } from '../../../src/analysis/options';
import { Report } from '../../../src/analysis/report';
import { readManifests } from '../../../src/input';
import { readInventory } from '../../../src/inventory';
import { WhatIf } from '../cases/case';
import { inventoryFile, manifestFile, readDescription, readRecording } from '../cases/case-folder';

export function checkInputOf(dir: string, kubernetesVersion: string): CheckInput {
  return {
    manifests: readManifests([manifestFile(dir)]),
    inventory: readInventory([inventoryFile(dir)]),
    options: { kubernetesVersion, whatIfs: whatIfsOf(readDescription(dir).whatIf ?? {}) },
  };
}

export function reportOn(dir: string, kubernetesVersion: string): Report {
  return checkManifests(checkInputOf(dir, kubernetesVersion)).report;
}

export function compareCase(dir: string, expected: Expectation = expectationOf(readRecording(dir))): Comparison[] {
  const { whatIf } = readDescription(dir);
  const input = checkInputOf(dir, expected.kubernetes);
  // Rollouts that were not recorded would only take time.
  const whatIfs = { ...input.options!.whatIfs, rollouts: whatIf?.rollout !== undefined };
  return compare(checkManifests({ ...input, options: { ...input.options, whatIfs } }).report, expected, whatIf);
}

/** Rollouts are checked by default. */
export function whatIfsOf({ drain, lose, scale, replicas }: WhatIf): WhatIfs {
  return {
    drain: drain ? [drain] : undefined,
    lose: lose && [{ nodes: [...lose] }],
    scale: scale ? { [scale]: replicas! } : undefined,
  };
}
