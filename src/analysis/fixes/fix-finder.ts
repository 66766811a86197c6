import { withFix } from './apply-fix';
import { Candidate, joinFixes } from './candidate';
import { addingNodes } from './more-nodes';
import { pinning, tolerating } from './node-fixes';
import { mendingRules, softeningRules } from './rule-fixes';
import { easingBudget, easingRollout, loweringReplicas, loweringRequests, pleasingAdmission, raisingPriority } from './size-fixes';
import { cached, distinct, groupBy } from '../../kubernetes/collections';
import { NodeMask, overlaps } from '../../scheduler/node-index';
import { openNodes } from '../../scheduler/plugins';
import { findPodSources } from '../../workloads/kinds';
import { Workload } from '../../workloads/workload';
import { scenariosOf, searchDeployment, workloadIdsOf } from '../assessment';
import { Failure, Problem } from '../explain/problems';
import { counted } from '../explain/words';
import { poolFindings } from '../lints/pools';
import { Model, buildModel } from '../model/build-model';
import { Fix, Verdict } from '../report';
import { restore } from '../search/deployment-search';
import { Scenario } from '../what-ifs/scenario';
import { ScenarioSearch } from '../what-ifs/scenario-search';

const MOST_FIXES = 3;
/** Checking fixes may take this many steps, or else this many times what the check itself took. */
const LEAST_STEPS = 20_000_000;
const CHECKS = 2;
/** Past that, each failure of the first deployment still gets one attempt, up to this many steps. */
const MOST_STEPS = 200_000_000;
/** What it costs to read one object anew, in steps. */
const STEPS_PER_OBJECT = 1500;
/** A change to each of more workloads than this is no advice. */
const MOST_WORKLOADS = 1000;

/** What a second check found: nothing, rollouts that now deadlock, or something worse. */
type Result = { readonly holds: boolean; readonly deadlocked: readonly Workload[] };

function stepsOf({ simulation, input: { manifests, inventory } }: Model): number {
  return simulation.scheduler.steps + STEPS_PER_OBJECT * (manifests.length + inventory.nodes.length + inventory.objects.length);
}

/** Offers a fix only once a whole new check has passed with it. */
export class FixFinder {
  private spent = 0;
  private isHopeless = false;
  private readonly budget: number;
  private readonly costOfCheck: number;
  private readonly results = new Map<string, Result>();
  private readonly poolErrors: number;

  public constructor(
    private readonly model: Model,
    private readonly problems: readonly Problem[],
  ) {
    this.costOfCheck = stepsOf(model);
    this.budget = Math.max(LEAST_STEPS, CHECKS * this.costOfCheck);
    this.poolErrors = poolFindings(model).length;
  }

  /** `others` is how many more problems will ask, so that they get their share of the steps. Undefined if none was tried. */
  public fixesFor(problem: Problem, rivals: readonly Workload[], others: number): Fix[] | undefined {
    const left = this.budget - this.spent;
    const limit = this.spent + Math.max(this.costOfCheck, left / (others + 1));
    const mayBegin = problem.scenario ? left >= this.costOfCheck : this.spent < MOST_STEPS;
    // The pods of so large a failure would also take whatever room a fix for a smaller one makes.
    this.isHopeless ||= !problem.scenario && problem.failures.length > MOST_WORKLOADS;
    if (!mayBegin || this.isHopeless) {
      return undefined;
    }
    const canAfford = (checks: number): boolean => this.spent + checks * this.costOfCheck <= limit;
    const fixes = new Map<string, Fix>();
    this.results.clear();
    for (const candidate of this.candidatesFor(problem, rivals)) {
      if (fixes.size < MOST_FIXES && !fixes.has(candidate.id) && canAfford(1)) {
        const fix =
          this.mildest(candidate, canAfford, (attempt) => this.checked(attempt, problem, false)) ??
          this.mildest(candidate, canAfford, (attempt) => this.checked(attempt, problem, true));
        if (fix) {
          fixes.set(candidate.id, fix);
        }
      }
    }
    return [...fixes.values()];
  }

  private candidatesFor(problem: Problem, rivals: readonly Workload[]): Candidate[] {
    const { model } = this;
    const { simulation } = model;
    const { failures, scenario } = problem;
    restore(model);
    const original = [...simulation.cluster.nodes];
    const forEach = (propose: (failure: Failure) => Candidate[]): Candidate[] => {
      const proposals: Candidate[][] = [];
      for (const failure of failures.length > MOST_WORKLOADS ? [] : failures) {
        restore(model, ...failure.runs);
        if (proposals.push(propose(failure)) === 1 && proposals[0].length === 0) {
          break;
        }
      }
      return commonTo(proposals);
    };
    const first = [
      ...forEach(pleasingAdmission),
      ...forEach(easingBudget),
      ...forEach((failure) => mendingRules(simulation, failure)),
      ...forEach(({ workload }) => (scenario?.kind === 'rollout' ? easingRollout(workload) : [])),
      ...forEach((failure) => (failure.cause.rule === 'untolerated-taint' ? tolerating(simulation, failure) : [])),
    ];
    restore(model, ...failures[0].runs);
    return [
      ...first,
      ...pinning(simulation, failures[0], rivals),
      ...addingNodes(simulation, original, problem),
      ...forEach((failure) => (failure.cause.obstacles.length > 0 ? tolerating(simulation, failure) : [])),
      ...forEach(loweringRequests),
      ...forEach((failure) => softeningRules(simulation, failure)),
      ...forEach((failure) => (scenario ? [] : raisingPriority(simulation, failure))),
      ...forEach((failure) => (scenario?.kind === 'scale' ? [] : loweringReplicas(failure))),
    ];
  }

  /** Bisects the attempts, on the guess that a more drastic one works wherever a milder one does. */
  private mildest(
    { attempts, guess = 0 }: Candidate,
    canAfford: (checks: number) => boolean,
    checked: (attempt: Fix) => Fix | undefined,
  ): Fix | undefined {
    let best: Fix | undefined;
    let [low, high] = [0, attempts.length - 1];
    for (let index = Math.max(0, guess); low <= high && canAfford(best ? 3 : 1); index = best ? (low + high) >> 1 : high) {
      const fix = checked(attempts[index]);
      best = fix ?? best;
      [low, high] = fix ? [low, index - 1] : [index + 1, high];
    }
    return best;
  }

  /** A fix that fills the nodes exactly tends to deadlock the next rollout, so it may come with a change of strategy. */
  private checked(fix: Fix, problem: Problem, allowDowntime: boolean): Fix | undefined {
    const { holds, deadlocked } = cached(this.results, fix.description, () => this.check(fix, problem));
    const strategies = deadlocked
      .filter(({ replicas }) => allowDowntime || replicas > 1)
      .flatMap((workload) => easingRollout(workload).slice(0, 1))
      .map(({ attempts: [attempt] }) => attempt);
    if (holds || strategies.length === 0 || strategies.length < deadlocked.length) {
      return holds ? fix : undefined;
    }
    const more = strategies.length > 1 ? ` (and likewise ${counted(strategies.length - 1, 'other workload')})` : '';
    const both = joinFixes(`${fix.description}; so that updates finish, also ${strategies[0].description}${more}`, [
      fix,
      ...strategies,
    ]);
    return cached(this.results, both.description, () => this.check(both, problem)).holds ? both : undefined;
  }

  private check(fix: Fix, problem: Problem): Result {
    this.model.input.onProgress?.(`checking a fix: ${fix.description}`);
    const input = withFix(this.model.input, fix);
    const model = buildModel(input, findPodSources(input.manifests, input.customKinds).sources);
    const result = poolFindings(model).length > this.poolErrors ? { holds: false, deadlocked: [] } : this.recheck(model, problem);
    this.spent += stepsOf(model);
    return result;
  }

  /** The workloads of another finding. In a shortage elsewhere, it is chance which of those that compete there are stranded. */
  private exposedTo(other: Problem, problem: Problem): string[] {
    const {
      workloads,
      simulation: { cluster },
    } = this.model;
    const nodesOf = ({ failures }: Problem): NodeMask[] =>
      distinct(failures.map(({ trouble }) => openNodes(trouble.pod.type, cluster)));
    const [theirs, ours] = [nodesOf(other), nodesOf(problem)];
    const isTheirs = (mask: NodeMask): boolean =>
      theirs.some((each) => overlaps(mask, each)) && !ours.some((each) => overlaps(mask, each));
    const isShortage = other.failures[0].cause.rule === 'insufficient-resources' && other.acceptedBecause === undefined;
    const competitors = [...groupBy(isShortage ? workloads : [], ({ type }) => openNodes(type, cluster))].filter(([mask]) =>
      isTheirs(mask),
    );
    return [...workloadIdsOf(other), ...competitors.flatMap(([, alike]) => alike.map(({ id }) => id))];
  }

  /** Failures that other findings report are no news. While one of those stops the first deployment, no what-if is played. */
  private recheck(model: Model, problem: Problem): Result {
    const others = this.problems.filter((other) => other !== problem);
    const unfinished = others.filter(({ scenario }) => !scenario);
    const excused = new Set(unfinished.flatMap((other) => this.exposedTo(other, problem)));
    const deployment = searchDeployment(model, excused, true);
    const stillStopped = !deployment.sawEverythingFit && unfinished.some(({ acceptedBecause }) => acceptedBecause === undefined);
    const fits = deployment.verdict === Verdict.SCHEDULABLE;
    if (!fits || (!problem.scenario && stillStopped)) {
      return { holds: fits, deadlocked: [] };
    }
    const known = new Set(others.flatMap((other) => this.exposedTo(other, problem).map((id) => `${other.scenario?.label} ${id}`)));
    const isExcused = ({ label }: Scenario, id: string): boolean => excused.has(id) || known.has(`${label} ${id}`);
    const failed = new ScenarioSearch(model, deployment, scenariosOf(model), { isExcused, stopAtFailure: true }).outcomes.filter(
      ({ witnesses }) => witnesses.length > 0,
    );
    const onlyRollouts = problem.rule !== 'rollout-deadlock' && failed.every(({ scenario }) => scenario.kind === 'rollout');
    const deadlocked = onlyRollouts
      ? distinct(failed.flatMap(({ witnesses }) => witnesses.flatMap(({ troubles }) => troubles.map(({ pod }) => pod.workload))))
      : [];
    return { holds: failed.length === 0, deadlocked };
  }
}

/** The kinds of fix that every failure has, each made to all of them at once. */
function commonTo(proposals: readonly Candidate[][]): Candidate[] {
  if (proposals.length <= 1) {
    return proposals[0] ?? [];
  }
  const byId = proposals.map((candidates) => groupBy(candidates, ({ id }) => id));
  return [...byId[0]]
    .filter(([id]) => byId.every((candidates) => candidates.has(id)))
    .flatMap(([id, variants]) =>
      variants.map((lead, variant) => {
        const attempts = lead.attempts.map((attempt, degree) => {
          const parts = byId
            .map((candidates) => candidates.get(id)!)
            .map((own) => (own[variant] ?? own[0]).attempts)
            .map((own) => own[Math.min(degree, own.length - 1)]);
          const isOne = parts.every(({ description }) => description === attempt.description);
          return joinFixes(
            isOne ? attempt.description : `${attempt.description}, and likewise for ${counted(parts.length - 1, 'other workload')}`,
            parts,
          );
        });
        return { id, attempts };
      }),
    );
}
