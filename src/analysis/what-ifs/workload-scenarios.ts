import { Scenario } from './scenario';
import { InputError, LIMITS } from '../../input';
import { range, sumOf } from '../../kubernetes/collections';
import { likelyIntent } from '../../kubernetes/spelling';
import { Pod, isRunning } from '../../scheduler/pod';
import { Workload } from '../../workloads/workload';
import { Model } from '../model/build-model';
import { Templated } from '../model/pod-factory';
import { WhatIfs } from '../options';
import { CannotBeBlocked } from '../proofs/always-fits';
import { Demand, exhaustedQuota, waitingDemands } from '../proofs/demands';
import { whyNeverFits } from '../proofs/never-fits';
import { Verdict } from '../report';
import { DeploymentSearch } from '../search/deployment-search';
import { rolloutLimits, startRollout } from '../simulation/rollouts';
import { Simulation } from '../simulation/simulation';

type Growth = ReadonlyMap<Templated, number>;

export function workloadScenarios(model: Model, { rollouts = true, rolloutAllAtOnce, scale = {}, peak }: WhatIfs): Scenario[] {
  const rollable = model.workloads.filter(({ nextType, replicas, source }) => nextType && (replicas > 0 || source.controller === 'DaemonSet'));
  const rollOut = (workloads: readonly Templated[]) => (simulation: Simulation): void => workloads.forEach((workload) =>
    startRollout(simulation, { workload, type: workload.nextType!, old: runningPodsOf(workload, model), alreadyNew: 0 }));
  return [
    ...(rollouts ? rollable : []).map((workload): Scenario => ({
      kind: 'rollout',
      target: workload.id,
      label: 'rollout',
      variants: [{ when: `When ${workload.source.owner.name} is updated`, nodes: [], begin: rollOut([workload]) }],
      bound: (deployment) => rolloutBound(workload, model.simulation, deployment),
    })),
    ...rolloutAllAtOnce ? [{
      kind: 'rollout' as const,
      target: 'all',
      label: 'rollout of all at once',
      variants: [{ when: 'When all workloads are updated at once', nodes: [], begin: rollOut(rollable) }],
    }] : [],
    ...Object.entries(scale).map(([id, replicas]) => ({
      kind: 'scale' as const, target: id, label: `scale to ${replicas}`, ...growthScenario(model, `At ${replicas} replicas`, scaleGrowth(model, id, replicas)),
    })),
    ...peak ? [peakScenario(model)] : [],
  ];
}

export function peakScenario(model: Model): Scenario {
  const growth = new Map(model.workloads.flatMap((workload) => (workload.peakReplicas ? [[workload, workload.peakReplicas] as const] : [])));
  return { kind: 'peak', target: 'all', label: 'peak', ...growthScenario(model, 'With every autoscaler at its maximum', growth) };
}

export function scalableWorkload({ workloads }: Model, id: string): Templated {
  const workload = workloads.find((each) => each.id === id);
  if (!workload) {
    const ids = workloads.map((each) => each.id);
    const meant = likelyIntent(id, ids) ?? ids.find((each) => each.endsWith(`/${id.split('/').at(-1)}`));
    throw new InputError(`the manifests have no workload ${id}; ${meant ? `did you mean ${meant}?` : `write KIND/NAMESPACE/NAME, such as ${ids[0]}`}`);
  }
  if (workload.source.controller === 'DaemonSet') {
    throw new InputError(`${id} runs one pod on each node, and has no replicas to scale`);
  }
  return workload;
}

function scaleGrowth(model: Model, id: string, replicas: number): Growth {
  if (!Number.isInteger(replicas) || replicas < 0) {
    throw new InputError(`cannot scale ${id} to ${replicas}; give a whole number of replicas`);
  }
  return new Map([[scalableWorkload(model, id), replicas]]);
}

function runningPodsOf(workload: Templated, { simulation: { cluster }, residentsOf }: Model): Pod[] {
  const pods = new Set([...cluster.podsOfType[workload.type.index], ...residentsOf.get(workload) ?? []]);
  return [...pods].filter((pod) => pod.workload === workload && isRunning(pod));
}

function growthScenario({ simulation }: Model, when: string, growth: Growth): Pick<Scenario, 'variants' | 'bound'> {
  if (sumOf(growth.values(), (replicas) => replicas) > LIMITS.replicas) {
    throw new InputError(`${when.toLowerCase()}, there would be more than the limit of ${LIMITS.replicas} pods`);
  }
  const addedTo = (workload: Templated, replicas: number): Pod[] =>
    range(Math.max(0, replicas - workload.replicas)).map((index) => simulation.factory.replica(workload, workload.replicas + index));
  const begin = (): void => growth.forEach((replicas, workload) => simulation.enqueueAll(addedTo(workload, replicas)));
  const bound = (): Verdict | undefined => simulation.journal.tryOut(() => {
    begin();
    const grown = waitingDemands(simulation);
    const suspects = grown.filter(({ pod }) => growth.has(pod.workload as Templated));
    if (new CannotBeBlocked(simulation, grown).holdsForAll()) {
      return Verdict.SCHEDULABLE;
    }
    return isProvedImpossible(simulation, grown, suspects) ? Verdict.UNSCHEDULABLE : undefined;
  });
  return { variants: [{ when, nodes: [], begin }], bound };
}

function isProvedImpossible(simulation: Simulation, demands: readonly Demand[], suspects: readonly Demand[]): boolean {
  return simulation.reconcilers.length === 0 && whyNeverFits(simulation, demands, suspects) !== undefined;
}

/**
 * A stuck rollout has at most the replicas running beside the pod that waits, and one fewer if a pod may be unavailable.
 * So it is as safe, or as hopeless, as a first deployment with one pod more or none.
 */
function rolloutBound(workload: Templated, simulation: Simulation, { demands, bound, neverBlocked }: DeploymentSearch): Verdict | undefined {
  const own = demands.find(({ pod }) => pod.workload === (workload as Workload));
  if (!own || own.pod.claims.length > 0 || (!own.pins && own.count !== workload.replicas)) {
    return undefined;
  }
  const { surge, unavailable } = rolloutLimits(workload, own.count);
  const withOwn = (replacement: Demand): Demand[] => demands.map((demand) => (demand === own ? replacement : demand));
  const staysPut = neverBlocked || (!simulation.supplier.canGrow && !demands.some(({ pod }) => simulation.mayPreempt(pod.type)));
  if (staysPut && !(own.pins && surge > 0)) {
    // A pod that can preempt does not wait for old pods to go, so all of them count against it.
    const mostPods = surge > 0 && simulation.mayPreempt(workload.type) ? 2 * own.count : own.count + Number(unavailable === 0);
    const next = { ...own, pod: { ...own.pod, type: workload.nextType! }, count: mostPods, onePerNode: own.pins !== undefined };
    const rivals = withOwn(next);
    if (!exhaustedQuota(rivals) && bound.holdsFor(next, rivals, [workload.type, workload.nextType!])) {
      return Verdict.SCHEDULABLE;
    }
  }
  const ignoresRevision = JSON.stringify([workload.type.terms, workload.type.spread.filter(({ hard }) => hard)])
    === JSON.stringify([workload.nextType!.terms, workload.nextType!.spread.filter(({ hard }) => hard)]);
  const oneMore = { ...own, count: own.count + 1 };
  const isSmall = demands.length * simulation.cluster.nodes.length < 20_000;
  const isHopeless = isSmall && unavailable === 0 && !own.pins && ignoresRevision && isProvedImpossible(simulation, withOwn(oneMore), [oneMore]);
  return isHopeless ? Verdict.UNSCHEDULABLE : undefined;
}
