import { labelValue } from '../kubernetes/labels';
import { FieldPath } from '../kubernetes/objects';
import { requirementsOf } from '../kubernetes/selectors';
import { LabelSelector, Labels, PodAffinityTerm, PodSpec, Requirement } from '../kubernetes/types';

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

/** One term of pod affinity or anti-affinity. */
export interface WrittenTerm {
  readonly term: PodAffinityTerm;
  readonly repels: boolean;
  /** Absent for a required term. */
  readonly weight?: number;
  /** Its place under `affinity`. */
  readonly path: FieldPath;
}

export function podTermsOf({ affinity }: PodSpec): WrittenTerm[] {
  return (['podAffinity', 'podAntiAffinity'] as const).flatMap((field) => {
    const repels = field === 'podAntiAffinity';
    const { [REQUIRED]: required = [], [PREFERRED]: preferred = [] } = affinity?.[field] ?? {};
    return [
      ...required.map((term, index) => ({ term, repels, path: [field, REQUIRED, index] })),
      ...preferred.map(({ podAffinityTerm, weight }, index) => ({
        term: podAffinityTerm,
        repels,
        weight,
        path: [field, PREFERRED, index],
      })),
    ];
  });
}

/** A selector, narrowed by the pod's own values for some label keys. An absent selector stays absent. */
export function withLabelKeys(
  selector: LabelSelector | undefined,
  labels: Labels,
  matchKeys: readonly string[] = [],
  mismatchKeys: readonly string[] = [],
): Requirement[] | undefined {
  const own = (keys: readonly string[], operator: string): Requirement[] =>
    keys.filter((key) => labelValue(labels, key) !== undefined).map((key) => ({ key, operator, values: [labels[key]] }));
  return selector && [...requirementsOf(selector), ...own(matchKeys, 'In'), ...own(mismatchKeys, 'NotIn')];
}
