import { KubeObject } from '../../../src/kubernetes/types';

/** One of `rollout`, `drain`, `lose`, or `scale` with `replicas`. Workloads are named `Kind/namespace/name`. */
export interface WhatIf {
  readonly rollout?: string;
  readonly drain?: string;
  readonly lose?: readonly string[];
  readonly scale?: string;
  readonly replicas?: number;
}

export interface Case {
  readonly name: string;
  readonly about: string;
  /** Nodes, and what is in the cluster already. */
  readonly inventory: readonly KubeObject[];
  readonly manifests: readonly KubeObject[];
  readonly whatIf?: WhatIf;
}

export interface WorkloadOutcome {
  readonly desired: number;
  readonly placed: number;
  readonly nodes: readonly string[];
  readonly message?: string;
}

export interface Outcome {
  readonly fits: boolean;
  readonly workloads: Readonly<Record<string, WorkloadOutcome>>;
}

export interface WhatIfOutcome extends Outcome {
  /** The workloads of the pods that a drain could not evict. */
  readonly blocked: readonly string[];
}

export interface Run extends Outcome {
  readonly order: readonly string[] | 'together';
  /** The API server's words for each workload that it refused. */
  readonly rejected: Readonly<Record<string, string>>;
  /** The inventory's workloads that have no pod left. */
  readonly preempted: readonly string[];
  readonly then?: WhatIfOutcome;
}

/** What the real control plane did: a case's expected.json. */
export interface Recording {
  readonly kubernetes: string;
  readonly verdict: string;
  /** Absent without a what-if, or if no first deployment fitted. */
  readonly thenVerdict?: string;
  readonly runs: readonly Run[];
}
