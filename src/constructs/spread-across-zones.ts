import { Construct } from 'constructs';
import { Workload } from './core/placer';
import { PodRule } from './core/pod-rule';
import { Spread, SpreadProps } from './spread';
import { ZONE_LABEL } from '../kubernetes/labels';

/** Properties of `SpreadAcrossZones`. */
export interface SpreadAcrossZonesProps extends SpreadProps {
  /**
   * The node label whose values are the domains to spread across, such as a rack's.
   *
   * @default 'topology.kubernetes.io/zone'
   */
  readonly topologyKey?: string;
  /**
   * How many more replicas the fullest domain may have than the emptiest.
   *
   * @default 1
   */
  readonly maxSkew?: number;
  /**
   * With fewer domains than this, none gets more than `maxSkew` replicas, so that an autoscaler opens another. For a hard rule only.
   *
   * @default - any number of domains will do
   */
  readonly minDomains?: number;
}

/** Spreads the replicas of each workload evenly across zones, or across the values of any node label. */
export class SpreadAcrossZones extends Spread {
  private readonly topologyKey: string;
  private readonly numbers: { maxSkew: number; minDomains?: number; soft: boolean };

  public constructor(scope: Construct, id: string, props: SpreadAcrossZonesProps) {
    super(scope, id, props);
    const soft = this._arguments.weight({ soft: props.soft }) !== undefined;
    if (soft && props.minDomains !== undefined) {
      this._arguments.reject('Kubernetes takes minDomains only for a hard spread; remove minDomains, or remove soft');
    }
    this.topologyKey = this._arguments.labelKey('topologyKey', props.topologyKey ?? ZONE_LABEL);
    this.numbers = {
      maxSkew: this._arguments.wholeNumber('maxSkew', props.maxSkew ?? 1, 1),
      minDomains: props.minDomains === undefined ? undefined : this._arguments.wholeNumber('minDomains', props.minDomains, 1),
      soft,
    };
    this.addWorkloads(props.workloads);
  }

  /** @internal */
  public _ruleFor(workload: Workload): PodRule {
    return this._evenly(workload, this.topologyKey, this.numbers);
  }
}
