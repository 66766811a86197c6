import { Construct } from 'constructs';
import { PodRule } from './core/pod-rule';
import { Placement, PlacementProps } from './placement';
import { TAINT_EFFECTS } from '../kubernetes/taints';
import { Toleration } from '../kubernetes/types';

/** What a taint does to pods that do not tolerate it. */
export enum TaintEffect {
  /** They are not scheduled on the node. */
  NO_SCHEDULE = 'NoSchedule',
  /** They are scheduled there only if nothing else suits. */
  PREFER_NO_SCHEDULE = 'PreferNoSchedule',
  /** They are not scheduled there, and running ones are evicted. */
  NO_EXECUTE = 'NoExecute',
}

/** Properties of `TolerateTaint`. */
export interface TolerateTaintProps extends PlacementProps {
  /** The taint's key. */
  readonly key: string;
  /**
   * The taint's value.
   *
   * @default - any value
   */
  readonly value?: string;
  /**
   * The taint's effect.
   *
   * @default - all three
   */
  readonly effect?: TaintEffect;
  /**
   * How long a running pod stays once its node has the taint. It needs `TaintEffect.NO_EXECUTE`.
   *
   * @default - for ever
   */
  readonly tolerationSeconds?: number;
}

/** Lets workloads run on nodes with a taint. It does not send them there: `RequireNodes` or `DedicatedNodePool` does. */
export class TolerateTaint extends Placement {
  private readonly toleration: Toleration;

  public constructor(scope: Construct, id: string, props: TolerateTaintProps) {
    super(scope, id);
    const { key, value, effect, tolerationSeconds } = props;
    if (effect !== undefined && !TAINT_EFFECTS.includes(effect)) {
      this._arguments.reject(`effect is "${effect}"; it can be ${TAINT_EFFECTS.join(', ')}`);
    }
    if (tolerationSeconds !== undefined && effect !== TaintEffect.NO_EXECUTE) {
      this._arguments.reject('only a NoExecute taint evicts; add effect: TaintEffect.NO_EXECUTE, or remove tolerationSeconds');
    }
    this.toleration = {
      key: this._arguments.labelKey('key', key),
      ...(value === undefined ? { operator: 'Exists' } : { operator: 'Equal', value: this._arguments.labelValue('value', value) }),
      effect,
      tolerationSeconds: tolerationSeconds === undefined ? undefined : this._arguments.wholeNumber('tolerationSeconds', tolerationSeconds, 0),
    };
    this.addWorkloads(props.workloads);
  }

  /** @internal */
  public _ruleFor(): PodRule {
    return { tolerations: [this.toleration] };
  }
}
