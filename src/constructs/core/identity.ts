import { AppView, PlacementFault, Workload } from './placer';
import { formatRequirements, requirementsOf } from '../../kubernetes/selectors';
import { LabelSelector } from '../../kubernetes/types';

const MOST_NAMES_SHOWN = 3;

/** The selector that rules use for a workload's pods. */
export function identityOf({ pods }: Workload): LabelSelector {
  if (!pods.identity || requirementsOf(pods.identity).length === 0) {
    throw new PlacementFault(`the pods of ${pods.id} have no labels to select them by. Give them a label of their own, such as app: ${pods.owner.name}.`);
  }
  return pods.identity;
}

export function listIds(workloads: readonly Workload[]): string {
  const shown = workloads.slice(0, MOST_NAMES_SHOWN).map(({ pods }) => pods.id).join(', ');
  return workloads.length > MOST_NAMES_SHOWN ? `${shown} and ${workloads.length - MOST_NAMES_SHOWN} more` : shown;
}

/** The fault, if the selector of one of the `meant` workloads also catches a workload that is not meant. */
export function overreachOf(workload: Workload, selector: LabelSelector, app: AppView, isMeant: (other: Workload) => boolean): string[] {
  const { id, namespace } = workload.pods;
  // The same id again is the same workload, in a chart for another cluster.
  const caught = app.workloadsSelected(selector, namespace, workload.object).filter((other) => other.pods.id !== id && !isMeant(other));
  return caught.length === 0 ? [] : [
    `the selector of ${id} (${formatRequirements(requirementsOf(selector))}) also matches the pods of ${listIds(caught)}, `
    + `which the rule would then count too. Give the pods of ${id} a label of their own, and add it to the workload's selector.`,
  ];
}
