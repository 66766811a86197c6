import { formatLabel, labelValue } from './labels';
import { LabelSelector, Labels, NodeSelectorTerm, PodSpec, Requirement } from './types';

export const NODE_NAME_FIELD = 'metadata.name';

/** What node selectors look at. */
export interface LabelledNode {
  readonly name: string;
  readonly labels: Labels;
}

export function matchesRequirement({ key, operator, values = [] }: Requirement, labels: Labels): boolean {
  const value = labelValue(labels, key);
  switch (operator) {
    case 'In': return value !== undefined && values.includes(value);
    case 'NotIn': return value === undefined || !values.includes(value);
    case 'Exists': return value !== undefined;
    case 'DoesNotExist': return value === undefined;
    case 'Gt': return integerOf(value) > operandOf(values);
    case 'Lt': return integerOf(value) < operandOf(values);
    default: return false;
  }
}

function integerOf(text: string | undefined): bigint | number {
  return text !== undefined && /^[+-]?\d+$/.test(text) ? BigInt(text) : NaN;
}

// An operand must also be a label value, which cannot start with a sign.
function operandOf(values: readonly string[]): bigint | number {
  return values.length === 1 && /^\d/.test(values[0]) ? integerOf(values[0]) : NaN;
}

export function matchesAll(requirements: readonly Requirement[], labels: Labels): boolean {
  return requirements.every((requirement) => matchesRequirement(requirement, labels));
}

export function requirementsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector): Requirement[] {
  return [...Object.entries(matchLabels).map(([key, value]) => ({ key, operator: 'In', values: [value] })), ...matchExpressions];
}

export function hasLabels(labels: Labels, wanted: Labels | undefined): boolean {
  for (const key in wanted) {
    if (labels[key] !== wanted[key]) {
      return false;
    }
  }
  return true;
}

/** An absent selector matches nothing, and an empty one everything. */
export function matchesSelector(selector: LabelSelector | undefined, labels: Labels): boolean {
  return selector !== undefined && matchesAll(requirementsOf(selector), labels);
}

/** An empty term matches no node. */
export function matchesNodeTerm({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm, node: LabelledNode): boolean {
  return matchExpressions.length + matchFields.length > 0
    && matchesAll(matchExpressions, node.labels)
    && (matchFields.length === 0 || matchesAll(matchFields, { [NODE_NAME_FIELD]: node.name }));
}

export function requiredNodeTerms(spec: PodSpec): readonly NodeSelectorTerm[] | undefined {
  return spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
}

/** Whether a node meets both the pod's `nodeSelector` and its required node affinity. */
export function selectsNode(spec: PodSpec, node: LabelledNode): boolean {
  return hasLabels(node.labels, spec.nodeSelector) && (requiredNodeTerms(spec)?.some((term) => matchesNodeTerm(term, node)) ?? true);
}

/** In the syntax of `kubectl --selector`. */
export function formatRequirement({ key, operator, values = [] }: Requirement): string {
  switch (operator) {
    case 'In': return values.length === 1 ? formatLabel(key, values[0]) : `${key} in (${values.join(', ')})`;
    case 'NotIn': return values.length === 1 ? formatLabel(`${key}!`, values[0]) : `${key} notin (${values.join(', ')})`;
    case 'Exists': return key;
    case 'DoesNotExist': return `!${key}`;
    default: return `${key}${operator === 'Gt' ? '>' : '<'}${values.join()}`;
  }
}

export function formatRequirements(requirements: readonly Requirement[]): string {
  return requirements.map(formatRequirement).join(', ');
}
