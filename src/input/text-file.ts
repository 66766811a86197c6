import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { decode } from 'whatwg-encoding';
import { InputError } from './input-error';
import { LIMITS, MIB } from './limits';

export const STANDARD_INPUT = '-';

/** The name that messages and reports give to a path. */
export function displayName(path: string): string {
  return path === STANDARD_INPUT ? '<stdin>' : path;
}

/** The text of a file, or of standard input for `-`: UTF-8, or UTF-16 with a byte order mark. */
export function readTextFile(path: string): string {
  try {
    const descriptor = path === STANDARD_INPUT ? 0 : openSync(path, 'r');
    try {
      return decode(readWithinLimit(descriptor, displayName(path)), 'UTF-8');
    } finally {
      if (descriptor !== 0) {
        closeSync(descriptor);
      }
    }
  } catch (error) {
    throw fileError(error, 'read', displayName(path));
  }
}

/** Turns a failed system call into a fault of the input; any other error stays as it is. */
export function fileError(error: unknown, action: 'read' | 'written', file: string): unknown {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return cause ? new InputError(`cannot be ${action}: ${cause}`, { file }) : error;
}

// A pipe does not tell its size, so the limit is also checked along the way.
function readWithinLimit(descriptor: number, file: string): Buffer {
  let expected = Math.max(fstatSync(descriptor).size, 0xffff);
  let buffer = Buffer.alloc(0);
  let filled = 0;
  while (Math.max(expected, filled) <= LIMITS.fileBytes) {
    if (filled === buffer.length) {
      const larger = Buffer.allocUnsafe(expected + 1);
      buffer.copy(larger);
      buffer = larger;
      expected = Math.min(expected * 2, LIMITS.fileBytes);
    }
    const count = readSome(descriptor, buffer, filled);
    if (count === 0) {
      return buffer.subarray(0, filled);
    }
    filled += count;
  }
  throw new InputError(`is larger than the limit of ${LIMITS.fileBytes / MIB} MiB; split it into several files`, { file });
}

// A pipe that its writer made non-blocking is empty until that writer catches up.
function readSome(descriptor: number, buffer: Buffer, offset: number): number {
  for (;;) {
    try {
      return readSync(descriptor, buffer, offset, buffer.length - offset, null);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') {
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}
