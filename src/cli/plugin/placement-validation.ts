import { CheckOptions } from '../../analysis/options';

/** The `properties` of the plugin in `cdk8s.yaml`. Paths start at the folder of that file. */
export interface PlacementValidationProps extends CheckOptions {
  /** The files or folders that describe the target cluster. */
  readonly inventory: string[];
  /**
   * The namespace of manifests that name none.
   *
   * @default "default"
   */
  readonly defaultNamespace?: string;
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
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- every app loads this class, and must not wait for the engine
    (require('./run') as typeof import('./run')).runValidation(this.props, context);
  }
}
