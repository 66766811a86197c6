import { Headroom } from '../../../src/analysis/report';
import { Case } from '../cases/case';
import { ControlPlane } from '../control-plane';
import { record } from '../recording/record';

const OVERSHOOT = 3;

/** Scales a workload past its headroom, and gives the number of further replicas that each run placed. A run that does not fit is never scaled. */
export async function realHeadroom(cluster: ControlPlane, subject: Case, headroom: Headroom, runCount: number): Promise<number[]> {
  const { workload, replicas, additionalReplicas } = headroom;
  const { runs } = await record(cluster, { ...subject, whatIf: { scale: workload, replicas: replicas + additionalReplicas + OVERSHOOT } }, runCount);
  return runs.flatMap(({ then }) => (then ? then.workloads[workload].placed - replicas : []));
}
