import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { AppView, Workload } from './placer';
import { addTo } from './registry';
import { namespaceOf, valueAt } from '../../kubernetes/objects';
import { IntOrPercent, LabelSelector } from '../../kubernetes/types';

export type BudgetLimit = { readonly maxUnavailable: IntOrPercent } | { readonly minAvailable: IntOrPercent };

const BUDGET_KIND = 'PodDisruptionBudget';
const budgetsByApp = new WeakMap<AppView, Map<Workload, ApiObject[]>>();

function budgetsOver(workload: Workload, app: AppView): ApiObject[] {
  if (!budgetsByApp.has(app)) {
    const budgets = new Map<Workload, ApiObject[]>();
    for (const { object, json } of app.objectsOfKind(BUDGET_KIND)) {
      const selector = valueAt<LabelSelector>(json, ['spec', 'selector']);
      (selector ? app.workloadsSelected(selector, namespaceOf(json), object) : []).forEach((covered) => addTo(budgets, covered, object));
    }
    budgetsByApp.set(app, budgets);
  }
  return budgetsByApp.get(app)!.get(workload) ?? [];
}

/** A budget counts against the replicas that a controller keeps up, which Jobs and bare pods do not have. */
export function takesBudget({ pods }: Workload): boolean {
  return pods.identity !== undefined && !pods.hasOwnBudget && ['Deployment', 'ReplicaSet', 'StatefulSet'].includes(pods.controller);
}

/** The disruption budgets of one construct. Its workloads are known only at synth, so they are made anew each time. */
export class Budgets {
  private readonly made = new Map<Workload, ApiObject>();

  public constructor(private readonly owner: IConstruct, private readonly limit: BudgetLimit) {}

  public renew(workloads: readonly Workload[]): void {
    this.made.forEach((budget) => budget.chart.node.tryRemoveChild(budget.node.id));
    this.made.clear();
    for (const workload of workloads.filter(takesBudget)) {
      const { object, json, pods } = workload;
      // Beside the workload, which may be in another chart than the construct.
      this.made.set(workload, new ApiObject(object.chart, `${this.owner.node.id}-budget-${this.owner.node.addr.slice(-8)}-${this.made.size}`, {
        apiVersion: 'policy/v1',
        kind: BUDGET_KIND,
        metadata: { name: `${pods.owner.name}-${pods.owner.kind.toLowerCase()}`, namespace: json.metadata?.namespace },
        spec: { ...this.limit, selector: pods.identity },
      }));
    }
  }

  public faultsIn(workload: Workload, app: AppView): string[] {
    const own = this.made.get(workload);
    // A budget of the same name in another chart is this one again, for another cluster.
    const other = own && budgetsOver(workload, app).find((budget) => budget !== own && (budget.name !== own.name || budget.chart === own.chart));
    return !other ? [] : [
      `the disruption budget "${other.node.path}" already covers its pods, and a pod under two budgets can never be evicted. `
      + 'Ask for a budget in one place only.',
    ];
  }
}
