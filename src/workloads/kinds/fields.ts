import { PlacementPaths, PodSet } from './kind';
import { WorkloadField } from './pod-source';
import { FieldPath, idOf, nameOf, namespaceOf, valueAt } from '../../kubernetes/objects';
import { KubeObject, LabelSelector, Labels, PodSpec, PodTemplate } from '../../kubernetes/types';

type FieldPaths = Pick<PodSet, 'paths' | 'writable'>;

/** The four fields that operators most often copy from the Pod API. */
export const COMMON_FIELDS = ['nodeSelector', 'affinity', 'tolerations', 'topologySpreadConstraints'] as const;

export type PodField = Exclude<WorkloadField, 'replicas' | 'strategy' | 'podSpec'> | 'schedulerName';
export type PodFieldPaths = Partial<Record<PodField, FieldPath>>;

export function fieldsUnder(parent: FieldPath, fields: readonly PodField[]): PodFieldPaths {
  return Object.fromEntries(fields.map((field) => [field, [...parent, field]]));
}

/** Both views of where an object keeps fields of the Pod API: the checker's, and the constructs'. */
export function pathsOf({ schedulerName, ...paths }: PodFieldPaths, others: PodSet['paths'] = {}): FieldPaths {
  const { nodeSelector, affinity, tolerations, topologySpreadConstraints } = paths;
  const affinities: PlacementPaths | undefined = affinity && {
    nodeAffinity: [...affinity, 'nodeAffinity'],
    podAffinity: [...affinity, 'podAffinity'],
    podAntiAffinity: [...affinity, 'podAntiAffinity'],
  };
  return { paths: { ...paths, ...others }, writable: { nodeSelector, ...affinities, tolerations, topologySpreadConstraints, schedulerName } };
}

/** The paths into a whole core pod spec. */
export function podSpecPaths(podSpec: FieldPath, others: PodSet['paths'] = {}): FieldPaths {
  const fields = fieldsUnder(podSpec, [...COMMON_FIELDS, 'priorityClassName', 'containers', 'initContainers', 'schedulerName']);
  return pathsOf(fields, { podSpec, ...others });
}

/** A pod spec of those fields that the object sets. */
export function readFields(object: KubeObject, fields: PodFieldPaths): PodSpec {
  const entries = Object.entries(fields).map(([field, path]) => [field, valueAt(object, path)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function withLabels(template: PodTemplate | undefined, labels: Labels): PodTemplate {
  return { ...template, metadata: { ...template?.metadata, labels: { ...template?.metadata?.labels, ...labels } } };
}

export function selectorOf(labels: Labels | undefined): LabelSelector | undefined {
  return labels && Object.keys(labels).length > 0 ? { matchLabels: labels } : undefined;
}

/** What most pod sets take from their object unchanged. */
export function naming(object: KubeObject, part?: string): Pick<PodSet, 'id' | 'namespace' | 'owner'> {
  return {
    id: part === undefined ? idOf(object) : `${idOf(object)}/${part}`,
    namespace: namespaceOf(object),
    owner: { kind: object.kind, name: nameOf(object) },
  };
}

/** The items of a list field; none if it is no list. */
export function itemsAt<T>(root: unknown, path: FieldPath): readonly T[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}
