import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface SynthCost {
  /** A synth of 1,000 cdk8s-plus Deployments in 50 charts, without this library. */
  readonly plainSeconds: number;
  /** The time with a SchedulabilityCheck, over that. */
  readonly checkRatio: number;
  /** The time with SpreadAcrossNodes on every Deployment, over that. */
  readonly constructRatio: number;
  /** The time with the same anti-affinity from cdk8s-plus, over that: what cdk8s takes to write the longer YAML. */
  readonly byHandRatio: number;
}

const MODES = ['plain', 'check', 'construct', 'by-hand'];

function secondsOf(mode: string, outdir: string): number {
  const start = performance.now();
  execFileSync(process.execPath, [join(__dirname, 'synth-app.js'), mode, outdir], { stdio: 'inherit' });
  return (performance.now() - start) / 1000;
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Medians of whole fresh processes, on the built lib/. The modes take turns, so that a busy moment slows them alike. */
export function measureSynth(rounds = 9): SynthCost {
  const outdir = mkdtempSync(join(tmpdir(), 'synth-benchmark-'));
  try {
    const times = Array.from({ length: rounds }, () => MODES.map((mode) => secondsOf(mode, outdir)));
    const [plain, check, construct, byHand] = MODES.map((_, index) => median(times.map((round) => round[index])));
    return { plainSeconds: plain, checkRatio: check / plain, constructRatio: construct / plain, byHandRatio: byHand / plain };
  } finally {
    rmSync(outdir, { recursive: true });
  }
}
