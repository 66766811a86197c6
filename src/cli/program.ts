/* eslint-disable @typescript-eslint/no-require-imports -- a run loads only its own command */
import { Command, CommanderError } from 'commander';
import { InputError } from '../input/input-error';
import { printable, printableLines } from '../report/printable';

const BAD_INPUT = 2;

const COMMANDS = new Map<string, () => Command>([
  ['check', () => (require('./commands/check') as typeof import('./commands/check')).checkCommand()],
  ['headroom', () => (require('./commands/headroom') as typeof import('./commands/headroom')).headroomCommand()],
  ['condense', () => (require('./commands/condense') as typeof import('./commands/condense')).condenseCommand()],
]);

const EXIT_CODES = '\nExit codes: 0 passed, 1 findings, 2 bad input or usage.';

const GETTING_STARTED = `
To start:
  kubectl get nodes,pods,ns,pv,pvc,sc,pc,runtimeclass,limitrange,quota,pdb,ds \\
    -A -o yaml > cluster.yaml
  cdk8s-placement check dist/ --inventory cluster.yaml`;

/** Runs the command line and sets `process.exitCode`. It never exits itself, which would cut off output to a pipe. */
export function run(args: readonly string[]): void {
  try {
    programFor(args[0]).parse(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
    } else {
      fail(error);
    }
  }
}

export function fail(error: unknown): void {
  const message = error instanceof InputError
    ? printableLines(error.message)
    : `cdk8s-placement failed on this input, which is a bug worth reporting: ${printable(String(error).split('\n')[0])}`;
  process.stderr.write(`error: ${message}\n`);
  process.exitCode = BAD_INPUT;
}

function programFor(commandName: string): Command {
  const program = new Command('cdk8s-placement')
    .description('Check Kubernetes manifests against a cluster\'s nodes, with no cluster.')
    .version(require('../../package.json').version)
    .showHelpAfterError('(add --help for usage)')
    .addHelpText('after', GETTING_STARTED)
    .addHelpText('afterAll', EXIT_CODES)
    .exitOverride();
  const named = COMMANDS.get(commandName);
  for (const load of named ? [named] : COMMANDS.values()) {
    program.addCommand(load().copyInheritedSettings(program));
  }
  return program;
}
