import { withFix } from './apply-fix';
import { Candidate, joinFixes } from './candidate';
import { easingRollout } from './day-two-fixes';
import { MOST_WORKLOADS, candidatesFor } from './proposals';
import { RecheckResult, recheck } from './recheck';
import { cached } from '../../kubernetes/collections';
import { findPodSources } from '../../workloads/kinds';
import { Workload } from '../../workloads/workload';
import { Problem } from '../explain/problems';
import { counted } from '../explain/words';
import { Model, buildModel } from '../model/build-model';
import { Fix } from '../report';

const MOST_FIXES = 3;
/** Checking fixes may take this many steps, or else this many times what the check itself took. */
const LEAST_STEPS = 20_000_000;
const CHECKS = 2;
/** Past that, each failure of the first deployment still gets one attempt, up to this many steps. */
const MOST_STEPS = 200_000_000;
/** What it costs to read one object anew, in steps. */
const STEPS_PER_OBJECT = 1500;

function stepsOf({ simulation, input: { manifests, inventory } }: Model): number {
  return simulation.scheduler.steps + STEPS_PER_OBJECT * (manifests.length + inventory.nodes.length + inventory.objects.length);
}

/** Offers a fix only once a whole new check has passed with it. */
export class FixFinder {
  private spent = 0;
  private isHopeless = false;
  private readonly budget: number;
  private readonly costOfCheck: number;
  private readonly results = new Map<string, RecheckResult>();

  public constructor(
    private readonly model: Model,
    private readonly problems: readonly Problem[],
  ) {
    this.costOfCheck = stepsOf(model);
    this.budget = Math.max(LEAST_STEPS, CHECKS * this.costOfCheck);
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
    for (const candidate of candidatesFor(this.model, problem, rivals)) {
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

  private check(fix: Fix, problem: Problem): RecheckResult {
    this.model.input.onProgress?.(`checking a fix: ${fix.description}`);
    const input = withFix(this.model.input, fix);
    const model = buildModel(input, findPodSources(input.manifests, input.customKinds).sources);
    const result = recheck(model, this.model, problem, this.problems);
    this.spent += stepsOf(model);
    return result;
  }
}
