import { openNodes } from '../../scheduler/plugins';
import { PodType } from '../../scheduler/pod-type';
import { Templated } from '../model/pod-factory';
import { CannotBeBlocked } from '../proofs/always-fits';
import { Demand, exhaustedQuota } from '../proofs/demands';
import { whyNeverFits } from '../proofs/never-fits';
import { Verdict } from '../report';
import { DeploymentSearch } from '../search/deployment-search';
import { Simulation } from '../simulation/simulation';
import { rolloutLimits } from '../simulation/update';

/** Above this many pairs of a demand and a node, each rollout's run is cheaper than an argument that it is hopeless. */
const MOST_PAIRS = 2000;
const FEW_REPLICAS = 16;

/**
 * A stuck rollout has at most the replicas running beside the pod that waits, and one fewer if a pod may be unavailable.
 * So it is as safe, or as hopeless, as a first deployment with one pod more or none.
 */
export function rolloutBound(workload: Templated, simulation: Simulation, deployment: DeploymentSearch): Verdict | undefined {
  const { demands, bound } = deployment;
  const [own] = deployment.demandsOf(workload);
  if (!own || own.pod.claims.length > 0 || (!own.pins && own.count !== workload.replicas)) {
    return undefined;
  }
  const { surge, unavailable } = rolloutLimits(workload, own.count);
  const withOwn = (replacement: Demand): Demand[] => demands.map((demand) => (demand === own ? replacement : demand));
  if (deployment.movesNoResident && !(own.pins && surge > 0)) {
    // A pod that can preempt does not wait for old pods to go, so all of them count against it.
    const mostPods = surge > 0 && simulation.mayPreempt(workload.type) ? 2 * own.count : own.count + Number(unavailable === 0);
    const next = { ...own, pod: { ...own.pod, type: workload.nextType! }, count: mostPods, onePerNode: own.pins !== undefined };
    if (bound.holdsFor(own, next) && (workload.type.quotaCharges.length === 0 || !exhaustedQuota(withOwn(next)))) {
      return Verdict.SCHEDULABLE;
    }
  }
  const oneMore = { ...own, count: own.count + 1 };
  const isHopeless = unavailable === 0 && !own.pins && demands.length * simulation.cluster.nodes.length < MOST_PAIRS
    && hardRulesOf(workload.type) === hardRulesOf(workload.nextType!) && whyNeverFits(simulation, withOwn(oneMore), [oneMore]);
  return isHopeless ? Verdict.UNSCHEDULABLE : undefined;
}

/** Whether all new pods would find a node even if no old one left. It costs as much as a run of a few pods does. */
export function hasRoomForBothRevisions(workload: Templated, simulation: Simulation): boolean {
  const { replicas, source, nextType } = workload;
  if (source.controller !== 'Deployment' || replicas < FEW_REPLICAS || simulation.queues.size > 0) {
    return false;
  }
  const pod = simulation.factory.replica(workload, 0, nextType);
  const demand = { pod, count: replicas, open: openNodes(pod.type, simulation.cluster), onePerNode: false };
  return pod.claims.length === 0 && new CannotBeBlocked(simulation, [demand]).holdsForAll();
}

/** These differ between revisions where matchLabelKeys names the revision's label. */
function hardRulesOf({ terms, spread }: PodType): string {
  return JSON.stringify([terms, spread.filter(({ hard }) => hard)]);
}
