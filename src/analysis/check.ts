import { Acceptances } from './acceptances';
import { Assessment, assess } from './assessment';
import { findingOf } from './explain/explain';
import { MOST_SEPARATE_FINDINGS } from './explain/problems';
import { smallestConflict } from './explain/rivals';
import { FixFinder } from './fixes/fix-finder';
import { CheckInput } from './input';
import { layoutOf } from './layout';
import { Layout } from './layout-types';
import { idleRuleFindings } from './lints/idle-rules';
import { poolFindings } from './lints/pools';
import { sideEffectFindings, uncheckedFindings } from './lints/side-effects';
import { Model } from './model/build-model';
import { readInput } from './model/read-input';
import { nodeDemands } from './node-demand';
import { FailOn } from './options';
import { Finding, Report, ScenarioResult, Severity, Verdict } from './report';
import { evidenceOf, poolUsage, workloadResults } from './run-summary';
import { InputError } from '../input';
import { sortedBy } from '../kubernetes/collections';
import { formatVersion } from '../kubernetes/version';

export type { CheckInput } from './input';

export interface CheckResult {
  readonly report: Report;
  layout(): Layout;
}

const FORMAT_VERSION = 1;

/** Checks manifests against a cluster. Throws an InputError for faulty input, and never for a finding. */
export function checkManifests(input: CheckInput): CheckResult {
  const { accept = [], failOn = FailOn.ERROR } = input.options ?? {};
  if (!Object.values(FailOn).includes(failOn)) {
    throw new InputError(`failOn is "${failOn}"; it must be one of ${Object.values(FailOn).join(', ')}`);
  }
  const { model, unchecked } = readInput(input);
  const { assumptions, version } = model.context;
  const acceptances = new Acceptances(accept, input.manifests, model.workloads);
  const assessment = assess(model, acceptances);
  const { deployment } = assessment;
  let summary: Pick<Report, 'workloads' | 'pools'> | undefined;
  // These take a run, which a synth that is proved to pass can do without.
  const summarise = (): NonNullable<typeof summary> =>
    (summary ??= { workloads: workloadResults(model, deployment.worst), pools: poolUsage(model, deployment.worst) });
  const failures = failureFindings(model, assessment);
  const autoscaling = input.inventory.autoscaledPools.length > 0 ? nodeDemands(model, deployment.worst) : [];
  const evidence = deployment.verdict === Verdict.ORDER_DEPENDENT ? evidenceOf(model, deployment) : undefined;

  const others = [
    ...poolFindings(model),
    ...idleRuleFindings(model),
    ...sideEffectFindings(assessment),
    ...uncheckedFindings(unchecked, assumptions),
  ].map((finding) => ({ ...finding, acceptedBecause: acceptances.reasonFor(finding.rule, finding.workload, finding.scenario) }));
  const all = sortedBy([...failures, ...others, ...acceptances.unused(assessment.playedAll)], ({ severity }) => [
    Number(severity !== Severity.ERROR),
  ]);
  const findings = all.filter(({ acceptedBecause }) => acceptedBecause === undefined);
  const report: Report = {
    formatVersion: FORMAT_VERSION,
    kubernetesVersion: formatVersion(version),
    passed: failOn === FailOn.NEVER || !findings.some(({ severity }) => severity === Severity.ERROR || failOn === FailOn.WARNING),
    verdict: deployment.verdict,
    proved: deployment.proved,
    basis: deployment.basis,
    evidence,
    get workloads() {
      return summarise().workloads;
    },
    scenarios: scenarioResults(assessment),
    findings,
    accepted: all.filter(({ acceptedBecause }) => acceptedBecause !== undefined),
    assumptions: [...assumptions],
    get pools() {
      return summarise().pools;
    },
    autoscaling,
  };
  return { report, layout: () => layoutOf(model, deployment.worst) };
}

function failureFindings(model: Model, { problems }: Assessment): Finding[] {
  const toFix = problems.filter(({ acceptedBecause }) => acceptedBecause === undefined).slice(0, MOST_SEPARATE_FINDINGS);
  const finder = toFix.length > 0 ? new FixFinder(model, problems) : undefined;
  return problems.map((problem) => {
    const position = toFix.indexOf(problem);
    const competes = position >= 0 && !problem.scenario && problem.failures[0].cause.obstacles.length > 0;
    const rivals = competes ? smallestConflict(model, problem) : undefined;
    const finding = findingOf(model, problem, rivals);
    if (position < 0) {
      return finding;
    }
    const fixes = finder!.fixesFor(problem, rivals ?? [], toFix.length - position - 1);
    const remark = fixes ? 'No fix that was tried passed a second check.' : 'The failure is too large for fixes to be checked.';
    return fixes?.length ? { ...finding, fixes } : { ...finding, explanation: [...finding.explanation, remark] };
  });
}

function scenarioResults({ scenarios, outcomes, deployment }: Assessment): ScenarioResult[] {
  if (outcomes.length === 0) {
    // What cannot be deployed survives nothing. Rollouts that nobody asked about are left out.
    return scenarios
      .filter(({ label }) => label !== 'rollout')
      .map(({ kind, target, alike }) => ({ kind, target, verdict: Verdict.UNSCHEDULABLE, proved: deployment.proved, alike }));
  }
  return outcomes.map(({ scenario: { kind, target, alike }, verdict, proved, impact: { outages, evictions } }) => ({
    kind,
    target,
    verdict,
    proved,
    alike,
    outages: outages.size > 0 ? [...outages] : undefined,
    evictions: evictions.size > 0 ? [...evictions.values()] : undefined,
  }));
}
