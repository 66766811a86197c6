import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { STANDARD_INPUT, fileError } from '../input/text-file';

/** Writes a file whole or not at all; without one, or for `-`, to standard output. */
export function writeOutput(text: string, file: string = STANDARD_INPUT): void {
  if (file === STANDARD_INPUT) {
    process.stdout.write(text);
    return;
  }
  try {
    mkdirSync(dirname(file), { recursive: true });
    // A device or a pipe must be written to, not replaced.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) {
      writeFileSync(file, text);
    } else {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- most runs write no file, and need not wait for it to load
      (require('write-file-atomic') as typeof import('write-file-atomic')).sync(file, text);
    }
  } catch (error) {
    throw fileError(error, 'written', file);
  }
}
