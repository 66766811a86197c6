import { Construct } from 'constructs';
import { PodRule, nodeRule } from './core/pod-rule';
import { NodeLabelProps } from './labels';
import { Placement, PlacementProps } from './placement';

/** Properties of `RequireNodes`. */
export interface RequireNodesProps extends PlacementProps, NodeLabelProps {}

/** Runs workloads only on nodes that have all the labels and pass all the expressions. */
export class RequireNodes extends Placement {
  private readonly rule: PodRule;

  public constructor(scope: Construct, id: string, props: RequireNodesProps) {
    super(scope, id);
    this.rule = nodeRule(this._arguments.nodeRequirements(props));
    this.addWorkloads(props.workloads);
  }

  /** @internal */
  public _ruleFor(): PodRule {
    return this.rule;
  }
}
