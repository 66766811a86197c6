import { hasRoomForBothRevisions, rolloutBound } from './rollout-bound';
import { Scenario } from './scenario';
import { InputError, LIMITS } from '../../input';
import { range, sumOf } from '../../kubernetes/collections';
import { likelyIntent } from '../../kubernetes/spelling';
import { Pod, isRunning } from '../../scheduler/pod';
import { Model } from '../model/build-model';
import { Templated } from '../model/pod-factory';
import { WhatIfs } from '../options';
import { CannotBeBlocked } from '../proofs/always-fits';
import { waitingDemands } from '../proofs/demands';
import { whyNeverFits } from '../proofs/never-fits';
import { Verdict } from '../report';
import { startRollout } from '../simulation/rollouts';
import { Simulation } from '../simulation/simulation';

type Growth = ReadonlyMap<Templated, number>;

export function workloadScenarios(model: Model, { rollouts = true, rolloutAllAtOnce, scale = {}, peak }: WhatIfs): Scenario[] {
  const rollable = model.workloads.filter(
    ({ nextType, replicas, source }) => nextType && (replicas > 0 || source.controller === 'DaemonSet'),
  );
  const rollOut =
    (workloads: readonly Templated[]) =>
      (simulation: Simulation): void =>
        workloads.forEach((workload) =>
          startRollout(simulation, { workload, type: workload.nextType!, old: runningPodsOf(workload, model), alreadyNew: 0 }),
        );
  return [
    ...(rollouts ? rollable : []).map((workload): Scenario => ({
      kind: 'rollout',
      target: workload.id,
      workload,
      label: 'rollout',
      variants: () => [{ when: `When ${workload.source.owner.name} is updated`, nodes: [], begin: rollOut([workload]) }],
      endsWellFromHere: () => hasRoomForBothRevisions(workload, model.simulation),
      bound: (deployment) => rolloutBound(workload, model.simulation, deployment),
    })),
    ...(rolloutAllAtOnce
      ? [
        {
          kind: 'rollout' as const,
          target: 'all',
          label: 'rollout of all at once',
          variants: () => [{ when: 'When all workloads are updated at once', nodes: [], begin: rollOut(rollable) }],
        },
      ]
      : []),
    ...Object.entries(scale).map(([id, replicas]) => ({
      kind: 'scale' as const,
      target: id,
      workload: scalableWorkload(model, id),
      label: `scale to ${replicas}`,
      ...growthScenario(model, `At ${replicas} replicas`, scaleGrowth(model, id, replicas)),
    })),
    ...(peak ? [peakScenario(model)] : []),
  ];
}

export function peakScenario(model: Model): Scenario {
  const growth = new Map(
    model.workloads.flatMap((workload) => (workload.peakReplicas ? [[workload, workload.peakReplicas] as const] : [])),
  );
  return { kind: 'peak', target: 'all', label: 'peak', ...growthScenario(model, 'With every autoscaler at its maximum', growth) };
}

export function scalableWorkload({ workloads }: Model, id: string): Templated {
  const workload = workloads.find((each) => each.id === id);
  if (!workload) {
    const ids = workloads.map((each) => each.id);
    const meant = likelyIntent(id, ids) ?? ids.find((each) => each.endsWith(`/${id.split('/').at(-1)}`));
    throw new InputError(
      `the manifests have no workload ${id}; ${meant ? `did you mean ${meant}?` : `write KIND/NAMESPACE/NAME, such as ${ids[0]}`}`,
    );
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
  const pods = new Set([...cluster.podsOfType[workload.type.index], ...(residentsOf.get(workload) ?? [])]);
  return [...pods].filter((pod) => pod.workload === workload && isRunning(pod));
}

function growthScenario({ simulation }: Model, when: string, growth: Growth): Pick<Scenario, 'variants' | 'bound'> {
  if (sumOf(growth.values(), (replicas) => replicas) > LIMITS.replicas) {
    throw new InputError(`${when.toLowerCase()}, there would be more than the limit of ${LIMITS.replicas} pods`);
  }
  const addedTo = (workload: Templated, replicas: number): Pod[] =>
    range(Math.max(0, replicas - workload.replicas)).map((index) => simulation.factory.replica(workload, workload.replicas + index));
  const begin = (): void => growth.forEach((replicas, workload) => simulation.enqueueAll(addedTo(workload, replicas)));
  const bound = (): Verdict | undefined =>
    simulation.journal.tryOut(() => {
      begin();
      const grown = waitingDemands(simulation);
      const suspects = grown.filter(({ pod }) => growth.has(pod.workload as Templated));
      if (new CannotBeBlocked(simulation, grown).holdsForAll()) {
        return Verdict.SCHEDULABLE;
      }
      return whyNeverFits(simulation, grown, suspects) ? Verdict.UNSCHEDULABLE : undefined;
    });
  return { variants: () => [{ when, nodes: [], begin }], bound };
}
