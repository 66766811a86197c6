import { ValidationContext, violationOf } from './context';
import { validateProperties } from './properties';
import { checkManifests } from '../../analysis/check';
import { CheckOptions } from '../../analysis/options';
import { InputError, readTextFile } from '../../input';
import { formatReport } from '../../report';
import { printableLines } from '../../report/printable';
import { readBaseline } from '../baseline';
import { readCheckInput } from '../check-input';
import { terminalOptions } from '../terminal';

/** The `properties` of the plugin in `cdk8s.yaml`. Paths start at the folder of that file. */
export interface PlacementValidationProps extends CheckOptions {
  /** The files or folders that describe the target cluster. */
  readonly inventory: string[];
  /**
   * The namespace of manifests that name none.
   *
   * @default "default"
   */
  readonly namespace?: string;
  /**
   * Files that say where your own custom resources keep their pods.
   *
   * @default - none
   */
  readonly customKinds?: string[];
  /**
   * A file from `cdk8s-placement check --write-baseline`, whose findings pass.
   *
   * @default - none
   */
  readonly baseline?: string;
}

/** A cdk8s-cli validation plugin: name it in `cdk8s.yaml` to check an app in any language, with no change to its code. */
export class PlacementValidation {
  public constructor(private readonly props: PlacementValidationProps) {}

  /**
   * Checks the synthesized manifests. cdk8s-cli calls this.
   *
   * @param context cdk8s-cli's `ValidationContext`
   */
  public validate(context: any): void {
    const { logger, report }: ValidationContext = context;
    try {
      this.check(context);
    } catch (error) {
      if (!(error instanceof InputError)) {
        throw error;
      }
      // cdk8s-cli would print a stack trace.
      logger.log(`error: ${printableLines(error.message)}`);
      report.addViolation({ ruleName: 'bad-input', recommendation: printableLines(error.message), fix: 'Correct the input.', violatingResources: [] });
      report.submit('failure');
    }
  }

  private check({ manifests, logger, report }: ValidationContext): void {
    validateProperties(this.props);
    const { kubernetesVersion, failOn, whatIfs, accept = [], baseline } = this.props;
    const options = { kubernetesVersion, failOn, whatIfs, accept: [...accept, ...(baseline === undefined ? [] : readBaseline(baseline))] };
    // A chart with no objects leaves an empty file.
    const files = manifests.filter((file) => readTextFile(file).trim() !== '');
    const result = checkManifests({ ...readCheckInput(files, this.props), options });
    logger.log(`\n${formatReport(result, 'text', terminalOptions())}`);
    result.report.findings.forEach((finding) => report.addViolation(violationOf(finding)));
    report.submit(result.report.passed ? 'success' : 'failure', { Verdict: result.report.verdict });
  }
}
