import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { formatJson } from './json';
import { detailsOf, headlineOf } from './wording';
import { Finding, Report } from '../analysis/report';
import { RULES, RuleId } from '../analysis/rules';

/** SARIF 2.1.0. Accepted findings are suppressed results, and assumptions are notifications. */
export function formatSarif({ findings, accepted, assumptions, verdict, proved, passed, kubernetesVersion }: Report): string {
  const all = [...findings, ...accepted];
  const ruleIds = [...new Set(all.map(({ rule }) => rule))].sort();
  return formatJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{
      tool: { driver: { name: 'cdk8s-placement', rules: ruleIds.map(ruleOf) } },
      invocations: [{ executionSuccessful: true, toolExecutionNotifications: assumptions.map((text) => ({ level: 'note', message: { text } })) }],
      results: all.map((finding) => resultOf(finding, ruleIds.indexOf(finding.rule))),
      properties: { passed, verdict, proved, kubernetesVersion },
    }],
  });
}

function ruleOf(id: string): object {
  const { summary, description } = RULES[id as RuleId];
  return { id, shortDescription: { text: summary }, fullDescription: { text: description }, help: { text: description } };
}

function resultOf(finding: Finding, ruleIndex: number): object {
  const { rule, severity, workload, scenario = '', acceptedBecause, location: { file, line, constructPath } } = finding;
  return {
    ruleId: rule,
    ruleIndex,
    level: severity,
    // Viewers read [text](target) as a link.
    message: { text: [headlineOf(finding), ...detailsOf(finding)].join('\n').replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') },
    locations: [{
      physicalLocation: file && { artifactLocation: { uri: uriOf(file) }, region: line && { startLine: line } },
      logicalLocations: [{ name: workload, fullyQualifiedName: constructPath ?? workload, kind: 'resource' }],
    }],
    partialFingerprints: { 'finding/v1': `${rule} ${workload} ${scenario}`.trim() },
    suppressions: acceptedBecause === undefined ? undefined : [{ kind: 'external', justification: acceptedBecause }],
  };
}

// Code hosts match results to files by their path from the repository's root, where checks are run.
function uriOf(file: string): string {
  const path = relative('.', file);
  return path.split(sep)[0] === '..' || isAbsolute(path) ? pathToFileURL(file).href : path.split(sep).map(encodeURIComponent).join('/');
}
