import { Construct } from 'constructs';
import { PodRule, nodeRule } from './core/pod-rule';
import { NodeLabelProps } from './labels';
import { Placement, PlacementProps } from './placement';

/** Properties of `PreferNodes`. */
export interface PreferNodesProps extends PlacementProps, NodeLabelProps {
  /**
   * How much this counts against other preferences, from 1 to 100.
   *
   * @default 100
   */
  readonly weight?: number;
}

/** Favours nodes that have all the labels and pass all the expressions, and takes others when they are full. */
export class PreferNodes extends Placement {
  private readonly rule: PodRule;

  public constructor(scope: Construct, id: string, props: PreferNodesProps) {
    super(scope, id);
    this.rule = nodeRule(this._arguments.nodeRequirements(props), this._arguments.weight({ soft: true, weight: props.weight }));
    this.addWorkloads(props.workloads);
  }

  /** @internal */
  public _ruleFor(): PodRule {
    return this.rule;
  }
}
