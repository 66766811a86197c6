import { Finding, Severity } from './report';
import { RuleId } from './rules';

export function newFinding(rule: RuleId, severity: Severity, workload: string, message: string, details: Partial<Finding>): Finding {
  return {
    rule,
    severity,
    workload,
    message,
    explanation: [],
    nodes: [],
    sameCause: [],
    dependents: [],
    fixes: [],
    location: {},
    ...details,
  };
}
