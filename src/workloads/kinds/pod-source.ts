import { FieldPath } from '../../kubernetes/objects';
import { ClaimTemplate, LabelSelector, PodTemplate, UpdateStrategy } from '../../kubernetes/types';

/** The built-in controller whose behaviour a set of pods follows. A CronJob is one Job; a ReplicationController is a ReplicaSet. */
export type Controller = 'Deployment' | 'ReplicaSet' | 'StatefulSet' | 'DaemonSet' | 'Job' | 'Pod';

/** The fields of an object that a fix may change or a finding may point at. */
export type WorkloadField =
  | 'replicas' | 'strategy' | 'nodeSelector' | 'affinity' | 'tolerations' | 'topologySpreadConstraints'
  | 'priorityClassName' | 'containers' | 'initContainers' | 'podSpec';

/** One set of alike pods that an object makes, directly or through its operator. */
export interface PodSource {
  /** `Kind/namespace/name` of the object, with `/part` added where it makes several sets. */
  readonly id: string;
  /** Where the pods run, which for some operators is not the object's namespace. */
  readonly namespace: string;
  readonly controller: Controller;
  /** The built-in object that owns the pods in a live cluster, by kind and name. A StatefulSet's name is also in its claims' names. */
  readonly owner: { readonly kind: string; readonly name: string };
  /** With the labels, rules and requests that an operator adds. */
  readonly template: PodTemplate;
  readonly selector?: LabelSelector;
  /** The label that tells one revision's pods from the next, such as `pod-template-hash`. */
  readonly revisionLabel?: string;
  /** Pods that run at once, with defaults applied. Unused for a DaemonSet. */
  readonly replicas: number;
  readonly strategy?: UpdateStrategy;
  /** A StatefulSet that makes each pod only once the one before it runs. */
  readonly ordered?: boolean;
  readonly firstOrdinal?: number;
  readonly claimTemplates?: readonly ClaimTemplate[];
  /** Where the object keeps a field in its core form; a field that it lacks or shapes otherwise is left out. */
  readonly paths: Readonly<Partial<Record<WorkloadField, FieldPath>>>;
  /** What had to be assumed about the operator, as sentences for the report. */
  readonly assumptions?: readonly string[];
}
