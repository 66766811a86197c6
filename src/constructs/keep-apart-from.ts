import { Construct } from 'constructs';
import { AppView, PlacementFault, Workload } from './core/placer';
import { PodRule } from './core/pod-rule';
import { aimAt, matchesAim } from './merge/pod-terms';
import { Relation, RelationProps } from './relation';

/** Properties of `KeepApartFrom`. */
export interface KeepApartFromProps extends RelationProps {}

/** Keeps workloads off the nodes, or out of the zones or other domains, that hold a pod of the target. The target may be a scope. */
export class KeepApartFrom extends Relation {
  public constructor(scope: Construct, id: string, props: KeepApartFromProps) {
    super(scope, id, props);
  }

  /** @internal */
  public _ruleFor(workload: Workload, app: AppView): PodRule {
    const targets = this._targets(app);
    if (targets.includes(workload)) {
      if (targets.length === 1 && this._names(workload)) {
        throw new PlacementFault('it is its own target. To keep its replicas apart, use SpreadAcrossNodes or SpreadAcrossZones.');
      }
      // Named against a scope that holds it, it avoids the others; under a scope that holds the target, it is the one avoided.
      return this._names(workload) ? { podAntiAffinity: this._termsFor(workload, app).filter((_, index) => targets[index] !== workload) } : {};
    }
    const terms = this._termsFor(workload, app);
    if (targets.length === 0 && matchesAim(terms[0].term, workload.pods.namespace, aimAt(workload.pods))) {
      throw new PlacementFault('the selector matches its own pods too, which would keep its replicas apart and could stall its rollouts. '
        + 'Narrow the selector, and use SpreadAcrossNodes if you want that as well.');
    }
    return { podAntiAffinity: terms };
  }
}
