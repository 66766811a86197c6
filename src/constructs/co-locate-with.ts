import { Construct } from 'constructs';
import { listIds } from './core/identity';
import { AppView, PlacementFault, Workload } from './core/placer';
import { PodRule, PodTerm } from './core/pod-rule';
import { REQUIRED } from './merge/draft';
import { aimAt, liesWithin, matchesAim } from './merge/pod-terms';
import { Relation, RelationProps } from './relation';

/** Properties of `CoLocateWith`. */
export interface CoLocateWithProps extends RelationProps {}

/** Runs workloads on the same node as a pod of the target, or in the same zone or other domain. */
export class CoLocateWith extends Relation {
  public constructor(scope: Construct, id: string, props: CoLocateWithProps) {
    super(scope, id, props);
  }

  /** @internal */
  public _ruleFor(workload: Workload, app: AppView): PodRule {
    const targets = this._targets(app);
    if (targets.length > 1) {
      throw new PlacementFault(`the target holds ${targets.length} workloads (${listIds(targets)}), and a pod can be made to join only one. `
        + 'Pass that one as target, or select its pods with selector.');
    }
    // A scope may hold the target too; only a target that is named itself gathers its own replicas.
    if (targets[0] === workload && !this._names(workload)) {
      return {};
    }
    const [term] = this._termsFor(workload, app);
    if (targets.length === 0 && matchesAim(term.term, workload.pods.namespace, aimAt(workload.pods))) {
      throw new PlacementFault('the selector matches its own pods, which would then join each other and not the pods that you mean. '
        + 'Add a label to the selector that only those pods have.');
    }
    return { podAffinity: [term] };
  }

  /** @internal */
  protected _faultsIn(workload: Workload, app: AppView): string[] {
    const [target] = this._targets(app);
    const [term] = this._termsFor(workload, app);
    const isBoundToOther = target && target !== workload && term.weight === undefined;
    return [...super._faultsIn(workload, app), ...(isBoundToOther ? refusalsBy(target, workload, term, app) : [])];
  }
}

/** The target's own hard rules that make it impossible to join. */
function refusalsBy(target: Workload, workload: Workload, { term }: PodTerm, app: AppView): string[] {
  const { id, namespace, template } = app.placedPods(target);
  const aim = aimAt(workload.pods);
  const { podAffinity, podAntiAffinity } = template.spec?.affinity ?? {};
  if (podAntiAffinity?.[REQUIRED]?.some((avoid) => liesWithin(term.topologyKey, avoid.topologyKey) && matchesAim(avoid, namespace, aim))) {
    return [`it must join ${id}, which contradicts the rule of ${id} to keep away from it. Remove one of the rules, or make one soft.`];
  }
  if (podAffinity?.[REQUIRED]?.some((join) => matchesAim(join, namespace, aim) && !matchesAim(join, namespace, aimAt(target.pods)))) {
    return [`it must join ${id}, and ${id} must join it, so neither can be scheduled first. Remove one of the rules, or make one soft.`];
  }
  return [];
}
