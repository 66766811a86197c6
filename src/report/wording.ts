// Phrases that every format shares.
import { counted } from '../analysis/explain/words';
import { Finding, NodeGroupReasons, Report, ResourceUsage, ScenarioResult, Severity } from '../analysis/report';
import { SourceLocation, formatLocation } from '../input/location';
import { sumOf } from '../kubernetes/collections';
import { describeAmount } from '../kubernetes/quantity';

export { counted };

/** The first names of `total`, and how many more there are. */
export function someOf(names: readonly string[], most: number, total = names.length): string {
  const shown = names.slice(0, most);
  return shown.join(', ') + (total > shown.length ? ` and ${total - shown.length} more` : '');
}

export function nodesOf({ names, count }: NodeGroupReasons): string {
  return someOf(names, 3, count);
}

export function reasonsOf({ reasons }: NodeGroupReasons): readonly string[] {
  return reasons.length > 0 ? reasons : ['open'];
}

export function headlineOf({ workload, message }: Finding): string {
  return `${workload}: ${message}`;
}

export function placeOf(location: SourceLocation): string {
  const { file, constructPath } = location;
  return formatLocation(location) + (file !== undefined && constructPath ? ` (${constructPath})` : '');
}

/** Sentences on the other workloads that a finding stands for. */
export function companyOf({ sameCause, dependents }: Finding, most: number): string[] {
  return [
    ...(sameCause.length > 0 ? [`For the same cause: ${someOf(sameCause, most)}.`] : []),
    ...(dependents.length > 0 ? [`Waiting only because of this: ${someOf(dependents, most)}.`] : []),
  ];
}

export function fixesIntro({ fixes }: Finding): string {
  return `${fixes.length === 1 ? 'This fix was checked, and' : 'Each of these was checked, and'} removes the finding:`;
}

/** All of a finding but its headline, for formats that hold plain text and do their own wrapping. */
export function detailsOf(finding: Finding): string[] {
  return [
    ...(finding.scenario ? [`What if: ${finding.scenario}.`] : []),
    ...finding.explanation,
    ...finding.nodes.map((group) => `${nodesOf(group)}: ${reasonsOf(group).join('; ')}`),
    ...companyOf(finding, 50),
    ...(finding.fixes.length > 0 ? [fixesIntro(finding), ...finding.fixes.map((fix) => `- ${fix.description}`)] : []),
  ];
}

export function scenarioName({ kind, target, alike = [] }: ScenarioResult): string {
  return `${kind} ${target}${alike.length > 0 ? ` (and ${alike.length} alike)` : ''}`;
}

/** What a what-if costs even when everything comes back. */
export function disruptionsOf({ outages = [], evictions = [] }: ScenarioResult): string[] {
  const evicted = evictions.map(({ workload, pods, afterSeconds }) => (
    `${workload} (${counted(pods, 'pod')}, ${afterSeconds === undefined ? 'never' : `after ${afterSeconds} s`})`
  ));
  return [
    ...(outages.length > 0 ? [`no replica runs meanwhile: ${someOf(outages, 5)}`] : []),
    ...(evicted.length > 0 ? [`evicted: ${someOf(evicted, 5)}`] : []),
  ];
}

export function percentOf({ requested, allocatable }: ResourceUsage): number {
  return allocatable > 0 ? Math.round((100 * requested) / allocatable) : 0;
}

export function amountOf(resource: string, amount: number): string {
  return resource === 'cpu' ? `${Number((amount / 1000).toFixed(amount < 100_000 ? 2 : 0))}` : describeAmount(resource, amount);
}

export function amountsOf({ resource, requested, allocatable }: ResourceUsage): string {
  return `${amountOf(resource, requested)} of ${amountOf(resource, allocatable)}`;
}

export function outcomeOf({ passed, findings, accepted }: Report): string {
  const errors = findings.filter((finding) => finding.severity === Severity.ERROR).length;
  const counts = [
    errors > 0 && counted(errors, 'error'),
    findings.length > errors && counted(findings.length - errors, 'warning'),
    accepted.length > 0 && `${accepted.length} accepted`,
  ].filter(Boolean);
  return `${passed ? 'Passed' : 'Failed'}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}`;
}

export function verdictOf({ verdict, proved, basis, workloads, kubernetesVersion }: Report): string {
  const placed = sumOf(workloads, (workload) => workload.placed);
  const desired = sumOf(workloads, (workload) => workload.desired);
  return `The first deployment is ${verdict} on Kubernetes ${kubernetesVersion}, with ${placed} of `
    + `${counted(desired, 'pod')} placed. ${proved ? 'Proved' : 'Not proved'}: ${basis.replace(/\.$/, '')}.`;
}
