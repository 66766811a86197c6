import { Command, Option } from 'commander';
import { CheckInput, CheckResult, checkManifests } from '../../analysis/check';
import { Acceptance, CheckOptions, FailOn, NodeLoss, TaintAddition, WhatIfs } from '../../analysis/options';
import { REPORT_FORMATS, ReportFormat, formatReport, writeOutput } from '../../report';
import { readBaseline, recordBaseline } from '../baseline';
import { readCheckInput } from '../check-input';
import { CommonFlags, manifestCommand, partsOf, repeated } from '../flags';
import { withProgress } from '../progress';
import { terminalOptions } from '../terminal';

interface CheckFlags extends CommonFlags<ReportFormat>, Omit<WhatIfs, 'scale'> {
  readonly scale?: [string, number][];
  readonly failOn: FailOn;
  readonly accept?: Acceptance[];
  readonly baseline?: string;
  readonly writeBaseline?: string;
  readonly verbose?: boolean;
}

const EXAMPLES = `
Examples:
  cdk8s-placement check dist/ -i cluster.yaml
  helm template shop ./chart | cdk8s-placement check - -i cluster.yaml -n shop
  cdk8s-placement check dist/ -i cluster.yaml --lose-any-zone --drain-each-node
  cdk8s-placement check dist/ -i cluster.yaml -f html -o placement.html`;

export function checkCommand(): Command {
  return manifestCommand('check', REPORT_FORMATS)
    .summary('say whether any pod would stay Pending, why, and what to change')
    .description('Say whether any pod would stay Pending, in any order of arrival, and if so why and what to change. No cluster is contacted.')
    .option('--verbose', 'leave nothing out of a long text report')
    .optionsGroup('What-ifs (those that take a value are repeatable):')
    .option('--no-rollouts', 'do not check that each workload can roll out an update')
    .option('--rollout-all-at-once', 'all workloads roll out together')
    .option('--drain <NODE>', 'this node is drained', repeated(String))
    .option('--drain-each-node', 'each node is drained in turn, as in an upgrade')
    .option('--lose <NODE[,NODE]...>', 'these nodes are lost together', repeated(parseLoss))
    .option('--lose-any-node', 'any one node is lost')
    .option('--lose-any-zone', 'any one zone is lost')
    .option('--taint <NODE=TAINT>', 'a taint, key[=value]:Effect, is added to a node', repeated(parseTaintAddition))
    .option('--scale <ID=N>', 'a workload, KIND/NAMESPACE/NAME, has N replicas', repeated(parseScale))
    .option('--peak', 'every HorizontalPodAutoscaler is at its maximum')
    .option('--node-monitor-grace-seconds <N>', 'until a lost node is tainted (default: by release)', (text) => Number(partsOf(text, /^(\d{1,9})$/, '50')[0]))
    .optionsGroup('What fails:')
    .addOption(new Option('--fail-on <LEVEL>', 'the mildest finding that fails').choices(Object.values(FailOn)).default(FailOn.ERROR))
    .option('--accept <RULE:ID=REASON>', 'let one finding on one workload pass (repeatable)', repeated(parseAcceptance))
    .option('--baseline <FILE>', 'fail only on findings that are not in this file')
    .addOption(new Option('--write-baseline <FILE>', 'accept the present findings, and record them here').conflicts('baseline'))
    .addHelpText('after', EXAMPLES)
    .action(runCheck);
}

function runCheck(paths: string[], flags: CheckFlags): void {
  const { format, output, writeBaseline, verbose, failOn } = flags;
  const options = optionsOf(flags);
  const result = withProgress([...paths, ...flags.inventory], (onProgress) => {
    const input = { ...readCheckInput(paths, flags, onProgress), options };
    return writeBaseline === undefined ? checkManifests(input) : checkIntoBaseline(input, writeBaseline);
  });
  const isToFile = output !== undefined && output !== '-';
  if (isToFile) {
    writeOutput(formatReport(result, format, { verbose, failOn }), output);
  }
  // Beside a report file, the log of a CI job still says what failed.
  writeOutput(formatReport(result, isToFile ? 'text' : format, { verbose, failOn, ...terminalOptions() }));
  process.exitCode = result.report.passed ? 0 : 1;
}

function checkIntoBaseline(input: CheckInput, file: string): CheckResult {
  const { text, result } = recordBaseline(input);
  writeOutput(text, file);
  return result;
}

function optionsOf(flags: CheckFlags): CheckOptions {
  const { rollouts, rolloutAllAtOnce, drain, drainEachNode, lose, loseAnyNode, loseAnyZone, taint, peak, nodeMonitorGraceSeconds } = flags;
  const scale = flags.scale && Object.fromEntries(flags.scale);
  return {
    kubernetesVersion: flags.kubernetesVersion,
    failOn: flags.failOn,
    whatIfs: { rollouts, rolloutAllAtOnce, drain, drainEachNode, lose, loseAnyNode, loseAnyZone, taint, scale, peak, nodeMonitorGraceSeconds },
    accept: [...flags.accept ?? [], ...(flags.baseline === undefined ? [] : readBaseline(flags.baseline))],
  };
}

function parseLoss(text: string): NodeLoss {
  return { nodes: partsOf(text, /^([^,]+(?:,[^,]+)*)$/, 'node-1,node-2')[0].split(',').map((name) => name.trim()) };
}

function parseTaintAddition(text: string): TaintAddition {
  const [node, taint] = partsOf(text, /^([^=]+)=(.+:.+)$/, 'node-1=maintenance=true:NoExecute');
  return { node, taint };
}

function parseScale(text: string): [string, number] {
  const [workload, replicas] = partsOf(text, /^([^/]+\/[^/]+\/.+)=(\d+)$/, 'Deployment/default/web=10');
  return [workload, Number(replicas)];
}

function parseAcceptance(text: string): Acceptance {
  const [rule, workload, reason] = partsOf(text, /^([\w-]+):([^=]+)=(.*\S.*)$/, '"too-few-nodes:Deployment/default/web=nodes are on order"');
  return { rule, workload, reason };
}
