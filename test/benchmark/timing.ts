import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { Cluster } from './shapes';
import { range } from '../../src/kubernetes/collections';

export interface Timing {
  readonly seconds: number;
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

/** The median of several fresh processes. One more, which is not timed, reports its peak memory. */
export function timeNode(args: readonly string[], rounds: number): Timing {
  const run = (preload: string[]) => {
    const started = performance.now();
    const { stdout, stderr, status } = spawnSync(process.execPath, [...preload, ...args], { encoding: 'utf8', maxBuffer: 2 ** 30 });
    if (status !== 0 && status !== 1) {
      throw new Error(`${args.join(' ')} ended with ${status}: ${stderr}`);
    }
    return { seconds: (performance.now() - started) / 1000, stdout, stderr };
  };
  const { stdout, stderr } = run(['--import', 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))']);
  const seconds = range(rounds).map(() => run([]).seconds).sort((a, b) => a - b)[rounds >> 1];
  return { seconds, mebibytes: Number(stderr.trim().split('\n').at(-1)) / 1024, output: stdout };
}

export function timeCommand(command: string, { manifests, inventory }: Files, rounds: number, ...flags: string[]): Timing {
  return timeNode([CLI, command, manifests, '--inventory', inventory, '--format', 'json', ...flags], rounds);
}
