import { pleasingAdmission, raisingPriority } from './admission-fixes';
import { Candidate, joinFixes } from './candidate';
import { easingBudget, easingRollout } from './day-two-fixes';
import { addingNodes } from './more-nodes';
import { pinning, tolerating } from './node-fixes';
import { mendingRules, softeningRules } from './rule-fixes';
import { loweringReplicas, loweringRequests } from './size-fixes';
import { groupBy } from '../../kubernetes/collections';
import { Workload } from '../../workloads/workload';
import { Failure, Problem } from '../explain/problems';
import { counted } from '../explain/words';
import { Model } from '../model/build-model';
import { Fix } from '../report';
import { restore } from '../search/runs';

type Proposer = (failure: Failure) => Candidate[];

/** A change to each of more workloads than this is no advice. */
export const MOST_WORKLOADS = 1000;

/** What may help, beginning with what keeps the user's intent and ending with what gives up the most. */
export function candidatesFor(model: Model, problem: Problem, rivals: readonly Workload[]): Candidate[] {
  const { simulation } = model;
  const { failures, scenario } = problem;
  restore(model);
  const nodesAtStart = [...simulation.cluster.nodes];
  restore(model, failures[0].run);
  const moreRoom = [...pinning(simulation, failures[0], rivals), ...addingNodes(simulation, nodesAtStart, problem)];
  const milder: Proposer[] = [
    pleasingAdmission,
    easingBudget,
    (failure) => mendingRules(simulation, failure),
    ({ workload }) => (scenario?.kind === 'rollout' ? easingRollout(workload) : []),
    (failure) => (failure.cause.rule === 'untolerated-taint' ? tolerating(simulation, failure) : []),
  ];
  const harsher: Proposer[] = [
    (failure) => (failure.cause.obstacles.length > 0 ? tolerating(simulation, failure) : []),
    loweringRequests,
    (failure) => softeningRules(simulation, failure),
    (failure) => (scenario ? [] : raisingPriority(simulation, failure)),
    (failure) => (scenario?.kind === 'scale' ? [] : loweringReplicas(failure)),
  ];
  const common = proposalsFor(model, failures.length > MOST_WORKLOADS ? [] : failures, [...milder, ...harsher]).map(commonTo);
  return [...common.slice(0, milder.length).flat(), ...moreRoom, ...common.slice(milder.length).flat()];
}

/** By proposer, and then by failure. Each run is replayed once, and a proposer that has nothing for the first failure is not asked again. */
function proposalsFor(model: Model, failures: readonly Failure[], proposers: readonly Proposer[]): Candidate[][][] {
  const proposals = proposers.map((): Candidate[][] => []);
  for (const failure of [...groupBy(failures, ({ run }) => run).values()].flat()) {
    restore(model, failure.run);
    proposers.forEach((propose, index) => proposals[index][0]?.length === 0 || proposals[index].push(propose(failure)));
  }
  return proposals;
}

/** The kinds of fix that every failure has, each made to all of them at once. */
function commonTo(proposals: readonly Candidate[][]): Candidate[] {
  if (proposals.length <= 1) {
    return proposals[0] ?? [];
  }
  const byId = proposals.map((candidates) => groupBy(candidates, ({ id }) => id));
  const shared = [...byId[0]].filter(([id]) => byId.every((candidates) => candidates.has(id)));
  return shared.flatMap(([id, variants]) => variants.map((lead, variant) => {
    const ladders = byId.map((candidates) => candidates.get(id)!).map((own) => (own[variant] ?? own[0]).attempts);
    return { id, attempts: lead.attempts.map((_, degree) => together(ladders.map((own) => own[Math.min(degree, own.length - 1)]))) };
  }));
}

function together(parts: readonly Fix[]): Fix {
  const [{ description }] = parts;
  const isOne = parts.every((part) => part.description === description);
  return joinFixes(isOne ? description : `${description}, and likewise for ${counted(parts.length - 1, 'other workload')}`, parts);
}
