import { Command } from 'commander';
import { headroomOf } from '../../analysis/headroom';
import { formatHeadroom, writeOutput } from '../../report';
import { readCheckInput } from '../check-input';
import { CommonFlags, manifestCommand } from '../flags';
import { withProgress } from '../progress';
import { terminalOptions } from '../terminal';

interface HeadroomFlags extends CommonFlags<'text' | 'json'> {
  readonly workload: string;
}

export function headroomCommand(): Command {
  return manifestCommand('headroom', ['text', 'json'])
    .summary('count how many more replicas of a workload fit')
    .description('Count how many more replicas of a workload fit beside everything else in the manifests, and say what runs out first.')
    .optionsGroup('Input:')
    .requiredOption('-w, --workload <KIND/NAMESPACE/NAME>', 'the workload to grow')
    .addHelpText('after', '\nExample:\n  cdk8s-placement headroom dist/ -i cluster.yaml -w Deployment/shop/web')
    .action(runHeadroom);
}

function runHeadroom(paths: string[], flags: HeadroomFlags): void {
  const { workload, kubernetesVersion, format, output } = flags;
  const options = { kubernetesVersion };
  const headroom = withProgress([...paths, ...flags.inventory], (onProgress) => (
    headroomOf({ ...readCheckInput(paths, flags, onProgress), options }, workload)
  ));
  writeOutput(formatHeadroom(headroom, format, output === undefined ? terminalOptions() : {}), output);
}
