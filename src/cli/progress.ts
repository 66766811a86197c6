import { statSync } from 'node:fs';
import { STANDARD_INPUT, isFolder } from '../input';
import { MIB } from '../input/limits';
import { printable } from '../report/printable';

const QUIET_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 100;
/** About a second's worth of YAML. */
const SLOW_TO_READ_BYTES = 16 * MIB;
const CLEAR_LINE = '\r\u001b[K';

export type Terminal = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

/**
 * Runs `work`, which begins by reading `paths`. Once it has taken a second, its activity and time show on one line of a terminal,
 * which is cleared at the end. A parser cannot be interrupted, so the line comes at once for input that may be large.
 */
export function withProgress<T>(
  paths: readonly string[],
  work: (onProgress?: (activity?: string) => void) => T,
  terminal: Terminal = process.stderr,
): T {
  if (!terminal.isTTY || process.env.TERM === 'dumb') {
    return work();
  }
  const started = Date.now();
  let nextDraw = started + (paths.some(mayBeSlowToRead) ? 0 : QUIET_MILLISECONDS);
  let current = '';
  let isDrawn = false;
  const onProgress = (activity = current): void => {
    current = activity;
    if (Date.now() >= nextDraw) {
      const line = printable(`… ${Math.floor((Date.now() - started) / 1000)} s, ${activity}`);
      terminal.write(CLEAR_LINE + line.slice(0, (terminal.columns || 80) - 1));
      nextDraw = Date.now() + REDRAW_MILLISECONDS;
      isDrawn = true;
    }
  };
  try {
    onProgress('reading the input');
    return work(onProgress);
  } finally {
    if (isDrawn) {
      terminal.write(CLEAR_LINE);
    }
  }
}

function mayBeSlowToRead(path: string): boolean {
  return path === STANDARD_INPUT || (!isFolder(path) && statSync(path).size > SLOW_TO_READ_BYTES);
}
