import { GatedWorkload } from './gated-workload';
import { RunStep } from '../../../src/analysis/report';
import { Case } from '../cases/case';
import { ControlPlane, settle } from '../control-plane';
import { isWorkload } from '../control-plane/kinds';
import { stage } from '../recording/stage';
import { survey } from '../recording/survey';

const TRIES_PER_POD = 60;
const TRIES_PER_RUN = 30;

/** Replays a run on the real scheduler, pod by pod, and gives the workloads that it strands. Throws if the scheduler will not follow it. */
export async function replayRun(cluster: ControlPlane, subject: Case, steps: readonly RunStep[]): Promise<string[]> {
  const workloads = subject.manifests.filter(isWorkload);
  for (let attempt = 0; attempt < TRIES_PER_RUN; attempt++) {
    await stage(cluster, subject);
    const gated = workloads.map((workload) => new GatedWorkload(cluster, workload));
    if (await follow(cluster, gated, steps)) {
      await releaseTheRest(cluster, gated);
      const outcomes = Object.entries((await survey(cluster, workloads)).workloads);
      return outcomes.filter(([, { desired, placed }]) => placed < desired).map(([id]) => id);
    }
  }
  throw new Error(`The scheduler chose other nodes in each of ${TRIES_PER_RUN} attempts.`);
}

/** False if a pod went astray and left a trace, a victim or a bound volume, so that the run must begin again. */
async function follow(cluster: ControlPlane, gated: readonly GatedWorkload[], steps: readonly RunStep[]): Promise<boolean> {
  for (const [index, { workload: id, node, preempted }] of steps.entries()) {
    const workload = gated.find((candidate) => candidate.id === id);
    if (!workload) {
      throw new Error(`The harness cannot make the pods of ${id}.`);
    }
    if (!node) {
      // It stays behind its gate until a later step, or the end, gives it a turn.
      await workload.grow(1);
      continue;
    }
    const seen = new Set<string | undefined>();
    for (let tries = 0; !seen.add(await workload.tryFor(node)).has(node); tries++) {
      if (seen.has(undefined) || tries === TRIES_PER_POD) {
        throw new Error(`In step ${index + 1}, ${id} went to ${[...seen].map((place) => place ?? 'no node').join(', ')}, and never to ${node}.`);
      }
      if (preempted?.length || cluster.footprint.hasKind('PersistentVolume')) {
        return false;
      }
    }
  }
  return true;
}

async function releaseTheRest(cluster: ControlPlane, gated: readonly GatedWorkload[]): Promise<void> {
  for (const workload of gated) {
    await workload.grow(Infinity);
  }
  // Settling makes waiting pods anew, behind their gates, so each round opens them again.
  await settle(cluster, async () => {
    for (const workload of gated) {
      await workload.releaseAll();
    }
    return false;
  });
}
