import { SourceLocation } from '../input/location';

/** What holds across the runs that the scheduler might make. */
export enum Verdict {
  /** Every run found places every pod. */
  SCHEDULABLE = 'schedulable',
  /** One run places every pod, and another strands one. */
  ORDER_DEPENDENT = 'order-dependent',
  /** No run found places every pod. */
  UNSCHEDULABLE = 'unschedulable',
}

/** How grave a finding is. */
export enum Severity {
  /** Fails the check by default. */
  ERROR = 'error',
  /** Is reported, and by default passes. */
  WARNING = 'warning',
}

/** The result of a check. */
export interface Report {
  /** The version of this format. */
  readonly formatVersion: number;
  /** The release whose rules were applied. */
  readonly kubernetesVersion: string;
  /** False if a finding is at or above `failOn`. */
  readonly passed: boolean;
  /** The verdict on the first deployment alone. */
  readonly verdict: Verdict;
  /** Whether an argument covers all runs. */
  readonly proved: boolean;
  /** The argument, or else how many runs were tried. */
  readonly basis: string;
  /** For an order-dependent verdict, a run that fits and one that does not. */
  readonly evidence?: Evidence;
  /** The workloads, as in the worst run found. */
  readonly workloads: WorkloadResult[];
  /** The what-ifs. */
  readonly scenarios: ScenarioResult[];
  /** Errors first, the largest first. */
  readonly findings: Finding[];
  /** Findings that the user accepted, each with its `acceptedBecause`. */
  readonly accepted: Finding[];
  /** What the checker had to assume, or could not model. */
  readonly assumptions: string[];
  /** The use of each pool, as in the worst run found. */
  readonly pools: PoolUsage[];
  /** The nodes that each autoscaled pool needs, zone by zone. */
  readonly autoscaling: NodeDemand[];
}

/** How one workload fared. */
export interface WorkloadResult {
  /** `Kind/namespace/name`. */
  readonly id: string;
  /** Pods that should run. */
  readonly desired: number;
  /** Pods that got a node. */
  readonly placed: number;
  /** kube-scheduler's own words for a pod that waits, without the part on preemption. */
  readonly message?: string;
}

/** The two runs behind an order-dependent verdict. */
export interface Evidence {
  /** A run that places every pod. */
  readonly fitting: RunStep[];
  /** A run that strands a pod. */
  readonly failing: RunStep[];
}

/** One pod's turn with the scheduler. A pod that waits at first has a later step once it gets a node. */
export interface RunStep {
  /** The id of the pod's workload. */
  readonly workload: string;
  /** Where it went; absent if it had to wait. */
  readonly node?: string;
  /** The workloads of the pods that it preempted, one entry for each pod. */
  readonly preempted?: string[];
}

/** The outcome of one what-if. */
export interface ScenarioResult {
  /** `rollout`, `drain`, `lose`, `taint`, `scale` or `peak`. */
  readonly kind: string;
  /** A workload's id, node names, a zone, or `all`. */
  readonly target: string;
  /** Whether everything runs afterwards. */
  readonly verdict: Verdict;
  /** Whether an argument covers all runs. */
  readonly proved: boolean;
  /** Other nodes that this result stands for, because they are alike. */
  readonly alike?: string[];
  /** Workloads that have no running replica until their pods are made anew. */
  readonly outages?: string[];
  /** Workloads that lose pods to a NoExecute taint. */
  readonly evictions?: Eviction[];
}

/** Pods that a taint evicts. */
export interface Eviction {
  /** The id of their workload. */
  readonly workload: string;
  /** How many. */
  readonly pods: number;
  /** The time from the event to the eviction; absent if they tolerate it for ever. */
  readonly afterSeconds?: number;
}

/** One root cause. */
export interface Finding {
  /** A stable, readable id. */
  readonly rule: string;
  /** How grave it is. */
  readonly severity: Severity;
  /** The id of the workload, or of the other object, that it is about. */
  readonly workload: string;
  /** The what-if in which it arises, such as `drain node-1`; absent for the first deployment. */
  readonly scenario?: string;
  /** One line that says what happens. */
  readonly message: string;
  /** Sentences that say why. */
  readonly explanation: string[];
  /** Every reason, for each group of alike nodes. */
  readonly nodes: NodeGroupReasons[];
  /** Other workloads that fail for the same cause. */
  readonly sameCause: string[];
  /** Workloads that wait only because this one does. */
  readonly dependents: string[];
  /** Changes that were checked: with any one of them the finding is gone, and no new error comes. */
  readonly fixes: Fix[];
  /** Where the workload, or the rule at fault, was written. */
  readonly location: SourceLocation;
  /** The user's reason, if the finding is accepted. */
  readonly acceptedBecause?: string;
}

/** Why a group of nodes turns a pod away. */
export interface NodeGroupReasons {
  /** The first few names. */
  readonly names: string[];
  /** The number of nodes in the group. */
  readonly count: number;
  /** Empty if the nodes are open to the pod. */
  readonly reasons: string[];
}

/** A change that was checked. */
export interface Fix {
  /** What to do. */
  readonly description: string;
  /** The fields to change. */
  readonly edits: FieldEdit[];
  /** The nodes to add. */
  readonly addNodes: NodeAddition[];
  /** The Kubernetes objects to add. */
  readonly addObjects: any[];
}

/** A change to one field of a manifest or of an inventory's object. */
export interface FieldEdit {
  /** `Kind/namespace/name`; the namespace of a cluster-wide object is `default`. */
  readonly objectId: string;
  /** Keys and list indexes that lead to the field. Missing parents are made. */
  readonly path: any[];
  /** The new value; absent to remove the field. */
  readonly value?: any;
}

/** New nodes with the labels, taints and size of a known one, but their own hostnames and none of its pods. */
export interface NodeAddition {
  /** The name of the node to copy. */
  readonly like: string;
  /** How many to add. */
  readonly count: number;
  /** Labels that differ, such as a new zone. */
  readonly labels?: { [key: string]: string };
  /** Allocatable amounts that differ. */
  readonly allocatable?: { [resource: string]: string };
}

/** How much of one resource is requested. */
export interface ResourceUsage {
  /** `cpu` (in millicores), `memory` (in bytes), `pods`, or another resource's name. */
  readonly resource: string;
  /** The sum of the pods' requests and of reserved capacity. */
  readonly requested: number;
  /** What there is. */
  readonly allocatable: number;
}

/** The use of one pool. */
export interface PoolUsage {
  /** The pool's name. */
  readonly name: string;
  /** The number of nodes. */
  readonly nodes: number;
  /** CPU, memory and pods, and then any extended resource that a pod requests. */
  readonly usage: ResourceUsage[];
}

/** The nodes that an autoscaled pool needs in one zone. */
export interface NodeDemand {
  /** The pool's name. */
  readonly pool: string;
  /** The zone, if its nodes have one. */
  readonly zone?: string;
  /** Nodes in the inventory. */
  readonly present: number;
  /** Nodes needed once the manifests are applied. */
  readonly atRest: number;
  /** Nodes needed with every HorizontalPodAutoscaler at its maximum. */
  readonly atPeak: number;
  /** Present nodes whose pods would all fit elsewhere, at rest. */
  readonly removable: string[];
}

/** How much further a workload can grow. */
export interface Headroom {
  /** The id of the workload. */
  readonly workload: string;
  /** Replicas in the manifests. */
  readonly replicas: number;
  /** How many more get a node, in the worst run found. */
  readonly additionalReplicas: number;
  /** What runs out first, as a sentence. */
  readonly limitedBy: string;
  /** Why each group of nodes takes no more. */
  readonly nodes: NodeGroupReasons[];
  /** kube-scheduler's own words for the first pod that does not fit; absent if admission refuses it. */
  readonly message?: string;
  /** What the checker had to assume, or could not model. */
  readonly assumptions: string[];
}
