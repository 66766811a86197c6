import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface SynthCost {
  /** A synth of 1,000 cdk8s-plus Deployments in 50 charts, without this library. */
  readonly plainSeconds: number;
  /** For each other mode of synth-app.js, its time over that. */
  readonly ratios: readonly (readonly [string, number])[];
}

const MODES = ['plain', 'check', 'check-by-runs', 'construct', 'by-hand'];

function secondsOf(mode: string, outdir: string): number {
  const start = performance.now();
  execFileSync(process.execPath, [join(__dirname, 'synth-app.js'), mode, outdir], { stdio: 'inherit' });
  return (performance.now() - start) / 1000;
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Whole fresh processes, on the built lib/. Each ratio is taken within one round, so that a busy moment slows both sides alike. */
export function measureSynth(rounds = 41): SynthCost {
  const outdir = mkdtempSync(join(tmpdir(), 'synth-benchmark-'));
  try {
    const times = Array.from({ length: rounds }, () => MODES.map((mode) => secondsOf(mode, outdir)));
    const ratios = MODES.map((mode, index) => [mode, median(times.map((round) => round[index] / round[0]))] as const);
    return { plainSeconds: median(times.map(([plain]) => plain)), ratios: ratios.slice(1) };
  } finally {
    rmSync(outdir, { recursive: true });
  }
}
