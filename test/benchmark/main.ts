import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { measureEmbedding } from './embedding';
import { OTHER_SHAPES, STANDARD, forHeadroom, generate, withRunningPods } from './shapes';
import { measureSynth } from './synth';
import { Files, Timing, timeCommand, timeNode, writeCluster } from './timing';
import { Report } from '../../src/analysis/report';
import { readManifests } from '../../src/input';
import { sumOf } from '../../src/kubernetes/collections';
import { race } from '../conformance/control-plane';

const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    keep: { type: 'string' },
    manifests: { type: 'string' },
    inventory: { type: 'string' },
  },
});
const seed = Number(options.seed);
const folder = options.keep ?? mkdtempSync(join(tmpdir(), 'benchmark-'));
mkdirSync(folder, { recursive: true });
const standard = writeCluster(folder, 'standard', generate(STANDARD, seed));

function print(name: string, { seconds, mebibytes }: Timing, note: string): void {
  console.log(`${name.padEnd(34)} ${seconds.toFixed(2).padStart(6)} s ${mebibytes.toFixed(0).padStart(5)} MiB  ${note}`);
}

function summaryOf({ output }: Timing): string {
  const { verdict, workloads, findings }: Report = JSON.parse(output);
  const errors = findings.filter(({ severity }) => severity === 'error');
  const pods = `${sumOf(workloads, ({ placed }) => placed)} of ${sumOf(workloads, ({ desired }) => desired)} pods`;
  return `${verdict}, ${pods}, ${errors.length} errors, ${errors.filter(({ fixes }) => fixes.length > 0).length} with a fix`;
}

function compare(name: string, timing: Timing, base: Timing, baseName: string, note = summaryOf(timing)): void {
  print(name, timing, `${(timing.seconds / base.seconds).toFixed(1)} x ${baseName}; ${note}`);
}

async function raceOn(name: string, files: Files): Promise<void> {
  const ours = timeCommand('check', files, 9);
  const theirs = await race(readManifests([files.inventory, files.manifests]).map(({ object }) => object));
  print(name, ours, summaryOf(ours));
  console.log(
    `  kube-scheduler ${theirs.kubernetes} placed ${theirs.placed} in ${theirs.algorithmSeconds.toFixed(1)} s of filtering and scoring: ` +
      `${(theirs.algorithmSeconds / ours.seconds).toFixed(0)} x ours`,
  );
}

const PARTS: Record<string, () => void | Promise<void>> = {
  small() {
    const bare = timeNode(['-e', ''], 21);
    print("node -e ''", bare, '');
    for (const fullness of [0.5, 1.1]) {
      const small = writeCluster(folder, 'small', generate({ nodes: 10, pods: 100, fullness }, seed));
      compare(`10 nodes, 100 pods, ${Math.round(100 * fullness)}% full`, timeCommand('check', small, 21), bare, 'bare');
    }
    const probe = writeCluster(folder, 'headroom', forHeadroom(500, seed));
    const headroom = timeCommand('headroom', probe, 21, '--workload', 'Deployment/default/probe');
    compare('headroom on 500 nodes', headroom, bare, 'bare', `${JSON.parse(headroom.output).additionalReplicas} fit`);
  },
  scale() {
    const plain = timeCommand('check', standard, 5);
    print('500 nodes, 15,000 pods', plain, summaryOf(plain));
    compare('drain each node', timeCommand('check', standard, 3, '--drain-each-node'), plain, 'plain');
    compare('lose each zone', timeCommand('check', standard, 3, '--lose-any-zone'), plain, 'plain');
    const tenfold = writeCluster(folder, 'tenfold', generate({ nodes: 10 * STANDARD.nodes, pods: 10 * STANDARD.pods }, seed));
    compare('5,000 nodes, 150,000 pods', timeCommand('check', tenfold, 3), plain, 'plain');
  },
  shapes() {
    const plain = timeCommand('check', standard, 3);
    for (const [name, shape] of Object.entries(OTHER_SHAPES)) {
      compare(name, timeCommand('check', writeCluster(folder, name, generate(shape, seed)), 3), plain, 'plain');
    }
    // JSON takes about twice the bytes for the same pods.
    for (const [output, variables] of [['json', 25], ['yaml', 70]] as const) {
      const live = writeCluster(folder, 'live', withRunningPods({ ...STANDARD, fullness: 0.3 }, variables, seed), output);
      compare(`live dump of ${(statSync(live.inventory).size / 1e6).toFixed(0)} MB of ${output}`, timeCommand('check', live, 3), plain, 'plain');
    }
  },
  synth() {
    const { plainSeconds, ratios } = measureSynth();
    console.log(`synth of 1,000 Deployments: ${plainSeconds.toFixed(2)} s`);
    ratios.forEach(([mode, ratio]) => console.log(`  ${mode.padEnd(32)} ${ratio.toFixed(2).padStart(6)} x`));
  },
  verdicts() {
    const { cases, same, different } = measureEmbedding(STANDARD);
    console.log(`${cases} order-dependent cases inside 500 nodes: ${same} verdicts as when alone, ${different.length} not: ${different.join('; ')}`);
  },
  race() {
    const { manifests, inventory } = options;
    return manifests && inventory ? raceOn(manifests, { manifests, inventory }) : raceOn('500 nodes, 15,000 pods', standard);
  },
};

async function main(): Promise<void> {
  try {
    for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
      if (!(name in PARTS)) {
        throw new Error(`the parts are ${Object.keys(PARTS).join(', ')}`);
      }
      await PARTS[name]();
    }
  } finally {
    if (options.keep === undefined) {
      rmSync(folder, { recursive: true });
    }
  }
}

void main();
