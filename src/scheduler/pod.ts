import { PodType } from './pod-type';
import { Claim } from '../workloads/claims';
import { Workload } from '../workloads/workload';

export const NO_NODE = -1;

export interface Pod {
  readonly type: PodType;
  readonly workload: Workload;
  /** Tells a StatefulSet's pods apart; 0 for all others. */
  readonly ordinal: number;
  readonly claims: readonly Claim[];
  /** The node that a DaemonSet made it for. */
  readonly pin: number;
  /** Equal for pods that could swap places unnoticed. */
  readonly identity: number;
  /** It runs a template that the manifests replace. */
  readonly outdated: boolean;
  node: number;
  /** Its position in the cluster's list of the pods of its type, while it has a node. */
  position: number;
  terminating: boolean;
}

export function isRunning(pod: Pod): boolean {
  return pod.node !== NO_NODE && !pod.terminating;
}
