import { Construct } from 'constructs';
import { AppView, Workload } from './core/placer';
import { PodRule } from './core/pod-rule';
import { rolloutRoomFor } from './core/rollout-room';
import { Spread, SpreadProps } from './spread';
import { HOSTNAME_LABEL } from '../kubernetes/labels';

/** Properties of `SpreadAcrossNodes`. */
export interface SpreadAcrossNodesProps extends SpreadProps {
  /**
   * Allow several replicas a node, as long as the fullest node has at most so many more than the emptiest.
   *
   * @default - at most one replica a node
   */
  readonly maxSkew?: number;
  /**
   * How much a soft rule counts against other preferences, from 1 to 100. It needs `soft: true`, and no `maxSkew`.
   *
   * @default 100
   */
  readonly weight?: number;
}

/**
 * Runs at most one replica of each workload on a node or, with `maxSkew`, spreads them evenly.
 *
 * A Deployment with the stock strategy gets one that can roll out with a replica on every node.
 */
export class SpreadAcrossNodes extends Spread {
  private readonly maxSkew?: number;
  private readonly weight?: number;

  public constructor(scope: Construct, id: string, props: SpreadAcrossNodesProps) {
    super(scope, id, props);
    if (props.maxSkew !== undefined && props.weight !== undefined) {
      this._arguments.reject('an even spread has no weight; remove weight, or remove maxSkew');
    }
    this.maxSkew = props.maxSkew === undefined ? undefined : this._arguments.wholeNumber('maxSkew', props.maxSkew, 1);
    this.weight = this._arguments.weight(props);
    this.addWorkloads(props.workloads);
  }

  /** @internal */
  public _ruleFor(workload: Workload, app: AppView): PodRule {
    const { maxSkew, weight } = this;
    const soft = weight !== undefined;
    if (maxSkew !== undefined) {
      return this._evenly(workload, HOSTNAME_LABEL, { maxSkew, soft });
    }
    return {
      podAntiAffinity: [{ term: { topologyKey: HOSTNAME_LABEL, labelSelector: this._selectorOf(workload) }, weight }],
      rollingUpdate: soft ? undefined : rolloutRoomFor(workload, app),
    };
  }
}
