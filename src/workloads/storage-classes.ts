import { Context } from './context';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/labels';
import { nameOf, valueAt } from '../kubernetes/objects';
import { KubeObject, Labels, Requirement } from '../kubernetes/types';

/** How a class makes new volumes. */
export interface Provisioning {
  readonly driver?: string;
  /** Where it may make them; anywhere, if absent. */
  readonly allowed?: readonly (readonly Requirement[])[];
  /** A single-node volume stays with its first node's value of this label. Absent for a regional one. */
  readonly staysWith?: string;
}

export interface StorageClass {
  readonly waitsForPod: boolean;
  readonly provisioning?: Provisioning;
}

interface StorageClassObject extends KubeObject {
  readonly provisioner?: string;
  readonly volumeBindingMode?: string;
  readonly parameters?: Labels;
  readonly allowedTopologies?: readonly { readonly matchLabelExpressions?: readonly { key: string; values?: string[] }[] }[];
}

const DEFAULT_ANNOTATIONS = ['storageclass.kubernetes.io/is-default-class', 'storageclass.beta.kubernetes.io/is-default-class'];
const REGIONAL_ANNOTATION = 'cdk8s-placement/regional';
const NODE_LOCAL_PROVISIONERS = /local-path|topolvm|openebs\.io\/local|(local|zfs)\.csi\.openebs\.io|hostpath/i;

export const ASSUMED_CLASS: StorageClass = { waitsForPod: true, provisioning: { staysWith: ZONE_LABEL } };

/** Of several default classes, the newest counts; those in the manifests come last. */
export function defaultClassName({ catalog }: Context): string | undefined {
  const created = (object: KubeObject): string => String(valueAt(object, ['metadata', 'creationTimestamp']) ?? 'later');
  return catalog
    .all('StorageClass')
    .map(({ object }) => object)
    .filter(({ metadata }) => DEFAULT_ANNOTATIONS.some((annotation) => metadata?.annotations?.[annotation] === 'true'))
    .sort((a, b) => created(b).localeCompare(created(a)))
    .map(nameOf)[0];
}

export function storageClassOf(object: StorageClassObject): StorageClass {
  const { provisioner = '', volumeBindingMode, allowedTopologies = [] } = object;
  const allowed = allowedTopologies.map(({ matchLabelExpressions = [] }) =>
    matchLabelExpressions.map((each) => ({ ...each, operator: 'In' })),
  );
  const staysWith = NODE_LOCAL_PROVISIONERS.test(provisioner) ? HOSTNAME_LABEL : ZONE_LABEL;
  const provisioning = {
    driver: provisioner,
    allowed: allowed.length > 0 ? allowed : undefined,
    staysWith: isRegional(object) ? undefined : staysWith,
  };
  return {
    waitsForPod: volumeBindingMode === 'WaitForFirstConsumer',
    provisioning: provisioner === 'kubernetes.io/no-provisioner' ? undefined : provisioning,
  };
}

function isRegional({ metadata, parameters = {} }: StorageClassObject): boolean {
  return (
    metadata?.annotations?.[REGIONAL_ANNOTATION] === 'true' ||
    Object.values(parameters).some((value) => /^regional-pd$|^hyperdisk-balanced-high-availability$|_ZRS$/.test(value))
  );
}
