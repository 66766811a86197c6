import { Construct } from 'constructs';
import { PodRule, nodeRule } from './core/pod-rule';
import { Placement, WeightedPlacementProps } from './placement';
import { NodeTaint } from '../inventory/props';
import { requirementsOf } from '../kubernetes/selectors';

/** Properties of `InfraPlacement`. */
export interface InfraPlacementProps extends WeightedPlacementProps {
  /**
   * The key of the label that marks infra nodes.
   *
   * @default 'node-role.kubernetes.io/infra'
   */
  readonly labelKey?: string;
  /**
   * That label's value.
   *
   * @default ''
   */
  readonly labelValue?: string;
  /**
   * The key of their taints, which are tolerated with any value, as `NoSchedule` and as `NoExecute`.
   *
   * @default - the label's key
   */
  readonly taintKey?: string;
}

/** Runs workloads on infra nodes: selects the nodes' label, and tolerates their taints. */
export class InfraPlacement extends Placement {
  /** The labels that infra nodes must have. */
  public readonly labels: { [key: string]: string };
  /** The taints that keep other pods off them. */
  public readonly taints: NodeTaint[];
  private readonly weight?: number;

  public constructor(scope: Construct, id: string, props: InfraPlacementProps) {
    super(scope, id);
    const labelKey = this._arguments.labelKey('labelKey', props.labelKey ?? 'node-role.kubernetes.io/infra');
    const key = this._arguments.labelKey('taintKey', props.taintKey ?? labelKey);
    this.labels = { [labelKey]: this._arguments.labelValue('labelValue', props.labelValue ?? '') };
    this.taints = ['NoSchedule', 'NoExecute'].map((effect) => ({ key, value: 'reserved', effect }));
    this.weight = this._arguments.weight(props);
    this.addWorkloads(props.workloads);
  }

  /** @internal */
  public _ruleFor(): PodRule {
    return {
      ...nodeRule(requirementsOf({ matchLabels: this.labels }), this.weight),
      // Clusters write these taints both with a value and without one.
      tolerations: this.taints.map(({ key, effect }) => ({ key, operator: 'Exists', effect })),
    };
  }
}
