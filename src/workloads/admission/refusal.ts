import { Manifest } from '../../input';

export type RefusalRule =
  | 'unknown-priority-class' | 'unknown-runtime-class' | 'invalid-resources' | 'node-selector-conflict' | 'quota-exceeded' | 'invalid-pod';

/** Why the API server will not create a pod. */
export interface Refusal {
  readonly rule: RefusalRule;
  readonly explanation: readonly string[];
  /** The limit range, quota, class or namespace that refuses it. */
  readonly by?: Manifest;
  readonly resource?: string;
}

export class PodRefused extends Error {
  public constructor(public readonly refusal: Refusal) {
    super(refusal.explanation.join(' '));
  }
}
