// A case is a folder: nodes.yaml, workloads.yaml, case.json and, once it is recorded, expected.json.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { dump } from 'js-yaml';
import writeFileAtomic from 'write-file-atomic';
import { Case, Recording, WhatIf } from './case';
import { KubeObject } from '../../../src/kubernetes/types';
import { binary } from '../control-plane/sandbox';

/** The recorded cases that `npm test` replays. */
export const FIXTURES = join(__dirname, '..', '..', 'fixtures', 'cases');

export const inventoryFile = (dir: string): string => join(dir, 'nodes.yaml');
export const manifestFile = (dir: string): string => join(dir, 'workloads.yaml');
const descriptionFile = (dir: string): string => join(dir, 'case.json');
const recordingFile = (dir: string): string => join(dir, 'expected.json');

export function readDescription(dir: string): { about: string; whatIf?: WhatIf } {
  const { about, then } = JSON.parse(fs.readFileSync(descriptionFile(dir), 'utf8'));
  return { about, whatIf: then };
}

/** Reads the YAML with Kubernetes' own parser, so that a recording owes nothing to ours. */
export function readCase(dir: string): Case {
  const [inventory, manifests] = [inventoryFile(dir), manifestFile(dir)].map((file): KubeObject[] => {
    const args = ['patch', '--local', '-f', file, '--type=merge', '-p', '{}', '-o', 'jsonpath={@}{"\\n"}'];
    const lines = execFileSync(binary('kubectl'), args, { encoding: 'utf8', maxBuffer: Infinity }).split('\n');
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  });
  return { name: basename(dir), ...readDescription(dir), inventory, manifests };
}

function filesOf(dir: string, { about, inventory, manifests, whatIf }: Case): [path: string, content: string][] {
  const yamlOf = (objects: readonly KubeObject[]): string => objects.map((object) => dump(object, { noRefs: true })).join('---\n');
  return [
    [inventoryFile(dir), yamlOf(inventory)],
    [manifestFile(dir), yamlOf(manifests)],
    [descriptionFile(dir), `${JSON.stringify({ about, then: whatIf }, undefined, 2)}\n`],
  ];
}

/** Drops the folder's recording, which was of other files. */
export function writeCase(dir: string, subject: Case): void {
  fs.mkdirSync(dir, { recursive: true });
  fs.rmSync(recordingFile(dir), { force: true });
  filesOf(dir, subject).forEach(([path, content]) => fs.writeFileSync(path, content));
}

export function isRecorded(dir: string): boolean {
  return fs.existsSync(recordingFile(dir));
}

export function holdsCase(dir: string, subject: Case): boolean {
  return filesOf(dir, subject).every(([path, content]) => fs.existsSync(path) && fs.readFileSync(path, 'utf8') === content);
}

export function readRecording(dir: string): Recording {
  return JSON.parse(fs.readFileSync(recordingFile(dir), 'utf8'));
}

/** One run a line. */
export function writeRecording(dir: string, { runs, ...head }: Recording): void {
  const lines = runs.map((run) => JSON.stringify(run)).join(',\n');
  writeFileAtomic.sync(recordingFile(dir), `${JSON.stringify(head).slice(0, -1)},"runs":[\n${lines}\n]}\n`);
}
