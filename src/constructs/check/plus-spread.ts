import { ApiObject } from 'cdk8s';
import { CheckResult } from '../../analysis/check';
import { Finding } from '../../analysis/report';
import { idOf } from '../../kubernetes/objects';
import { Rendering } from '../core/rendering';

const HINT = 'Its "spread: true" is what allows only one pod a node and one pod a zone. '
  + 'To spread evenly instead, remove that and use SpreadAcrossZones, with SpreadAcrossNodes for one pod a node.';

/** Whoever wrote `spread: true` in cdk8s-plus has seen no anti-affinity, so a finding about it has to name the property. */
export function explainPlusSpread(result: CheckResult, objects: readonly ApiObject[], rendering: Rendering): CheckResult {
  if (result.report.findings.length === 0) {
    return result;
  }
  const spreading = objects.filter(({ node }) => node.id === 'Resource' && (node.scope as { spread?: unknown }).spread === true);
  const ids = new Set(spreading.map((object) => idOf(rendering.placed(object).json)));
  const explained = (finding: Finding): Finding => (
    ids.has(finding.workload) && finding.explanation.some((sentence) => sentence.includes('at most one pod a'))
      ? { ...finding, explanation: [...finding.explanation, HINT] }
      : finding
  );
  return { report: { ...result.report, findings: result.report.findings.map(explained) }, layout: () => result.layout() };
}
