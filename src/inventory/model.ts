import { LIMITS } from '../input/limits';
import { SourceLocation } from '../input/location';
import { Manifest } from '../input/manifest';
import { Labels, ResourceList, Taint } from '../kubernetes/types';

export const MAX_NODES = LIMITS.nodes;
export const MIRROR_ANNOTATION = 'kubernetes.io/config.mirror';
/** Marks a running pod of which only the name and the cpu and memory requests are known. */
export const SUMMARY_ANNOTATION = 'cdk8s-placement/summary';

/** A node as the scheduler sees it, with defaults applied. */
export interface InventoryNode {
  readonly name: string;
  readonly labels: Labels;
  /** With the taints that Kubernetes adds for a cordon and for the node's conditions. */
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
  /** Valid quantities, always with `pods`. */
  readonly allocatable: ResourceList;
  /** The declared pool, or the one that a provider's label or the node's role names. */
  readonly pool?: string;
  readonly kubeletVersion?: string;
  readonly images?: readonly { readonly names: readonly string[]; readonly sizeBytes: number }[];
  /** True for a node read from a live cluster, false for one that is only declared. */
  readonly observed: boolean;
}

/** A pool that can grow. Its present nodes, at least `min`, are in the inventory under the same pool name. */
export interface AutoscaledPool {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  /** What a new node may look like: one for each zone and instance type. Each copy gets its own name and hostname label. */
  readonly templates: readonly InventoryNode[];
  /** Caps on the pool's summed resources, such as Karpenter's `spec.limits`. */
  readonly limits?: ResourceList;
}

/** A pool that only its members may use. */
export interface DedicatedPool {
  readonly name: string;
  /** The labels that mark its nodes, and that members select. */
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  /** Its nodes need not exist yet: it is planned, or autoscaled. */
  readonly mayBeEmpty: boolean;
  readonly location: SourceLocation;
}

/** Capacity held back for others, on each node that has all the labels. */
export interface Reservation {
  readonly nodeLabels: Labels;
  /** A quantity, or a percentage of allocatable such as `20%`. */
  readonly perNode: ResourceList;
}

/** A target cluster: all that exists before the manifests are applied. */
export interface Inventory {
  readonly kubernetesVersion?: string;
  readonly nodes: readonly InventoryNode[];
  readonly autoscaledPools: readonly AutoscaledPool[];
  readonly dedicatedPools: readonly DedicatedPool[];
  readonly reservations: readonly Reservation[];
  /**
   * Everything but nodes: Pods (a static one bound to its node, with the annotation `kubernetes.io/config.mirror`),
   * Namespaces, volumes, claims, classes, limit ranges, quotas, budgets, DaemonSets, CSINodes.
   */
  readonly objects: readonly Manifest[];
  /** What was missing or estimated, as sentences for the report. */
  readonly assumptions: readonly string[];
}
