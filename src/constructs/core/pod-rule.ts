import { Labels, PodAffinityTerm, PreferredSchedulingTerm, Requirement, Toleration, TopologySpreadConstraint, UpdateStrategy } from '../../kubernetes/types';

export interface PodTerm {
  readonly term: PodAffinityTerm;
  /** Absent for a hard rule. */
  readonly weight?: number;
  /** All labels of the pods that the term is aimed at, where they are known. */
  readonly targetLabels?: Labels;
}

/** What one construct asks of one set of pods. It is merged with the other rules, and with what the pods already have. */
export interface PodRule {
  /** A node must meet all of them. */
  readonly nodeRequirements?: readonly Requirement[];
  /** A node must have one of these names. */
  readonly nodeNames?: readonly string[];
  readonly nodePreferences?: readonly PreferredSchedulingTerm[];
  readonly tolerations?: readonly Toleration[];
  readonly podAffinity?: readonly PodTerm[];
  readonly podAntiAffinity?: readonly PodTerm[];
  readonly spread?: readonly TopologySpreadConstraint[];
  readonly schedulerName?: string;
  /** Replaces the stock strategy's numbers. */
  readonly rollingUpdate?: UpdateStrategy['rollingUpdate'];
}

/** Requires nodes that meet all the requirements or, given a weight, prefers them. */
export function nodeRule(requirements: readonly Requirement[], weight?: number): PodRule {
  return weight === undefined
    ? { nodeRequirements: requirements }
    : { nodePreferences: [{ weight, preference: { matchExpressions: requirements } }] };
}
