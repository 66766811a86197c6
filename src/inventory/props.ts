/** A taint on a node. */
export interface NodeTaint {
  /** The key. */
  readonly key: string;
  /**
   * The value.
   *
   * @default - none
   */
  readonly value?: string;
  /**
   * `NoSchedule`, `PreferNoSchedule` or `NoExecute`.
   *
   * @default 'NoSchedule'
   */
  readonly effect?: string;
}

/** What declared nodes look like. */
export interface NodeShapeProps {
  /**
   * What pods may use of each node, such as `{ cpu: '3920m', memory: '14Gi' }`. It is less than the machine has.
   *
   * @default - that of `instanceType`; `pods` is 110
   */
  readonly allocatable?: { [resource: string]: string };
  /**
   * The instance type, whose size the inventory knows from `addInstanceType`, a node of that type or EC2's description.
   *
   * @default - none
   */
  readonly instanceType?: string;
  /**
   * Labels, besides the hostname, `kubernetes.io/os=linux` and `kubernetes.io/arch=amd64`, which these override.
   *
   * @default - no others
   */
  readonly labels?: { [key: string]: string };
  /**
   * Taints.
   *
   * @default - none
   */
  readonly taints?: NodeTaint[];
  /**
   * Cordoned, as by `kubectl cordon`.
   *
   * @default false
   */
  readonly unschedulable?: boolean;
}

/** One node. */
export interface NodeProps extends NodeShapeProps {
  /**
   * Its zone.
   *
   * @default - no zone label
   */
  readonly zone?: string;
}

/** The bounds of an autoscaled pool. */
export interface AutoscaleProps {
  /**
   * The fewest nodes.
   *
   * @default 0
   */
  readonly min?: number;
  /** The most nodes. */
  readonly max: number;
}

/** A pool of alike nodes. */
export interface PoolProps extends NodeShapeProps {
  /**
   * The number of nodes, in all zones together.
   *
   * @default - the minimum of `autoscale`; one of the two is required
   */
  readonly count?: number;
  /**
   * The zones, which get nodes in turn.
   *
   * @default - no zone label
   */
  readonly zones?: string[];
  /**
   * The bounds within which an autoscaler adds and removes nodes.
   *
   * @default - the pool has a fixed size
   */
  readonly autoscale?: AutoscaleProps;
  /**
   * The nodes' names, in place of `count`.
   *
   * @default - `POOL-1`, `POOL-2` and so on
   */
  readonly nodeNames?: string[];
  /**
   * Further labels for the nodes of each zone, such as a storage driver's topology key.
   *
   * @default - none
   */
  readonly zoneLabels?: { [zone: string]: { [key: string]: string } };
}

/** The size of an instance type. */
export interface InstanceTypeProps {
  /** What pods may use of such a node. */
  readonly allocatable: { [resource: string]: string };
  /**
   * The labels that come with the type, such as `kubernetes.io/arch=arm64`.
   *
   * @default - the architecture is amd64, unless the name is that of an AWS Graviton type
   */
  readonly labels?: { [key: string]: string };
}

/** What a pod that is not in the manifests takes from its node. */
export interface PodLoadProps {
  /**
   * Its namespace.
   *
   * @default - `kube-system` for a static pod or a DaemonSet, else `default`
   * @jsii suppress reserved-word
   */
  readonly namespace?: string;
  /**
   * Its labels, which affinity and spread rules see.
   *
   * @default - none
   */
  readonly labels?: { [key: string]: string };
  /**
   * What it requests, such as `{ cpu: '100m' }`.
   *
   * @default - only a pod slot
   */
  readonly requests?: { [resource: string]: string };
  /**
   * The TCP ports of the host that it holds.
   *
   * @default - none
   */
  readonly hostPorts?: number[];
  /**
   * Further fields of its PodSpec, such as `priorityClassName` or `affinity`.
   *
   * @default - none
   */
  readonly spec?: { [field: string]: any };
  /**
   * It runs on each node that has these labels.
   *
   * @default - a static pod runs on each control-plane node, and any other on every node
   */
  readonly nodeLabels?: { [key: string]: string };
}

/** Pods that already run. */
export interface RunningPodProps extends PodLoadProps {
  /**
   * One pod runs on each of these nodes; name a node twice for two.
   *
   * @default - see `nodeLabels`
   */
  readonly nodes?: string[];
  /**
   * One pod runs on each node of these pools.
   *
   * @default - see `nodeLabels`
   */
  readonly pools?: string[];
  /**
   * The workload that it belongs to, as `Kind/name`. If the manifests hold that workload, the pod is not counted twice.
   *
   * @default - it is a bare pod
   */
  readonly owner?: string;
}

/** Capacity that is held back for others. */
export interface ReservationProps {
  /** For each resource, a quantity or a percentage of allocatable, such as `{ cpu: '20%', memory: '2Gi' }`. */
  readonly perNode: { [resource: string]: string };
  /**
   * Only on the nodes that have these labels.
   *
   * @default - on every node
   */
  readonly nodeLabels?: { [key: string]: string };
}
