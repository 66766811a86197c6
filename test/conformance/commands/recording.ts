import { basename, join } from 'node:path';
import { Settings } from './settings';
import { Case } from '../cases/case';
import { holdsCase, isRecorded, readCase, readRecording, writeCase, writeRecording } from '../cases/case-folder';
import { expectationOf } from '../comparison/expectation';
import { fingerprintOf, storeRecordings } from '../comparison/stored-recordings';
import { ControlPlane } from '../control-plane';
import { NEEDS_MINOR, familyOf, generate } from '../generator/generate';
import { record } from '../recording/record';
import { sideBySide } from '../recording/side-by-side';

export async function recordFolders(dirs: readonly string[], { runs, planes }: Settings): Promise<boolean> {
  return await sideBySide(dirs, planes, (dir) => basename(dir), (cluster, dir) => recordInto(dir, cluster, readCase(dir), runs)) === 0;
}

/** Resumable: a case that the folder already holds, with its recording, is left as it is. */
export async function recordGenerated(folder: string, names: readonly string[], { runs, planes }: Settings): Promise<boolean> {
  const isDone = (subject: Case): boolean => isRecorded(join(folder, subject.name)) && holdsCase(join(folder, subject.name), subject);
  const subjects = names.map(generate).filter((subject) => !isDone(subject));
  return await sideBySide(subjects, planes, ({ name }) => name, async (cluster, subject) => {
    if (Number(cluster.version.split('.')[1]) < NEEDS_MINOR[familyOf(subject.name)]) {
      return `left out on ${cluster.version}`;
    }
    writeCase(join(folder, subject.name), subject);
    return recordInto(join(folder, subject.name), cluster, subject, runs);
  }) === 0;
}

export function storeGenerated(dirs: readonly string[]): boolean {
  storeRecordings(dirs.filter(isRecorded).map((dir) => {
    const subject = generate(basename(dir));
    if (!holdsCase(dir, subject)) {
      throw new Error(`${dir} is not what the generator makes of that name.`);
    }
    return { name: subject.name, fingerprint: fingerprintOf(subject), ...expectationOf(readRecording(dir)) };
  }));
  return true;
}

async function recordInto(dir: string, cluster: ControlPlane, subject: Case, runs: number): Promise<string> {
  const recording = await record(cluster, subject, runs);
  writeRecording(dir, recording);
  return recording.thenVerdict ? `${recording.verdict}, then ${recording.thenVerdict}` : recording.verdict;
}
