import { Field } from './field';
import { AutoscaledPool, InventoryNode, Reservation } from './model';
import { Manifest } from '../input/manifest';
import { Labels, ObjectMeta, PodSpec, Requirement, ResourceList, Taint } from '../kubernetes/types';

export interface ListedNode {
  readonly node: InventoryNode;
  readonly source: Field;
}

/** A machine as its vendor sells it, before the system takes its share. */
export interface Machine {
  readonly cores: number;
  readonly memoryMiB: number;
  readonly devices: ResourceList;
  /** How many pods its network interfaces have addresses for. */
  readonly podAddresses?: number;
}

export interface InstanceType {
  readonly name: string;
  readonly labels: Labels;
  readonly allocatable: ResourceList;
}

export interface DescribedInstanceType {
  readonly name: string;
  readonly labels: Labels;
  readonly machine: Machine;
}

/** Whose formula says what the system takes of a machine. */
export type Platform = 'eks' | 'eks-managed' | 'openshift';

export interface PoolDeclaration {
  readonly name: string;
  readonly source: Field;
  readonly count: number;
  readonly autoscale?: Pick<AutoscaledPool, 'min' | 'max' | 'limits'>;
  readonly nodeNames?: readonly string[];
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  readonly unschedulable?: boolean;
  readonly zones: readonly string[];
  /** For a cloud pool that names no zones: those to assume if no node shows the cluster's. */
  readonly likelyZones?: readonly string[];
  readonly zoneLabels?: Readonly<Record<string, Labels>>;
  /** Label keys that the platform also sets to the zone. */
  readonly zoneKeys?: readonly string[];
  /** A node may be of any of these types, so the smallest counts. */
  readonly instanceTypes: readonly string[];
  /** Stands in for an instance type that the inventory does not know. */
  readonly machine?: Machine;
  readonly platform?: Platform;
  /** Overrides the instance type's. */
  readonly allocatable: ResourceList;
  /** Fills in what the instance type does not say. */
  readonly defaultAllocatable?: ResourceList;
  /** Karpenter's: it picks among the types and label values that meet them. */
  readonly requirements?: readonly Requirement[];
  /** Where a dump holds nodes of the pool, they are all that it has, whatever `count` says. */
  readonly yieldsToDump?: boolean;
  /** Condensed from a dump. */
  readonly observed?: boolean;
}

/** Pods that are yet to be bound to the nodes that they are said to run on. */
export interface PodDeclaration {
  readonly source: Field;
  readonly metadata: ObjectMeta & { readonly name: string };
  readonly spec: PodSpec;
  readonly isStatic: boolean;
  readonly nodes?: readonly string[];
  readonly pools?: readonly string[];
  readonly nodeLabels?: Labels;
}

/** All that was said of a cluster, in files and in code, before any of it is put together. */
export class Declarations {
  public readonly versions: { readonly version: string; readonly source: Field }[] = [];
  public readonly nodes: ListedNode[] = [];
  public readonly pools: PoolDeclaration[] = [];
  public readonly instanceTypes: InstanceType[] = [];
  public readonly describedInstanceTypes: DescribedInstanceType[] = [];
  public readonly pods: PodDeclaration[] = [];
  public readonly reservations: Reservation[] = [];
  public readonly objects: Manifest[] = [];
  /** Provisioners' objects, which refer to each other across files and so are read last. */
  public readonly provisioners: Manifest[] = [];
  public readonly assumptions = new Set<string>();
  public readonly files: string[] = [];
}
