/** How an expression tests a label. */
export enum LabelOperator {
  /** The label has one of the values. */
  IN = 'In',
  /** The label is absent, or has none of the values. */
  NOT_IN = 'NotIn',
  /** The label is present. */
  EXISTS = 'Exists',
  /** The label is absent. */
  DOES_NOT_EXIST = 'DoesNotExist',
  /** The label is a whole number above the one value. For nodes only. */
  GT = 'Gt',
  /** The label is a whole number below the one value. For nodes only. */
  LT = 'Lt',
}

/** A test of one label. */
export interface LabelExpression {
  /** The label's key. */
  readonly key: string;
  /**
   * The test.
   *
   * @jsii suppress reserved-word
   */
  readonly operator: LabelOperator;
  /**
   * The values to test against.
   *
   * @default - none, as `EXISTS` and `DOES_NOT_EXIST` need
   */
  readonly values?: string[];
}

/** Selects pods by their labels. Give at least one label or expression. */
export interface PodSelector {
  /**
   * Labels that a pod must have.
   *
   * @default - none
   */
  readonly matchLabels?: { [key: string]: string };
  /**
   * Tests that a pod's labels must pass.
   *
   * @default - none
   */
  readonly matchExpressions?: LabelExpression[];
}

/** Selects nodes by their labels. Give at least one label or expression. */
export interface NodeLabelProps {
  /**
   * Labels of the nodes, such as `{ 'kubernetes.io/arch': 'arm64' }`.
   *
   * @default - none
   */
  readonly labels?: { [key: string]: string };
  /**
   * Tests of the nodes' labels, such as a GPU model out of several.
   *
   * @default - none
   */
  readonly expressions?: LabelExpression[];
}
