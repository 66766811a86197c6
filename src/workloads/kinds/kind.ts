import { PodSource } from './pod-source';
import { FieldPath } from '../../kubernetes/objects';
import { KubeObject, LabelSelector } from '../../kubernetes/types';

/** The fields that placement constructs write. Each has its core form. */
export type PlacementField =
  | 'nodeSelector' | 'nodeAffinity' | 'podAffinity' | 'podAntiAffinity' | 'tolerations' | 'topologySpreadConstraints'
  | 'schedulerName' | 'rollingUpdate';

export type PlacementPaths = Readonly<Partial<Record<PlacementField, FieldPath>>>;

/** A value that an operator uses only while the field is unset. Whoever writes into the field must write this first. */
export interface ImpliedValue {
  readonly path: FieldPath;
  readonly value: unknown;
}

/** A set of alike pods, with what a construct must know to place them. */
export interface PodSet extends PodSource {
  /** A field that is left out cannot be expressed. */
  readonly writable: PlacementPaths;
  /** Selects these pods in every revision and run; absent if they have no labels. */
  readonly identity?: LabelSelector;
  readonly implied?: readonly ImpliedValue[];
  /** The id of another object whose pod template this one uses, and where rules therefore belong. */
  readonly templateFrom?: string;
  /** The operator makes a PodDisruptionBudget of its own. */
  readonly hasOwnBudget?: boolean;
}

/** Finds another object of the same manifests by `Kind/namespace/name`. */
export type Lookup = (id: string) => KubeObject | undefined;

/** One row of the table of kinds. */
export interface Kind {
  readonly group: string;
  readonly kind: string;
  /** Set where only the object of this name makes pods. */
  readonly name?: string;
  /** For a kind that keeps its settings as text: `writable` paths lead into the unpacked object. */
  readonly packing?: {
    unpack(object: KubeObject): KubeObject;
    pack(object: KubeObject): KubeObject;
  };
  /** The object's pods, or why they cannot be known. */
  podSets(object: KubeObject, lookup: Lookup): PodSet[] | string;
}
