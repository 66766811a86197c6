import { Cause, causeOf } from './cause';
import { cached, distinctBy, groupBy, sortedBy, sumOf } from '../../kubernetes/collections';
import { NodeMask, overlaps } from '../../scheduler/node-index';
import { openNodes } from '../../scheduler/plugins';
import { attractionsOf } from '../../scheduler/plugins/inter-pod-affinity';
import { Pod } from '../../scheduler/pod';
import { Workload } from '../../workloads/workload';
import { Acceptances } from '../acceptances';
import { Model } from '../model/build-model';
import { Verdict } from '../report';
import { RuleId } from '../rules';
import { Run, restore } from '../search/runs';
import { Simulation, Trouble } from '../simulation/simulation';
import { Scenario, ScenarioKind } from '../what-ifs/scenario';

/** One workload's pods in trouble. */
export interface Failure {
  readonly workload: Workload;
  readonly trouble: Trouble;
  readonly pods: readonly Pod[];
  readonly cause: Cause;
  /** Replay this to see it. */
  readonly run: Run;
}

/** Where failures were seen. */
export interface Setting {
  readonly verdict: Verdict;
  readonly run: Run;
  readonly scenario?: Scenario;
  readonly when?: string;
}

/** One root cause, and so one finding. */
export interface Problem extends Setting {
  readonly rule: RuleId;
  /** The first is the one that gets explained. */
  readonly failures: readonly Failure[];
  readonly dependents: readonly Workload[];
  readonly acceptedBecause?: string;
}

/** Beyond this many, findings of one kind are told as one. */
export const MOST_SEPARATE_FINDINGS = 10;
/** Beyond this many, so are findings that differ in the label or class at fault, since each takes a look at every node. */
const MOST_EXPLAINED = 200;

/** How many nodes are looked at to name a cause: for each kind of stranded pod, and for all of them to share. */
const NODES_SAMPLED = { each: 12, shared: 500 };

const SCENARIO_RULES: Record<ScenarioKind, RuleId> = {
  rollout: 'rollout-deadlock',
  drain: 'drain-strands-pods',
  lose: 'loss-strands-pods',
  taint: 'taint-strands-pods',
  scale: 'scale-does-not-fit',
  peak: 'scale-does-not-fit',
};

/** One problem for each workload that the setting's run strands, less those that only wait for another. */
export function problemsIn(model: Model, setting: Setting, acceptances: Acceptances): Problem[] {
  const { verdict, run, scenario, when } = setting;
  restore(model, run);
  const causes = new Map<string, Cause>();
  const mostNodes = NODES_SAMPLED.each + NODES_SAMPLED.shared / distinctBy(run.troubles, ({ pod }) => pod.identity).length;
  const found = [...groupBy(run.troubles, ({ pod }) => pod.workload)].map(([workload, troubles]): Failure => {
    const trouble = troubles.find(({ kind }) => kind === 'unevicted') ?? troubles[0];
    const cause = cached(causes, `${trouble.kind} ${trouble.pod.identity}`, () => causeOf(model.simulation, trouble, mostNodes));
    return { workload, trouble, cause, run, pods: troubles.filter(({ kind }) => kind === trouble.kind).map(({ pod }) => pod) };
  });
  const failures = withSeparateShortages(model.simulation, found);
  return [...groupBy(failures, rootFinder(model.simulation, failures))].map(([root, tree]) => {
    const rule = scenario && root.cause.rule !== 'drain-blocked' ? SCENARIO_RULES[scenario.kind] : root.cause.rule;
    const dependents = tree.filter((failure) => failure !== root).map(({ workload }) => workload);
    return {
      verdict,
      run,
      scenario,
      when,
      rule,
      failures: [root],
      dependents,
      acceptedBecause: acceptances.reasonFor(rule, root.workload.id, scenario?.label),
    };
  });
}

/** Workloads that lack the same resource share a cause only if they compete for nodes, directly or through others. */
function withSeparateShortages({ cluster }: Simulation, failures: readonly Failure[]): Failure[] {
  const isShortage = ({ cause }: Failure): boolean => cause.rule === 'insufficient-resources';
  const byMask = groupBy(failures.filter(isShortage), ({ trouble }) => openNodes(trouble.pod.type, cluster));
  let regions: { masks: NodeMask[]; has: Uint8Array }[] = [];
  for (const mask of byMask.keys()) {
    const touched = regions.filter((region) => overlaps(region, mask));
    const has = mask.has.map((own, node) => Number(own || touched.some((region) => region.has[node])));
    regions = [
      ...regions.filter((region) => !touched.includes(region)),
      { masks: [mask, ...touched.flatMap(({ masks }) => masks)], has },
    ];
  }
  const regionOf = new Map(
    regions.flatMap(({ masks }) => {
      const [name] = masks
        .map((mask) => byMask.get(mask)![0].trouble.pod.type)
        .map((type) => type.selectionKey + type.tolerationsKey)
        .sort();
      return masks.flatMap((mask) => byMask.get(mask)!).map((failure) => [failure, name] as const);
    }),
  );
  return failures.map((failure) => {
    const { cause } = failure;
    return regionOf.has(failure)
      ? { ...failure, cause: { ...cause, sharedAs: `${cause.sharedAs} ${regionOf.get(failure)}` } }
      : failure;
  });
}

/** Follows required affinity from a stranded workload to the stranded one that it waits for. */
function rootFinder({ cluster }: Simulation, failures: readonly Failure[]): (failure: Failure) => Failure {
  const byType = groupBy(failures, ({ trouble }) => trouble.pod.type);
  const targets = new Map(
    failures
      .filter(({ cause }) => cause.obstacles.some(({ kind }) => kind === 'affinity'))
      .map((failure) => {
        const [{ pods }] = attractionsOf(failure.trouble.pod.type, cluster);
        return [failure, pods.types.flatMap((type) => byType.get(type) ?? []).find((other) => other !== failure)];
      }),
  );
  return (failure) => {
    const chain = [failure];
    for (let next = targets.get(failure); next; next = targets.get(next)) {
      if (chain.includes(next)) {
        const cycle = chain.slice(chain.indexOf(next));
        return failures.find((member) => cycle.includes(member))!;
      }
      chain.push(next);
    }
    return chain.at(-1)!;
  };
}

function sizeOf({ failures, dependents }: Problem): number {
  return sumOf(failures, ({ pods }) => pods.length) + dependents.length;
}

/** Joins the problems that have one cause, the largest first. */
export function groupedByCause(problems: readonly Problem[]): Problem[] {
  const kindOf = ({ scenario, rule, acceptedBecause, failures }: Problem): string =>
    JSON.stringify([scenario?.label, rule, failures[0].cause.rule, acceptedBecause]);
  const surestFirst = sortedBy(problems, (problem) => [Number(problem.verdict !== Verdict.UNSCHEDULABLE), -sizeOf(problem)]);
  const once = distinctBy(surestFirst, ({ scenario, rule, failures }) => `${scenario?.label} ${rule} ${failures[0].workload.id}`);
  // Each rollout is an event of its own, so two that stall do not share a cause.
  const sharedCauseOf = ({ rule, failures }: Problem): string | undefined =>
    rule === 'rollout-deadlock' ? undefined : failures[0].cause.sharedAs;
  let groups = joined(once, (problem) => (sharedCauseOf(problem) ? kindOf(problem) + sharedCauseOf(problem) : problem));
  if (groups.length > MOST_SEPARATE_FINDINGS) {
    groups = joined(groups, (problem) => (sharedCauseOf(problem) ? problem : kindOf(problem)));
  }
  if (groups.length > MOST_EXPLAINED) {
    groups = [...groups.slice(0, MOST_EXPLAINED), ...joined(groups.slice(MOST_EXPLAINED), kindOf)];
  }
  return sortedBy(groups, (problem) => [Number(problem.scenario !== undefined), -sizeOf(problem)]);
}

function joined(problems: readonly Problem[], keyOf: (problem: Problem) => unknown): Problem[] {
  return [...groupBy(problems, keyOf).values()].map((alike) => ({
    ...alike[0],
    failures: alike.flatMap(({ failures }) => failures),
    dependents: alike.flatMap(({ dependents }) => dependents),
  }));
}
