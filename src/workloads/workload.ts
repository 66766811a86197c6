import { Context } from './context';
import { Manifest } from '../input';
import { PodSource } from './kinds/pod-source';
import { namespaceOf, valueAt } from '../kubernetes/objects';

/** A set of alike pods, and the controller that keeps them running. */
export interface Workload {
  readonly id: string;
  readonly manifest: Manifest;
  readonly source: PodSource;
  /** Whether it comes from the manifests under check, rather than from the inventory. */
  readonly own: boolean;
  /** Unused for a DaemonSet. */
  readonly replicas: number;
  /** The most that its autoscaler allows. */
  readonly peakReplicas?: number;
  /** Its pod is run by a kubelet from a file, and so never moves. */
  readonly isStatic?: boolean;
}

interface ReplicaRange {
  readonly min: number;
  readonly max: number;
}

const KEDA_MAX_REPLICAS = 100;

/** The bounds that HorizontalPodAutoscalers and KEDA set, by the id of their target. */
export function replicaRanges({ catalog }: Context): Map<string, ReplicaRange> {
  const rangeOf = ({ object }: Manifest, minField: string, maxField: string): [string, ReplicaRange] => {
    const { kind = 'Deployment', name } = valueAt<{ kind?: string; name?: string }>(object, ['spec', 'scaleTargetRef']) ?? {};
    const count = (field: string, fallback: number): number => {
      const value = valueAt<number>(object, ['spec', field]);
      return Number.isInteger(value) ? value! : fallback;
    };
    // A workload that scales to zero must still be able to start.
    const min = Math.max(1, count(minField, 1));
    return [`${kind}/${namespaceOf(object)}/${name}`, { min, max: Math.max(min, count(maxField, KEDA_MAX_REPLICAS)) }];
  };
  return new Map([
    ...catalog.all('ScaledObject').map((manifest) => rangeOf(manifest, 'minReplicaCount', 'maxReplicaCount')),
    ...catalog.all('HorizontalPodAutoscaler').map((manifest) => rangeOf(manifest, 'minReplicas', 'maxReplicas')),
  ]);
}

/** An autoscaler keeps the replicas within its range, unless they are set to zero. */
export function replicasWithin(declared: number, running: number, range: ReplicaRange | undefined): number {
  return !range || declared === 0 ? declared : Math.min(range.max, Math.max(range.min, declared, running));
}
