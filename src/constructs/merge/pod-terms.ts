import { Asked, Draft, MergeFault, PREFERRED, REQUIRED, authorOf } from './draft';
import { pinnedNames } from './nodes';
import { HOSTNAME_LABEL, REGION_LABEL, ZONE_LABEL } from '../../kubernetes/labels';
import { formatRequirement, formatRequirements, matchesSelector, requirementsOf } from '../../kubernetes/selectors';
import { PodAffinityTerm } from '../../kubernetes/types';
import { PodSet } from '../../workloads/kinds/kind';
import { PodTerm } from '../core/pod-rule';

type Side = 'podAffinity' | 'podAntiAffinity';

/** Whether two pods that share a domain of the `inner` key always share one of the `outer` key. */
export function liesWithin(inner: string, outer: string): boolean {
  return inner === outer || inner === HOSTNAME_LABEL || (inner === ZONE_LABEL && outer === REGION_LABEL);
}

function hardTerms(draft: Draft, side: Side): Asked<PodTerm>[] {
  const own = (draft.read<PodAffinityTerm[]>(side, REQUIRED) ?? []).map((term) => ({ value: { term } }));
  return [...own, ...draft.asked((rule) => rule[side]).filter(({ value }) => value.weight === undefined)];
}

function namespacesOf({ namespaces }: PodAffinityTerm, ownNamespace: string): readonly string[] {
  return namespaces?.length ? namespaces : [ownNamespace];
}

/** Stands for a known set of pods in `matchesAim`. */
export function aimAt({ namespace, template }: PodSet): PodTerm {
  return { term: { topologyKey: HOSTNAME_LABEL, namespaces: [namespace] }, targetLabels: template.metadata?.labels ?? {} };
}

/** Whether `term`, on a pod in `namespace`, is sure to match the pods that `aim` is aimed at. */
export function matchesAim(term: PodAffinityTerm, namespace: string, aim: PodTerm): boolean {
  const isEverywhere = term.namespaceSelector !== undefined && requirementsOf(term.namespaceSelector).length === 0;
  const isNamed = aim.term.namespaceSelector === undefined
    && (term.namespaceSelector === undefined || term.namespaces !== undefined)
    && namespacesOf(aim.term, namespace).every((name) => namespacesOf(term, namespace).includes(name));
  if (!(isEverywhere || isNamed) || !term.labelSelector || term.matchLabelKeys || term.mismatchLabelKeys) {
    return false;
  }
  const given = requirementsOf(aim.term.labelSelector ?? {}).map(formatRequirement);
  return aim.targetLabels
    ? matchesSelector(term.labelSelector, aim.targetLabels)
    : requirementsOf(term.labelSelector).every((requirement) => given.includes(formatRequirement(requirement)));
}

function describe({ value }: Asked<PodTerm>): string {
  return `pods with ${formatRequirements(requirementsOf(value.term.labelSelector ?? {}))} by ${value.term.topologyKey}`;
}

function refuseTwoTargets(draft: Draft, together: readonly Asked<PodTerm>[]): void {
  const matchedByAll = (aim: Asked<PodTerm>): boolean => (
    together.every((other) => other === aim || matchesAim(other.value.term, draft.pods.namespace, aim.value))
  );
  const asked = together[together.length - 1];
  if (asked.by && !together.some(matchedByAll)) {
    const others = together.slice(0, -1).map((other) => `${describe(other)}, from ${authorOf(other)}`);
    throw new MergeFault(asked.by, `it must join ${describe(asked)}, and also ${others.join(', and ')}. `
      + 'Kubernetes wants one and the same pod to match all required affinity terms, so two targets never work. '
      + 'Make one rule soft, or co-locate one target with the other and follow only that one.');
  }
}

function refuseTogetherAndApart(draft: Draft, together: readonly Asked<PodTerm>[]): void {
  const apart = hardTerms(draft, 'podAntiAffinity');
  for (const join of together) {
    const avoid = apart.find(({ value: { term }, by }) => (
      (by ?? join.by) && liesWithin(join.value.term.topologyKey, term.topologyKey) && matchesAim(term, draft.pods.namespace, join.value)
    ));
    if (avoid) {
      throw new MergeFault((join.by ?? avoid.by)!, `it must join ${describe(join)}, from ${authorOf(join)}, `
        + `which contradicts keeping away from ${describe(avoid)}, from ${authorOf(avoid)}. `
        + 'Remove one of the rules, make one soft, or join by a wider topologyKey.');
    }
  }
}

function refuseTooFewNames(draft: Draft): void {
  const { replicas, namespace, controller } = draft.pods;
  const pin = pinnedNames(draft);
  if (!pin || pin.value.length >= replicas || controller === 'DaemonSet') {
    return;
  }
  const self = aimAt(draft.pods);
  const alone = hardTerms(draft, 'podAntiAffinity')
    .find(({ value }) => value.term.topologyKey === HOSTNAME_LABEL && matchesAim(value.term, namespace, self));
  if (alone) {
    throw new MergeFault(pin.by, `its ${replicas} replicas are pinned to ${pin.value.join(', ')}, `
      + `which contradicts one replica a node, from ${authorOf(alone)}. Name ${replicas} nodes, or make the spread soft.`);
  }
}

export function mergePodTerms(draft: Draft): void {
  const together = hardTerms(draft, 'podAffinity');
  if (together.length > 0) {
    refuseTwoTargets(draft, together);
    refuseTogetherAndApart(draft, together);
  }
  refuseTooFewNames(draft);
  for (const side of ['podAffinity', 'podAntiAffinity'] as const) {
    for (const { value: { term, weight }, by } of draft.asked((rule) => rule[side])) {
      draft.append(by, side, [weight === undefined ? REQUIRED : PREFERRED], weight === undefined ? term : { weight, podAffinityTerm: term });
    }
  }
}
