import { DisruptionBudget } from './disruption-budget';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/labels';
import { requiredNodeTerms } from '../kubernetes/selectors';
import { Labels, PodSpec, Requirement, TopologySpreadConstraint } from '../kubernetes/types';
import { KubernetesVersion, isAtLeast } from '../kubernetes/version';
import { Admission } from '../workloads/admission';
import { Refusal } from '../workloads/admission/refusal';
import { QuotaCharge } from '../workloads/admission/resource-quota';
import { WrittenTerm, podTermsOf, withLabelKeys } from '../workloads/pod-terms';
import { Profile } from '../workloads/profiles';
import { inSchedulerUnits, isSidecar, podRequests, scoringRequests } from '../workloads/requests';

export interface HostPort {
  readonly port: number;
  readonly protocol: string;
  readonly ip: string;
}

export interface Term extends WrittenTerm {
  /** Absent where the term has no selector, and so matches no pod. */
  readonly requirements?: readonly Requirement[];
}

export interface Spread {
  readonly constraint: TopologySpreadConstraint;
  readonly hard: boolean;
  readonly requirements?: readonly Requirement[];
}

/** What follows from an admitted spec alone. Workloads and revisions with the same spec share one. */
export interface PodShape {
  readonly spec: PodSpec;
  readonly refusal?: Refusal;
  readonly priority: number;
  /** Without zero amounts, and with one of `pods`. */
  readonly requests: ReadonlyMap<string, number>;
  readonly scoringCpu: number;
  readonly scoringMemory: number;
  readonly hostPorts: readonly HostPort[];
  readonly quotaCharges: readonly QuotaCharge[];
  readonly profile: Profile;
  /** These are equal for pods that request the same, select the same nodes, and tolerate the same. */
  readonly requestsKey: string;
  readonly selectionKey: string;
  readonly tolerationsKey: string;
  /** The last two together: equal for pods to which the same nodes are open. */
  readonly opennessKey: string;
}

/** Pods that the scheduler cannot tell apart. All work that can be is done once for a type, not once for a pod. */
export interface PodType extends PodShape {
  readonly index: number;
  readonly namespace: string;
  readonly labels: Labels;
  readonly terms: readonly Term[];
  readonly spread: readonly Spread[];
  readonly budgets: DisruptionBudget[];
}

const DEFAULT_SPREAD: readonly TopologySpreadConstraint[] = [
  { topologyKey: HOSTNAME_LABEL, maxSkew: 3, whenUnsatisfiable: 'ScheduleAnyway' },
  { topologyKey: ZONE_LABEL, maxSkew: 5, whenUnsatisfiable: 'ScheduleAnyway' },
];

export function podShapeOf(
  { spec, refusal }: Admission,
  quotaCharges: readonly QuotaCharge[],
  profile: Profile,
  version: KubernetesVersion,
): PodShape {
  const scoring = inSchedulerUnits(scoringRequests(spec));
  const requests = new Map([...inSchedulerUnits(podRequests(spec))].filter(([, amount]) => amount > 0)).set('pods', 1);
  const selectionKey = JSON.stringify([spec.nodeName, spec.nodeName && spec.os, spec.nodeSelector ?? {}, requiredNodeTerms(spec)]);
  const tolerationsKey = JSON.stringify(spec.tolerations);
  return {
    spec,
    refusal,
    priority: spec.priority ?? 0,
    requests,
    scoringCpu: scoring.get('cpu') ?? 0,
    scoringMemory: scoring.get('memory') ?? 0,
    hostPorts: hostPortsOf(spec, version),
    quotaCharges,
    profile,
    requestsKey: [...requests].join(),
    selectionKey,
    tolerationsKey,
    opennessKey: `open ${selectionKey} ${tolerationsKey}`,
  };
}

function hostPortsOf(spec: PodSpec, version: KubernetesVersion): HostPort[] {
  const sidecars = isAtLeast(version, 34) ? spec.initContainers?.filter(isSidecar) : undefined;
  return [...(spec.containers ?? []), ...(sidecars ?? [])]
    .flatMap(({ ports = [] }) => ports)
    .filter(({ hostPort }) => hostPort)
    .map(({ hostPort, protocol, hostIP }) => ({ port: hostPort!, protocol: protocol || 'TCP', ip: hostIP || '0.0.0.0' }));
}

/** `siblings` selects the pods among which it is spread by default. */
export function podTypeOf(
  shape: PodShape,
  index: number,
  namespace: string,
  labels: Labels,
  siblings: readonly Requirement[],
  version: KubernetesVersion,
): PodType {
  // Assigning to a literal gives all types one hidden class, where spreading the shape does not.
  return Object.assign(
    { index, namespace, labels, terms: termsOf(shape.spec, labels, version), spread: spreadOf(shape, labels, siblings), budgets: [] },
    shape,
  );
}

function termsOf(spec: PodSpec, labels: Labels, version: KubernetesVersion): Term[] {
  return podTermsOf(spec).map(({ term, repels, weight, path }) => {
    const keys = isAtLeast(version, 31) ? [term.matchLabelKeys, term.mismatchLabelKeys] : [];
    return { term, repels, weight, path, requirements: withLabelKeys(term.labelSelector, labels, ...keys) };
  });
}

/** A pod without constraints is spread softly, among its siblings. */
function spreadOf({ spec, profile }: PodShape, labels: Labels, siblings: readonly Requirement[]): Spread[] {
  if (!spec.topologySpreadConstraints?.length) {
    return siblings.length > 0 && profile.spreadsByDefault
      ? DEFAULT_SPREAD.map((constraint) => ({ constraint, hard: false, requirements: siblings }))
      : [];
  }
  return spec.topologySpreadConstraints.map((constraint) => ({
    constraint,
    hard: constraint.whenUnsatisfiable === 'DoNotSchedule',
    requirements: withLabelKeys(constraint.labelSelector, labels, constraint.matchLabelKeys),
  }));
}

export function requiredTerms({ terms }: PodType, repels: boolean): Term[] {
  return terms.filter((term) => term.weight === undefined && term.repels === repels);
}
