import { ValidationContext, violationOf } from './context';
import { validateProperties } from './properties';
import { checkManifests } from '../../analysis/check';
import { CheckOptions } from '../../analysis/options';
import { InputError, readTextFile } from '../../input';
import { formatReport } from '../../report';
import { printableLines } from '../../report/printable';
import { readBaseline } from '../baseline';
import { InputFiles, readCheckInput } from '../check-input';
import { terminalOptions } from '../terminal';

interface Properties extends CheckOptions, Omit<InputFiles, 'namespace'> {
  readonly defaultNamespace?: string;
  readonly baseline?: string;
}

export function runValidation(properties: Properties, context: ValidationContext): void {
  try {
    check(properties, context);
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    // cdk8s-cli would print a stack trace.
    const message = printableLines(error.message);
    context.logger.log(`error: ${message}`);
    context.report.addViolation({ ruleName: 'bad-input', recommendation: message, fix: 'Correct the input.', violatingResources: [] });
    context.report.submit('failure');
  }
}

function check(properties: Properties, { manifests, logger, report }: ValidationContext): void {
  validateProperties(properties);
  const { kubernetesVersion, failOn, whatIfs, accept = [], baseline } = properties;
  const options = { kubernetesVersion, failOn, whatIfs, accept: [...accept, ...(baseline === undefined ? [] : readBaseline(baseline))] };
  // A chart with no objects leaves an empty file.
  const files = manifests.filter((file) => readTextFile(file).trim() !== '');
  const result = checkManifests({ ...readCheckInput(files, { ...properties, namespace: properties.defaultNamespace }), options });
  logger.log(`\n${formatReport(result, 'text', terminalOptions())}`);
  result.report.findings.forEach((finding) => report.addViolation(violationOf(finding)));
  report.submit(result.report.passed ? 'success' : 'failure', { Verdict: result.report.verdict });
}
