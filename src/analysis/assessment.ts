import { Acceptances } from './acceptances';
import { Problem, groupedByCause, problemsIn } from './explain/problems';
import { Model } from './model/build-model';
import { Verdict } from './report';
import { DeploymentSearch } from './search/deployment-search';
import { restore } from './search/runs';
import { namedNodesOf, nodeScenarios } from './what-ifs/node-scenarios';
import { Scenario } from './what-ifs/scenario';
import { ScenarioOutcome } from './what-ifs/scenario-outcome';
import { ScenarioSearch } from './what-ifs/scenario-search';
import { workloadScenarios } from './what-ifs/workload-scenarios';

export interface Assessment {
  /** With every workload counted. */
  readonly deployment: DeploymentSearch;
  readonly scenarios: readonly Scenario[];
  /** Empty if the first deployment has no good end to begin from. */
  readonly outcomes: readonly ScenarioOutcome[];
  readonly playedAll: boolean;
  readonly problems: readonly Problem[];
}

export function scenariosOf(model: Model): Scenario[] {
  const whatIfs = model.input.options?.whatIfs ?? {};
  restore(model);
  return [...workloadScenarios(model, whatIfs), ...nodeScenarios(model, whatIfs)];
}

export function searchDeployment(model: Model, excused: ReadonlySet<string>, stopAtFailure: boolean): DeploymentSearch {
  return new DeploymentSearch(model, { excused, stopAtFailure, namedNodes: namedNodesOf(model.input.options?.whatIfs ?? {}) });
}

export function workloadIdsOf({ failures, dependents }: Problem): string[] {
  return [...failures.map(({ workload }) => workload), ...dependents].map(({ id }) => id);
}

/** Searches the first deployment and the what-ifs, and sorts what fails by cause. */
export function assess(model: Model, acceptances: Acceptances): Assessment {
  const scenarios = scenariosOf(model);
  const problems: Problem[] = [];
  const excused = new Set<string>();
  const deployment = searchDeployment(model, new Set(), false);
  let search = deployment;
  // An accepted failure must not hide another, so the search is made again without counting it.
  while (search.verdict !== Verdict.SCHEDULABLE) {
    const found = problemsIn(model, { verdict: search.verdict, run: search.worst }, acceptances);
    found.forEach((problem) => problems.push(problem));
    if (found.some(({ acceptedBecause }) => acceptedBecause === undefined)) {
      break;
    }
    found.flatMap(workloadIdsOf).forEach((id) => excused.add(id));
    search = searchDeployment(model, new Set(excused), false);
  }
  const goal = { isExcused: (_: Scenario, id: string) => excused.has(id), stopAtFailure: false };
  const playedAll = search.verdict !== Verdict.UNSCHEDULABLE;
  const outcomes = playedAll ? new ScenarioSearch(model, search, scenarios, goal).outcomes : [];
  const inScenarios = outcomes.flatMap(({ scenario, verdict, witnesses }) => witnesses.flatMap((witness) =>
    problemsIn(model, { verdict, scenario, when: witness.variant.when, run: witness }, acceptances)));
  return { deployment, scenarios, outcomes, playedAll, problems: groupedByCause([...problems, ...inScenarios]) };
}
