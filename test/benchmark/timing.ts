import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { Cluster } from './shapes';
import { range } from '../../src/kubernetes/collections';

export interface Timing {
  readonly name: string;
  readonly seconds: number;
  readonly ratio: number;
  readonly mebibytes: number;
  readonly output: string;
}

export interface Files {
  readonly manifests: string;
  readonly inventory: string;
}

const ROOT = join(__dirname, '../..');
const CLI = join(ROOT, JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).bin['cdk8s-placement']);

/** Manifests are YAML, as they are kept in git. The inventory is what `kubectl get` prints. */
export function writeCluster(folder: string, name: string, { inventory, manifests }: Cluster, output: 'json' | 'yaml' = 'json'): Files {
  const stem = join(folder, name.replace(/\W+/g, '-'));
  writeFileSync(`${stem}.yaml`, manifests.map((manifest) => dump(JSON.parse(JSON.stringify(manifest)))).join('---\n'));
  const json = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: inventory }, undefined, 4);
  const file = output === 'json' ? `${stem}.json` : `${stem}-inventory.yaml`;
  writeFileSync(file, output === 'json' ? json : dump(JSON.parse(json)));
  return { manifests: `${stem}.yaml`, inventory: file };
}

function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

function runNode(args: readonly string[]) {
  const started = performance.now();
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (status !== 0 && !(status === 1 && stdout)) {
    throw new Error(`${args.join(' ')} ended with ${status}: ${stderr}`);
  }
  return { seconds: (performance.now() - started) / 1000, stdout, stderr };
}

/**
 * Medians of fresh processes, given by their arguments. They take turns, and each ratio to the first is taken within one round,
 * so that a busy moment slows both sides alike. One more process of each, which is not timed, reports its peak memory.
 */
export function timeInTurn(processes: Readonly<Record<string, readonly string[]>>, rounds: number): Timing[] {
  const reportMemory = ['--import', 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))'];
  const untimed = Object.values(processes).map((args) => runNode([...reportMemory, ...args]));
  const times = range(rounds).map(() => Object.values(processes).map((args) => runNode(args).seconds));
  return Object.keys(processes).map((name, index) => ({
    name,
    seconds: median(times.map((round) => round[index])),
    ratio: median(times.map((round) => round[index] / round[0])),
    mebibytes: Number(untimed[index].stderr.trim().split('\n').at(-1)) / 1024,
    output: untimed[index].stdout,
  }));
}

export function commandLine(command: string, { manifests, inventory }: Files, ...flags: string[]): string[] {
  return [CLI, command, manifests, '--inventory', inventory, '--format', 'json', ...flags];
}
