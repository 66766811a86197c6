// Each of these puts a claim of the checker to the real scheduler.
import { basename } from 'node:path';
import { Settings } from './settings';
import { headroomOf } from '../../../src/analysis/headroom';
import { Report, Verdict } from '../../../src/analysis/report';
import { isRecorded, readCase, readRecording } from '../cases/case-folder';
import { checkInputOf, reportOn } from '../comparison/checker';
import { replayRun } from '../proofs/failing-order';
import { errorsOf, proveFix } from '../proofs/fix-holds';
import { realHeadroom } from '../proofs/real-headroom';
import { sideBySide } from '../recording/side-by-side';

/** More would only take long. */
const MAX_HEADROOM = 40;

function reportOf(dir: string): Report {
  return reportOn(dir, readRecording(dir).kubernetes);
}

export async function proveOrders(dirs: readonly string[], { planes }: Settings): Promise<boolean> {
  const reports = dirs.filter(isRecorded).map((dir) => ({ dir, report: reportOf(dir) }));
  const claims = reports.filter(({ report }) => report.verdict === Verdict.ORDER_DEPENDENT);
  const failures = await sideBySide(claims, planes, ({ dir }) => basename(dir), async (cluster, { dir, report }) => {
    const stranded = await replayRun(cluster, readCase(dir), report.evidence!.failing);
    if (stranded.length === 0) {
      throw new Error('The scheduler followed the run, and then placed every pod.');
    }
    return `strands ${stranded.join(', ')}`;
  });
  return summarize(claims.length, failures, 'failing runs strand a pod on the real scheduler');
}

export async function proveFixes(dirs: readonly string[], { runs, planes }: Settings): Promise<boolean> {
  const failing = dirs.filter((dir) => isRecorded(dir) && !readRecording(dir).runs.every((run) => (run.then ?? run).fits));
  const claims = failing.flatMap((dir) => {
    const report = reportOf(dir);
    return errorsOf(report).flatMap((finding) => finding.fixes.map((fix) => ({ dir, report, finding, fix })));
  });
  const failures = await sideBySide(claims, planes, ({ dir, fix }) => `${basename(dir)}: ${fix.description}`, async (cluster, claim) => {
    await proveFix(cluster, readCase(claim.dir), claim.report, claim.finding, claim.fix, runs);
    return 'holds';
  });
  const unfixed = failing.filter((dir) => !claims.some((claim) => claim.dir === dir));
  unfixed.forEach((dir) => console.log(`${basename(dir)}: no fix`));
  console.log(`${failing.length - unfixed.length}/${failing.length} failing cases get a fix`);
  return summarize(claims.length, failures, 'fixes hold on the real scheduler');
}

/** Takes the first scalable workload of each case that fits. The checker gives the worst run, so a real one may place more, but never fewer. */
export async function proveHeadroom(dirs: readonly string[], { runs, planes }: Settings): Promise<boolean> {
  const claims = dirs.filter(isRecorded).flatMap((dir) => {
    const { verdict, kubernetes, runs: [run] } = readRecording(dir);
    const id = Object.keys(run.workloads).find((workload) => /^(Deployment|StatefulSet|ReplicaSet)\//.test(workload));
    return id && verdict === Verdict.SCHEDULABLE ? [{ dir, headroom: headroomOf(checkInputOf(dir, kubernetes), id) }] : [];
  }).filter(({ headroom }) => headroom.additionalReplicas <= MAX_HEADROOM);
  let equal = 0;
  const failures = await sideBySide(claims, planes, ({ dir }) => basename(dir), async (cluster, { dir, headroom }) => {
    const real = await realHeadroom(cluster, readCase(dir), headroom, runs);
    const outcome = `said ${headroom.additionalReplicas}, placed ${real.join(', ')}`;
    if (Math.min(...real) < headroom.additionalReplicas) {
      throw new Error(outcome);
    }
    equal += Number(real.includes(headroom.additionalReplicas));
    return real.includes(headroom.additionalReplicas) ? outcome : `unconfirmed: ${outcome}`;
  });
  return summarize(claims.length, claims.length - equal, 'headrooms equal what the real scheduler places', failures);
}

function summarize(claims: number, misses: number, what: string, failures = misses): boolean {
  console.log(`${claims - misses}/${claims} ${what}`);
  return claims > misses && failures === 0;
}
