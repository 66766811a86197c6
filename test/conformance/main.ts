import { Command } from 'commander';
import { compareFolders } from './commands/comparing';
import { proveFixes, proveHeadroom, proveOrders } from './commands/proving';
import { recordFolders, recordGenerated, storeGenerated } from './commands/recording';
import { Settings } from './commands/settings';
import { runSlice } from './commands/slice';
import { FAMILY_NAMES, caseNames } from './generator/generate';

const program = new Command('conformance')
  .description('Holds the checker to a real control plane. Its binaries come from KUBE_BIN, or else from PATH.')
  .option('--runs <count>', 'runs of each case', Number, 3)
  .option('--planes <count>', 'control planes side by side', Number, 2);

async function exitWith(passed: boolean | Promise<boolean>): Promise<void> {
  process.exitCode = await passed ? 0 : 1;
}

function onCases(name: string, description: string, run: (dirs: string[], settings: Settings) => boolean | Promise<boolean>): void {
  program.command(name).description(description).argument('<case...>', 'case folders').action((dirs) => exitWith(run(dirs, program.opts())));
}

program.command('slice', { isDefault: true }).description('a little of everything, for CI').action(() => exitWith(runSlice(program.opts())));
program.command('generate').description('generate cases into a folder and record them; resumable')
  .argument('<folder>')
  .option('--family <name...>', 'the families', FAMILY_NAMES)
  .option('--first <seed>', 'the first seed', Number, 1)
  .option('--count <seeds>', 'cases of each family', Number, 10)
  .action((folder, { family, first, count }) => exitWith(recordGenerated(folder, caseNames(family, first, count), program.opts())));
onCases('record', "write each case's expected.json", recordFolders);
onCases('compare', 'hold the checker to the recordings', (dirs) => compareFolders(dirs).passes);
onCases('store', "add generated cases' recordings to those that npm test replays", storeGenerated);
onCases('orders', 'replay the failing run of each order-dependent verdict', proveOrders);
onCases('fixes', 'apply each checked fix of each failing case', proveFixes);
onCases('headroom', 'scale a workload of each case past its headroom', proveHeadroom);

void program.parseAsync();
