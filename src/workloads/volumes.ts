import { Manifest } from '../input';
import { REGION_LABEL, ZONE_LABEL } from '../kubernetes/labels';
import { nameOf, valueAt } from '../kubernetes/objects';
import { parseQuantity } from '../kubernetes/quantity';
import { LabelledNode, matchesAll, matchesSelector } from '../kubernetes/selectors';
import { ClaimSpec, Labels, NodeSelectorTerm, Quantity, Requirement } from '../kubernetes/types';

export const ZONE_LABELS: Labels = {
  [ZONE_LABEL]: ZONE_LABEL,
  [REGION_LABEL]: REGION_LABEL,
  'failure-domain.beta.kubernetes.io/zone': ZONE_LABEL,
  'failure-domain.beta.kubernetes.io/region': REGION_LABEL,
};

export interface PersistentVolume {
  readonly name: string;
  readonly labels: Labels;
  /** The nodes that can reach it; any, if absent. */
  readonly reach?: readonly (readonly Requirement[])[];
  /** A run sets this when it gives the volume to a claim. */
  taken: boolean;
}

/** A volume that exists before any pod does. */
export interface StaticVolume extends PersistentVolume {
  readonly size: bigint;
  readonly spec: VolumeSpec;
}

interface VolumeSpec {
  readonly capacity?: { readonly storage?: Quantity };
  readonly accessModes?: readonly string[];
  readonly storageClassName?: string;
  readonly volumeMode?: string;
  readonly claimRef?: { readonly namespace?: string; readonly name?: string };
  readonly csi?: { readonly driver?: string };
  readonly nodeAffinity?: { readonly required?: { readonly nodeSelectorTerms?: readonly NodeSelectorTerm[] } };
}

export function staticVolumeOf({ object }: Manifest): StaticVolume {
  const spec = valueAt<VolumeSpec>(object, ['spec']) ?? {};
  return {
    name: nameOf(object),
    labels: object.metadata?.labels ?? {},
    reach: spec.nodeAffinity?.required?.nodeSelectorTerms?.map(({ matchExpressions = [] }) => matchExpressions),
    taken: spec.claimRef !== undefined || (valueAt(object, ['status', 'phase']) ?? 'Available') !== 'Available',
    size: parseQuantity(spec.capacity?.storage ?? 0) ?? BigInt(0),
    spec,
  };
}

export function reaches(reach: PersistentVolume['reach'], node: LabelledNode): boolean {
  return reach?.some((requirements) => matchesAll(requirements, node.labels)) ?? true;
}

export function sizeOfClaim(claim: ClaimSpec): bigint {
  return parseQuantity(claim.resources?.requests?.storage ?? 0) ?? BigInt(0);
}

export function suits({ spec, size, labels }: StaticVolume, claim: ClaimSpec, className: string): boolean {
  return (spec.storageClassName ?? '') === className
    && size >= sizeOfClaim(claim)
    && (spec.volumeMode ?? 'Filesystem') === (claim.volumeMode ?? 'Filesystem')
    && (claim.accessModes ?? []).every((mode) => spec.accessModes?.includes(mode))
    && matchesSelector(claim.selector ?? {}, labels);
}
