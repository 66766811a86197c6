import { Construct } from 'constructs';
import { SET_OPERATORS } from './core/arguments';
import { PodRule, nodeRule } from './core/pod-rule';
import { NodeLabelProps } from './labels';
import { Placement, WeightedPlacementProps } from './placement';

const OPPOSITES: Readonly<Record<string, string>> = { In: 'NotIn', NotIn: 'In', Exists: 'DoesNotExist', DoesNotExist: 'Exists' };

/** Properties of `AvoidNodes`. */
export interface AvoidNodesProps extends WeightedPlacementProps, NodeLabelProps {}

/** Keeps workloads off every node that has any of the labels, or passes any of the expressions. */
export class AvoidNodes extends Placement {
  private readonly rule: PodRule;

  public constructor(scope: Construct, id: string, props: AvoidNodesProps) {
    super(scope, id);
    const avoided = this._arguments.nodeRequirements(props, SET_OPERATORS);
    this.rule = nodeRule(avoided.map((test) => ({ ...test, operator: OPPOSITES[test.operator] })), this._arguments.weight(props));
    this.addWorkloads(props.workloads);
  }

  /** @internal */
  public _ruleFor(): PodRule {
    return this.rule;
  }
}
