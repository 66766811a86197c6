import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { measureEmbedding } from './embedding';
import { OTHER_SHAPES, STANDARD, Shape, forHeadroom, generate, withRunningPods } from './shapes';
import { Files, Timing, commandLine, timeInTurn, writeCluster } from './timing';
import { Headroom, Report } from '../../src/analysis/report';
import { readManifests } from '../../src/input';
import { range, sumOf } from '../../src/kubernetes/collections';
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

function summaryOf(output: string): string {
  const { verdict, workloads, findings, additionalReplicas }: Report & Partial<Headroom> = JSON.parse(output);
  if (additionalReplicas !== undefined) {
    return `${additionalReplicas} fit`;
  }
  const errors = findings.filter(({ severity }) => severity === 'error');
  const pods = `${sumOf(workloads, ({ placed }) => placed)} of ${sumOf(workloads, ({ desired }) => desired)} pods`;
  return `${verdict}, ${pods}, ${errors.length} errors, ${errors.filter(({ fixes }) => fixes.length > 0).length} with a fix`;
}

function print({ name, seconds, ratio, mebibytes, output }: Timing): void {
  const figures = `${seconds.toFixed(2).padStart(6)} s ${ratio.toFixed(2).padStart(6)} x ${mebibytes.toFixed(0).padStart(5)} MiB`;
  console.log(`${name.padEnd(34)} ${figures}  ${output && summaryOf(output)}`);
}

function checkOf(name: string, shape: Shape, ownSeed = seed): Record<string, string[]> {
  return { [name]: commandLine('check', writeCluster(folder, name, generate(shape, ownSeed))) };
}

function checkOfDump(output: 'json' | 'yaml', variables: number): Record<string, string[]> {
  const live = writeCluster(folder, `live-${output}`, withRunningPods({ ...STANDARD, fullness: 0.3 }, variables, seed), output);
  return { [`live dump of ${(statSync(live.inventory).size / 1e6).toFixed(0)} MB of ${output}`]: commandLine('check', live) };
}

async function raceOn(name: string, files: Files): Promise<void> {
  const [ours] = timeInTurn({ [name]: commandLine('check', files) }, 9);
  const theirs = await race(readManifests([files.inventory, files.manifests]).map(({ object }) => object));
  print(ours);
  console.log(
    `  kube-scheduler ${theirs.kubernetes} placed ${theirs.placed} in ${theirs.algorithmSeconds.toFixed(1)} s of filtering and scoring: ` +
      `${(theirs.algorithmSeconds / ours.seconds).toFixed(0)} x ours`,
  );
}

const PLAIN = { '500 nodes, 15,000 pods': commandLine('check', standard) };

const PARTS: Record<string, () => void | Promise<void>> = {
  small() {
    const probe = writeCluster(folder, 'headroom', forHeadroom(500, seed));
    // So small an app passes or fails by the luck of the seed, and a failure takes longer, since its fixes are checked.
    const apps = range(10).map((offset) => checkOf(`10 nodes, 100 pods, seed ${seed + offset}`, { nodes: 10, pods: 100 }, seed + offset));
    timeInTurn({
      "node -e ''": ['-e', ''],
      ...Object.assign({}, ...apps),
      ...checkOf('10 nodes, dense anti-affinity', { nodes: 10, pods: 100, fullness: 0.5, avoided: 4 }),
      'headroom on 500 nodes': commandLine('headroom', probe, '--workload', 'Deployment/default/probe'),
    }, 21).forEach(print);
  },
  scale() {
    timeInTurn({
      ...PLAIN,
      'drain each node': commandLine('check', standard, '--drain-each-node'),
      'lose each zone': commandLine('check', standard, '--lose-any-zone'),
      ...checkOf('5,000 nodes, 150,000 pods', { nodes: 10 * STANDARD.nodes, pods: 10 * STANDARD.pods }),
    }, 5).forEach(print);
  },
  shapes() {
    const others = Object.entries(OTHER_SHAPES).map(([name, shape]) => checkOf(name, shape));
    // JSON takes about twice the bytes for the same pods.
    timeInTurn(Object.assign({}, PLAIN, ...others, checkOfDump('json', 25), checkOfDump('yaml', 70)), 3).forEach(print);
  },
  synth() {
    const modes = ['plain', 'check', 'check-by-runs', 'construct', 'by-hand', 'construct-and-check'];
    const app = join(__dirname, 'synth-app.js');
    timeInTurn(Object.fromEntries(modes.map((mode) => [`synth, ${mode}`, [app, mode, join(folder, 'synth')]])), 41).forEach(print);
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
