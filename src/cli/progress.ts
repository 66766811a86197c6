import { printable } from '../report/printable';

const QUIET_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 100;
const CLEAR_LINE = '\r\u001b[K';

export type Terminal = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

/** Runs `work`. Once it has taken a second, its activity shows on one line of a terminal, which is cleared at the end. */
export function withProgress<T>(work: (onProgress?: (activity: string) => void) => T, terminal: Terminal = process.stderr): T {
  if (!terminal.isTTY || process.env.TERM === 'dumb') {
    return work();
  }
  let nextDraw = Date.now() + QUIET_MILLISECONDS;
  let isDrawn = false;
  try {
    return work((activity) => {
      if (Date.now() >= nextDraw) {
        terminal.write(CLEAR_LINE + printable(`… ${activity}`).slice(0, (terminal.columns || 80) - 1));
        nextDraw = Date.now() + REDRAW_MILLISECONDS;
        isDrawn = true;
      }
    });
  } finally {
    if (isDrawn) {
      terminal.write(CLEAR_LINE);
    }
  }
}
