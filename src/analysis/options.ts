/** The mildest finding that fails a check. */
export enum FailOn {
  /** Errors fail it. */
  ERROR = 'error',
  /** Errors and warnings fail it. */
  WARNING = 'warning',
  /** Nothing fails it. */
  NEVER = 'never',
}

/** A finding that the user knows of, and lets pass. */
export interface Acceptance {
  /** The finding's rule id. */
  readonly rule: string;
  /** `Kind/namespace/name`. */
  readonly workload: string;
  /** Why it is acceptable; the report lists it. */
  readonly reason: string;
  /**
   * Accept it only in this what-if, named as in the finding; an empty string is the first deployment.
   *
   * @default - wherever it arises
   */
  readonly scenario?: string;
}

/** Nodes that are lost together. */
export interface NodeLoss {
  /** Their names. */
  readonly nodes: string[];
}

/** A taint that is added to a running node. */
export interface TaintAddition {
  /** The node's name. */
  readonly node: string;
  /** `key[=value]:Effect`. */
  readonly taint: string;
}

/** What the app must survive after its first deployment. */
export interface WhatIfs {
  /**
   * Each Deployment, StatefulSet and DaemonSet can roll out an update.
   *
   * @default true
   */
  readonly rollouts?: boolean;
  /**
   * All of them can roll out at once, as after a shared base image changes.
   *
   * @default false
   */
  readonly rolloutAllAtOnce?: boolean;
  /**
   * Each of these nodes can be drained.
   *
   * @default - none
   */
  readonly drain?: string[];
  /**
   * Every node can be drained, one at a time, as in a cluster upgrade.
   *
   * @default false
   */
  readonly drainEachNode?: boolean;
  /**
   * Each of these sets of nodes can be lost.
   *
   * @default - none
   */
  readonly lose?: NodeLoss[];
  /**
   * Any one node can be lost.
   *
   * @default false
   */
  readonly loseAnyNode?: boolean;
  /**
   * Any one zone can be lost.
   *
   * @default false
   */
  readonly loseAnyZone?: boolean;
  /**
   * Each of these taints can be added.
   *
   * @default - none
   */
  readonly taint?: TaintAddition[];
  /**
   * Each of these workloads, by `Kind/namespace/name`, can scale to so many replicas.
   *
   * @default - none
   */
  readonly scale?: { [workload: string]: number };
  /**
   * Every HorizontalPodAutoscaler can reach its maximum at once.
   *
   * @default false
   */
  readonly peak?: boolean;
  /**
   * The controller manager's `--node-monitor-grace-period`, for the time until a lost node's pods are evicted.
   *
   * @default - 50 from Kubernetes 1.32, and 40 before
   */
  readonly nodeMonitorGraceSeconds?: number;
}

/** How to check. */
export interface CheckOptions {
  /**
   * The release whose rules apply, such as `1.34` or `1.31.2`.
   *
   * @default - the inventory's, else its nodes' kubelet version, else the newest known
   */
  readonly kubernetesVersion?: string;
  /**
   * The mildest finding that fails the check.
   *
   * @default FailOn.ERROR
   */
  readonly failOn?: FailOn;
  /**
   * What the app must survive after its first deployment.
   *
   * @default - rollouts
   */
  readonly whatIfs?: WhatIfs;
  /**
   * Findings to let pass.
   *
   * @default - none
   */
  readonly accept?: Acceptance[];
}
