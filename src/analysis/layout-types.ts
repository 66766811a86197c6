import { ResourceUsage } from './report';

/** Where the pods are in the worst run found, for reports that draw the cluster and for tests of placement. */
export interface Layout {
  readonly nodes: readonly NodeLayout[];
  /** Nodes that every workload's fixed rules treat alike. */
  readonly groups: readonly NodeGroup[];
  readonly workloads: readonly WorkloadDoors[];
}

export interface NodeLayout {
  readonly name: string;
  readonly zone?: string;
  readonly pool: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly usage: readonly ResourceUsage[];
  /** `own` is false for pods that are not from the manifests. */
  readonly pods: readonly { readonly workload: string; readonly count: number; readonly own: boolean }[];
}

export interface NodeGroup {
  readonly label: string;
  readonly nodes: readonly string[];
}

export interface WorkloadDoors {
  readonly workload: string;
  /** For each of the groups, the fixed rules (labels, taints, cordons, size) that shut it to this workload; empty if it is open. */
  readonly shutBy: readonly (readonly string[])[];
}
