import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { InputFiles } from './check-input';
import { InputError, STANDARD_INPUT } from '../input';
import { isDnsSubdomain } from '../kubernetes/labels';
import { parseVersion } from '../kubernetes/version';

/** The flags of every command that checks manifests against an inventory. */
export interface CommonFlags<Format> extends InputFiles {
  readonly kubernetesVersion?: string;
  readonly format: Format;
  readonly output?: string;
}

/** A parser for a flag that may be given several times. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

/** The groups of a pattern in a flag's value, which is refused if it does not match. */
export function partsOf(text: string, pattern: RegExp, example: string): string[] {
  const match = pattern.exec(text);
  if (!match) {
    throw new InvalidArgumentError(`Write it as in ${example}.`);
  }
  return match.slice(1);
}

function passing(isValid: (text: string) => unknown, example: string): (text: string) => string {
  return (text) => {
    if (!isValid(text)) {
      throw new InvalidArgumentError(`Write it as in ${example}.`);
    }
    return text;
  };
}

/** A command with the arguments and flags for its input, and then those for its output. */
export function manifestCommand(name: string, formats: readonly string[]): Command {
  return new Command(name)
    .argument('<PATH...>', 'manifests: a file, a folder, or - for standard input')
    .optionsGroup('Input:')
    .requiredOption('-i, --inventory <FILE>', 'the target cluster: a kubectl dump, a short inventory or a provisioner\'s file (repeatable)', repeated(String))
    .option('-n, --namespace <NAME>', 'the namespace of manifests that name none (default: default)', passing(isDnsSubdomain, 'my-app'))
    .option('--kubernetes-version <V>', 'the release whose rules apply (default: the inventory\'s, else the newest)', passing(parseVersion, '1.34 or 1.31.2'))
    .option('--custom-kinds <FILE>', 'where your own custom resources keep their pods (repeatable)', repeated(String))
    .optionsGroup('Output:')
    .addOption(new Option('-f, --format <FORMAT>', 'the form of the report').choices(formats).default('text'))
    .option('-o, --output <FILE>', 'write the report to a file, whole or not at all')
    .hook('preAction', protectInputs);
}

function protectInputs(command: Command): void {
  const { inventory, customKinds = [], baseline = [], output = [], writeBaseline = [] } = command.opts();
  const inputs = new Set([command.args, inventory, customKinds, baseline].flat().map((path) => resolve(path)));
  const file = [output, writeBaseline].flat().find((path) => path !== STANDARD_INPUT && inputs.has(resolve(path)));
  if (file !== undefined) {
    throw new InputError('is an input of this run, and would be overwritten; write to another file', { file });
  }
}
