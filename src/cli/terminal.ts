import { FormatOptions } from '../report/options';

const WIDEST = 110;
const NARROWEST = 60;

/** Colour and width, if standard output is a terminal. */
export function terminalOptions(): FormatOptions {
  const { stdout } = process;
  return stdout.isTTY ? { color: stdout.hasColors(), width: Math.max(NARROWEST, Math.min(stdout.columns || 80, WIDEST)) } : {};
}
