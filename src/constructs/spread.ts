import { Construct } from 'constructs';
import { BudgetLimit, Budgets, takesBudget } from './core/budgets';
import { identityOf, overreachOf } from './core/identity';
import { AppView, PlacementFault, Workload } from './core/placer';
import { PodRule } from './core/pod-rule';
import { Synthesis } from './core/synthesis';
import { Placement, SoftPlacementProps } from './placement';
import { LabelSelector } from '../kubernetes/types';

/** How many of a workload's pods a drain may take away at once. Give exactly one limit. */
export interface DisruptionBudget {
  /**
   * The most pods that may be down.
   *
   * @default - none
   */
  readonly maxUnavailable?: number;
  /**
   * The same, as a percentage of the replicas.
   *
   * @default - none
   */
  readonly maxUnavailablePercent?: number;
  /**
   * The fewest pods that must stay up.
   *
   * @default - none
   */
  readonly minAvailable?: number;
  /**
   * The same, as a percentage of the replicas.
   *
   * @default - none
   */
  readonly minAvailablePercent?: number;
}

/** What both ways of spreading take. */
export interface SpreadProps extends SoftPlacementProps {
  /**
   * Add a PodDisruptionBudget for each workload. Jobs and bare pods in a scope get none, nor do operators that make their own.
   *
   * @default - no budget
   */
  readonly disruptionBudget?: DisruptionBudget;
}

/** A rule that keeps the replicas of each workload apart from each other. */
export abstract class Spread extends Placement {
  private readonly budgets?: Budgets;

  protected constructor(scope: Construct, id: string, props: SpreadProps) {
    super(scope, id);
    if (props.disruptionBudget) {
      const budgets = this.budgets = new Budgets(this, this.limitOf(props.disruptionBudget));
      Synthesis.of(this).addPreparation((rendering) => budgets.renew(this._workloads(rendering)));
    }
  }

  /** @internal */
  protected _selectorOf(workload: Workload): LabelSelector {
    if (workload.pods.controller === 'DaemonSet') {
      throw new PlacementFault('a DaemonSet already runs one pod on each node, and cannot be spread. Take it out of workloads.');
    }
    return identityOf(workload);
  }

  /** @internal */
  protected _evenly(workload: Workload, topologyKey: string, numbers: { maxSkew: number; minDomains?: number; soft: boolean }): PodRule {
    const { controller, revisionLabel } = workload.pods;
    return {
      spread: [{
        topologyKey,
        maxSkew: numbers.maxSkew,
        minDomains: numbers.minDomains,
        whenUnsatisfiable: numbers.soft ? 'ScheduleAnyway' : 'DoNotSchedule',
        labelSelector: this._selectorOf(workload),
        // By default a tainted or lost node counts as an empty domain, which holds all the others at maxSkew pods.
        nodeTaintsPolicy: 'Honor',
        // Old pods would count while a rollout surges, and leave the new ones lopsided once they are gone.
        matchLabelKeys: controller === 'Deployment' && revisionLabel ? [revisionLabel] : undefined,
      }],
    };
  }

  /** @internal */
  protected _faultsIn(workload: Workload, app: AppView): string[] {
    // Bare pods have no controller to group them, so those under the same rule are each other's replicas.
    const isReplica = (other: Workload): boolean => (
      [workload, other].every(({ pods }) => pods.controller === 'Pod') && app.placersOf(other.object).includes(this)
    );
    const faults = overreachOf(workload, identityOf(workload), app, isReplica);
    if (this.budgets && !takesBudget(workload) && this._names(workload)) {
      const reason = workload.pods.hasOwnBudget ? 'its operator makes a disruption budget already' : 'a disruption budget needs replicas to count';
      faults.push(`${reason}. Remove disruptionBudget.`);
    }
    return faults.length > 0 ? faults : this.budgets?.faultsIn(workload, app) ?? [];
  }

  private limitOf(budget: DisruptionBudget): BudgetLimit {
    const { maxUnavailable, maxUnavailablePercent, minAvailable, minAvailablePercent } = budget;
    const check = this._arguments;
    // An empty struct can stand for no default, since jsii passes it as undefined.
    if ([maxUnavailable, maxUnavailablePercent, minAvailable, minAvailablePercent].filter((limit) => limit !== undefined).length !== 1) {
      check.reject('disruptionBudget takes exactly one limit, such as { maxUnavailable: 1 }');
    }
    // A budget that allows no eviction at all would block every drain.
    if (minAvailablePercent !== undefined) {
      return { minAvailable: `${check.wholeNumber('disruptionBudget.minAvailablePercent', minAvailablePercent, 1, 99)}%` };
    }
    if (maxUnavailablePercent !== undefined) {
      return { maxUnavailable: `${check.wholeNumber('disruptionBudget.maxUnavailablePercent', maxUnavailablePercent, 1, 100)}%` };
    }
    return minAvailable !== undefined
      ? { minAvailable: check.wholeNumber('disruptionBudget.minAvailable', minAvailable, 1) }
      : { maxUnavailable: check.wholeNumber('disruptionBudget.maxUnavailable', maxUnavailable!, 1) };
  }
}
