import { Problem } from './problems';
import { distinct } from '../../kubernetes/collections';
import { attractionsOf } from '../../scheduler/plugins/inter-pod-affinity';
import { Workload } from '../../workloads/workload';
import { Model } from '../model/build-model';
import { Verdict } from '../report';
import { restore } from '../search/runs';
import { sample } from '../search/sample';
import { Strategies } from '../search/strategies';

const MOST_WORKLOADS = 24;
const MOST_PODS = 150;
const RUNS_PER_TRIAL = 6;

/**
 * The fewest other workloads with which a first deployment still fails: each in turn is left out, and stays out if the failure remains.
 * Undefined where the app is too large for that.
 */
export function smallestConflict(
  model: Model,
  {
    failures: [
      {
        workload,
        trouble: { pod },
      },
    ],
    verdict,
    run,
  }: Problem,
): Workload[] | undefined {
  const { simulation } = model;
  if (model.workloads.length > MOST_WORKLOADS || run.placements > MOST_PODS) {
    return undefined;
  }
  const strategies = new Strategies(simulation);
  const stillFails = (rivals: readonly Workload[]): boolean => {
    const fails = (turn: number): boolean => {
      restore(model);
      simulation
        .troubles()
        .filter((waiting) => waiting.kind === 'waiting' && waiting.pod.workload !== workload && !rivals.includes(waiting.pod.workload))
        .forEach((waiting) => simulation.dequeue(waiting.pod));
      const others = turn === 0 ? strategies.hardestFirst() : strategies.atRandom();
      sample(
        simulation,
        verdict === Verdict.UNSCHEDULABLE
          ? turn % 2 === 0
            ? others
            : strategies.inFavourOf(pod, others)
          : strategies.against([pod], others),
      );
      return simulation.troubles().some((trouble) => trouble.pod.workload.own);
    };
    const turns = [...Array(RUNS_PER_TRIAL).keys()];
    return verdict === Verdict.UNSCHEDULABLE ? turns.every(fails) : turns.some(fails);
  };
  // Without its target, a pod with required affinity would fail for another reason.
  const targetsOf = ({ type }: Model['workloads'][number]): Workload[] =>
    model.workloads.filter((other) =>
      attractionsOf(type, simulation.cluster).some(({ pods }) => simulation.cluster.podSets.has(pods, other.type)),
    );
  let rivals = model.workloads.filter((other) => other !== workload);
  for (const candidate of [...rivals].reverse()) {
    const rest = rivals.filter((other) => other !== candidate);
    const needed = model.workloads.filter((other) => other === workload || rest.includes(other)).flatMap(targetsOf);
    rivals = !needed.includes(candidate) && stillFails(rest) ? rest : rivals;
  }
  return distinct(rivals);
}
