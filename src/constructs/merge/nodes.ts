import { Asked, Draft, MergeFault, PREFERRED, REQUIRED, authorOf } from './draft';
import { canAllHold } from './satisfiable';
import { labelValue } from '../../kubernetes/labels';
import { NODE_NAME_FIELD, formatRequirement, requirementsOf } from '../../kubernetes/selectors';
import { Labels, NodeSelectorTerm, Requirement } from '../../kubernetes/types';
import { Placer } from '../core/placer';

const TERMS = [REQUIRED, 'nodeSelectorTerms'];

function nameIn(names: readonly string[]): Requirement {
  return { key: NODE_NAME_FIELD, operator: 'In', values: names };
}

function requirementsIn({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm): Requirement[] {
  return [...matchExpressions, ...matchFields];
}

function refuseContradictions(draft: Draft, asked: readonly Required<Asked<Requirement>>[]): void {
  const nodeName = draft.pods.template.spec?.nodeName;
  const always = [...requirementsOf({ matchLabels: draft.read<Labels>('nodeSelector') }), ...(nodeName ? [nameIn([nodeName])] : [])];
  const terms = draft.read<NodeSelectorTerm[]>('nodeAffinity', ...TERMS)?.map(requirementsIn) ?? [];
  const alternatives = terms.length > 0 ? terms.map((term) => [...always, ...term]) : [always];
  const canHold = (added: typeof asked): boolean => alternatives.some((own) => canAllHold([...own, ...added.map(({ value }) => value)]));
  if (canHold(asked) || !canHold([])) {
    return;
  }
  const last = asked.findIndex((_, index) => !canHold(asked.slice(0, index + 1)));
  const { value, by } = asked[last];
  const earlier: Asked<Requirement>[] = [...[...always, ...terms.flat()].map((own) => ({ value: own })), ...asked.slice(0, last)];
  const rivals = earlier.filter((other) => other.value.key === value.key).map((other) => `${formatRequirement(other.value)} from ${authorOf(other)}`);
  throw new MergeFault(by, `it needs a node with ${formatRequirement(value)}, which contradicts ${rivals.join(' and ')}. `
    + 'Remove one of the rules, make one soft, or leave the workload out with Placement.exempt().');
}

/** Terms are alternatives, so each must get the requirement. An empty term matches no node, and has to stay that way. */
function narrowTerms(draft: Draft, requirement: Requirement, by: Placer): void {
  const terms = draft.read<NodeSelectorTerm[]>('nodeAffinity', ...TERMS) ?? [];
  if (terms.length === 0) {
    draft.write(by, 'nodeAffinity', TERMS, [{ matchExpressions: [requirement] }]);
  }
  terms.forEach((term, index) => {
    if (requirementsIn(term).length > 0) {
      draft.append(by, 'nodeAffinity', [...TERMS, index, 'matchExpressions'], requirement);
    }
  });
}

/** `matchFields` takes one name, so each name needs a term of its own. */
function narrowToNames(draft: Draft, names: readonly string[], by: Placer): void {
  const terms = draft.read<NodeSelectorTerm[]>('nodeAffinity', ...TERMS) ?? [];
  const pinned = (term: NodeSelectorTerm): NodeSelectorTerm[] => (
    names.map((name) => ({ ...term, matchFields: [...term.matchFields ?? [], nameIn([name])] }))
  );
  const narrowed = terms.flatMap((term) => (requirementsIn(term).length > 0 ? pinned(term) : [term]));
  draft.write(by, 'nodeAffinity', TERMS, terms.length > 0 ? narrowed : pinned({}));
}

/** The names that every pinning rule allows; undefined if there is no such rule. */
export function pinnedNames(draft: Draft): Required<Asked<readonly string[]>> | undefined {
  const pins = draft.asked(({ nodeNames }) => nodeNames && [nodeNames]);
  return pins[0] && { value: pins[0].value.filter((name) => pins.every(({ value }) => value.includes(name))), by: pins[0].by };
}

export function mergeNodeRules(draft: Draft): void {
  const requirements = draft.asked((rule) => rule.nodeRequirements);
  const pins = draft.asked(({ nodeNames }) => nodeNames && [nameIn(nodeNames)]);
  if (requirements.length + pins.length > 0) {
    refuseContradictions(draft, [...requirements, ...pins]);
  }
  for (const { value, by } of requirements) {
    const { key, operator, values = [] } = value;
    if (operator !== 'In' || values.length !== 1 || !draft.pods.writable.nodeSelector) {
      narrowTerms(draft, value, by);
    } else if (labelValue(draft.read<Labels>('nodeSelector') ?? {}, key) === undefined) {
      draft.write(by, 'nodeSelector', [key], values[0]);
    }
  }
  const names = pinnedNames(draft);
  if (names) {
    narrowToNames(draft, names.value, names.by);
  }
  draft.asked((rule) => rule.nodePreferences).forEach(({ value, by }) => draft.append(by, 'nodeAffinity', [PREFERRED], value));
}
