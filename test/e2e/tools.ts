import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(__dirname, '../..');

export function onPath(program: string) {
  const found = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  if (!found) {
    throw new Error(`these tests need ${program} on the PATH`);
  }
  return found;
}

export function run(cwd: string, [program, ...args]: string[], env = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: 'utf8', env: { ...process.env, ...env }, maxBuffer: Infinity });
  return { status, stdout, output: `${stdout}${stderr}${error ?? ''}` };
}

export function mustRun(cwd: string, command: string[], env = {}) {
  const { status, stdout, output } = run(cwd, command, env);
  if (status !== 0) {
    throw new Error(`${command.join(' ')} exited with ${status}:\n${output}`);
  }
  return stdout;
}
