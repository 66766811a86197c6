import { randomInt } from 'node:crypto';
import { stage } from './stage';
import { survey } from './survey';
import { runWhatIf } from './what-if';
import { idOf } from '../../../src/kubernetes/objects';
import { Random } from '../../../src/kubernetes/random';
import { KubeObject } from '../../../src/kubernetes/types';
import { Case, Outcome, Recording, Run } from '../cases/case';
import { ControlPlane, settle } from '../control-plane';
import { idle } from '../control-plane/idle';
import { isWorkload } from '../control-plane/kinds';
import { submit } from '../control-plane/settle';

/** Deploys a case several times: in the order written, in reverse, all at once, and then in random orders. */
export async function record(cluster: ControlPlane, subject: Case, runCount: number): Promise<Recording> {
  const workloads = subject.manifests.filter(isWorkload);
  const random = new Random(randomInt(2 ** 31));
  const runs: Run[] = [];
  for (let index = 0; index < runCount; index++) {
    const order = [workloads, [...workloads].reverse()][index] ?? random.shuffled(workloads);
    runs.push(await runOnce(cluster, subject, order, index === 2));
  }
  const whatIfs = runs.flatMap((run) => run.then ?? []);
  return { kubernetes: cluster.version, verdict: verdictOf(runs), thenVerdict: whatIfs.length > 0 ? verdictOf(whatIfs) : undefined, runs };
}

async function runOnce(cluster: ControlPlane, subject: Case, order: readonly KubeObject[], together: boolean): Promise<Run> {
  await stage(cluster, subject);
  const rejected: Record<string, string> = {};
  for (const batch of together ? [order] : order.map((workload) => [workload])) {
    await Promise.all(batch.map(async (workload) => {
      const refusal = await submit(cluster, workload);
      if (refusal) {
        rejected[idOf(workload)] = refusal;
      }
    }));
    await idle(cluster);
  }
  await settle(cluster, async () => (await survey(cluster, order)).fits);
  const outcome = await survey(cluster, order);
  const preempted = subject.inventory.filter(isWorkload).map(idOf).filter((id) => cluster.nodesOf(id).length === 0);
  const then = subject.whatIf && outcome.fits ? await runWhatIf(cluster, subject.whatIf, order) : undefined;
  return { order: together ? 'together' : order.map(idOf), ...outcome, rejected, preempted, then };
}

function verdictOf(outcomes: readonly Outcome[]): string {
  if (outcomes.every(({ fits }) => fits)) {
    return 'schedulable';
  }
  return outcomes.some(({ fits }) => fits) ? 'order-dependent' : 'unschedulable';
}
