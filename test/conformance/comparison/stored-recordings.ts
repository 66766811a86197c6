// Generated cases are made anew from their names, so only what the real scheduler did is stored, one case a line.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Expectation } from './expectation';
import { Case } from '../cases/case';

const FILE = join(__dirname, '..', 'generated-recordings.jsonl');

export interface StoredRecording extends Expectation {
  readonly name: string;
  /** Shows whether the generator still makes the case that was recorded. */
  readonly fingerprint: string;
}

export function fingerprintOf({ inventory, manifests, whatIf }: Case): string {
  return createHash('sha256').update(JSON.stringify([inventory, manifests, whatIf])).digest('hex').slice(0, 12);
}

export function readStoredRecordings(): StoredRecording[] {
  return fs.readFileSync(FILE, 'utf8').split('\n').filter(Boolean).map((line) => JSON.parse(line));
}

/** Adds to the stored recordings, and replaces those of the same names. */
export function storeRecordings(recordings: readonly StoredRecording[]): void {
  const byName = new Map([...readStoredRecordings(), ...recordings].map((recording) => [recording.name, recording]));
  const sorted = [...byName.values()].sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  writeFileAtomic.sync(FILE, sorted.map((recording) => `${JSON.stringify(recording)}\n`).join(''));
}
