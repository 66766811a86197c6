import { resolve } from 'node:path';
import { Command } from 'commander';
import { InputError } from '../../input/input-error';
import { readInventory } from '../../inventory';
import { condense } from '../../inventory/condense';
import { printable } from '../../report/printable';
import { writeOutput } from '../../report/write-output';
import { withProgress } from '../progress';

export function condenseCommand(): Command {
  return new Command('condense')
    .summary('turn a cluster dump into a short inventory, fit to commit')
    .description('Turn a cluster dump into the short form: alike nodes and pods folded together, with no addresses, ids, images or environment.')
    .argument('<DUMP...>', 'files or folders from `kubectl get` or `kubectl describe nodes`, or - for standard input')
    .option('-o, --output <FILE>', 'write to a file, not to standard output')
    .addHelpText('after', '\nExample:\n  cdk8s-placement condense cluster.yaml -o inventory.yaml')
    .action(runCondense);
}

function runCondense(paths: string[], { output }: { readonly output?: string }): void {
  if (output !== undefined && output !== '-' && paths.some((path) => resolve(path) === resolve(output))) {
    throw new InputError('is the dump itself, which would be lost; give --output another file', { file: output });
  }
  const { text, losses } = withProgress(paths, () => condense(readInventory(paths)));
  writeOutput(text, output);
  losses.forEach((loss) => process.stderr.write(`note: ${printable(loss)}\n`));
}
