import { distinct, groupBy } from '../../kubernetes/collections';
import { NodeMask, overlaps } from '../../scheduler/node-index';
import { openNodes } from '../../scheduler/plugins';
import { Workload } from '../../workloads/workload';
import { scenariosOf, searchDeployment, workloadIdsOf } from '../assessment';
import { Problem } from '../explain/problems';
import { poolFindings } from '../lints/pools';
import { Model } from '../model/build-model';
import { Verdict } from '../report';
import { Scenario } from '../what-ifs/scenario';
import { ScenarioSearch } from '../what-ifs/scenario-search';

export interface RecheckResult {
  readonly holds: boolean;
  /** If all that is wrong is that some rollouts now deadlock, whose. */
  readonly deadlocked: readonly Workload[];
}

/** Whether a problem is gone from a fixed model, with no new error. Failures that other findings report are no news. */
export function recheck(fixed: Model, original: Model, problem: Problem, problems: readonly Problem[]): RecheckResult {
  if (poolFindings(fixed).length > poolFindings(original).length) {
    return { holds: false, deadlocked: [] };
  }
  const others = problems.filter((other) => other !== problem);
  const undeployed = others.filter(({ scenario }) => !scenario);
  const excused = new Set(undeployed.flatMap((other) => exposedTo(original, other, problem)));
  const deployment = searchDeployment(fixed, excused, true);
  const fits = deployment.verdict === Verdict.SCHEDULABLE;
  // While another finding stops the first deployment, a check plays no what-if.
  const isStopped = !deployment.sawEverythingFit && undeployed.some(({ acceptedBecause }) => acceptedBecause === undefined);
  if (!fits || isStopped) {
    return { holds: fits && !problem.scenario, deadlocked: [] };
  }

  const accepted = new Set(undeployed.filter(({ acceptedBecause }) => acceptedBecause !== undefined).flatMap(workloadIdsOf));
  const known = new Set(others.flatMap((other) => exposedTo(original, other, problem).map((id) => `${other.scenario?.label} ${id}`)));
  const isExcused = ({ label }: Scenario, id: string): boolean => accepted.has(id) || known.has(`${label} ${id}`);
  const { outcomes } = new ScenarioSearch(fixed, deployment, scenariosOf(fixed), { isExcused, stopAtFailure: true });
  const failed = outcomes.filter(({ witnesses }) => witnesses.length > 0);
  const troubles = failed.flatMap(({ witnesses }) => witnesses).flatMap((witness) => witness.troubles);
  const onlyRollouts = problem.rule !== 'rollout-deadlock' && failed.every(({ scenario }) => scenario.kind === 'rollout');
  return { holds: failed.length === 0, deadlocked: onlyRollouts ? distinct(troubles.map(({ pod }) => pod.workload)) : [] };
}

/** The workloads of another finding. In a shortage elsewhere, it is chance which of those that compete there are stranded. */
function exposedTo({ workloads, simulation: { cluster } }: Model, other: Problem, problem: Problem): string[] {
  if (other.failures[0].cause.rule !== 'insufficient-resources' || other.acceptedBecause !== undefined) {
    return workloadIdsOf(other);
  }
  const nodesOf = ({ failures }: Problem): NodeMask[] => distinct(failures.map(({ trouble }) => openNodes(trouble.pod.type, cluster)));
  const [theirs, ours] = [nodesOf(other), nodesOf(problem)];
  const competitors = [...groupBy(workloads, ({ type }) => openNodes(type, cluster))]
    .filter(([mask]) => theirs.some((each) => overlaps(mask, each)) && !ours.some((each) => overlaps(mask, each)))
    .flatMap(([, alike]) => alike);
  return [...workloadIdsOf(other), ...competitors.map(({ id }) => id)];
}
