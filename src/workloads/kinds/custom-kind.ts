import { COMMON_FIELDS, PodFieldPaths, naming, pathsOf, podSpecPaths, readFields, selectorOf, withLabels } from './fields';
import { Kind, PodSet } from './kind';
import { InputError } from '../../input/input-error';
import { FieldPath, nameOf, valueAt } from '../../kubernetes/objects';
import { likelyIntent } from '../../kubernetes/spelling';
import { KubeObject, LabelSelector, Labels, PodTemplate, ResourceRequirements } from '../../kubernetes/types';

/**
 * Where a custom resource keeps its pods. Paths are keys joined by dots, such as `spec.template`.
 *
 * Give `podTemplatePath` if the kind holds a whole pod template, or else a path for each field of the Pod API that it has.
 */
export interface CustomKind {
  /** The API group, without the version, such as `example.com`. */
  readonly apiGroup: string;
  /** The kind's name. */
  readonly kind: string;
  /**
   * The path of a core pod template, with `metadata` and `spec`.
   *
   * @default - the kind has none
   */
  readonly podTemplatePath?: string;
  /**
   * The path of the number of pods.
   *
   * @default - always `defaultReplicas`
   */
  readonly replicasPath?: string;
  /**
   * The number of pods where the object gives none.
   *
   * @default 1
   */
  readonly defaultReplicas?: number;
  /**
   * The path of a label selector for the pods.
   *
   * @default - the pods are selected by `podLabels`, or else by their template's labels
   */
  readonly selectorPath?: string;
  /**
   * Labels that the operator gives the pods. `{name}` in a value stands for the object's name.
   *
   * @default - none
   */
  readonly podLabels?: { [key: string]: string };
  /**
   * The path of one container's `resources`, with `requests` and `limits`.
   *
   * @default - those in the pod template, if any
   */
  readonly resourcesPath?: string;
  /**
   * The path of a `nodeSelector` map.
   *
   * @default - the one in the pod template, if any
   */
  readonly nodeSelectorPath?: string;
  /**
   * The path of a core `affinity`.
   *
   * @default - the one in the pod template, if any
   */
  readonly affinityPath?: string;
  /**
   * The path of a list of `tolerations`.
   *
   * @default - the one in the pod template, if any
   */
  readonly tolerationsPath?: string;
  /**
   * The path of a list of `topologySpreadConstraints`.
   *
   * @default - the one in the pod template, if any
   */
  readonly topologySpreadConstraintsPath?: string;
}

const PATH_KEYS = ['podTemplatePath', 'replicasPath', 'selectorPath', 'resourcesPath', ...COMMON_FIELDS.map((field) => `${field}Path`)];
const KEYS = ['apiGroup', 'kind', 'defaultReplicas', 'podLabels', ...PATH_KEYS];

function faultIn(custom: CustomKind): string | undefined {
  if (typeof custom?.kind !== 'string' || typeof custom.apiGroup !== 'string' || custom.apiGroup.includes('/')) {
    return 'give a kind, and an apiGroup without the version, such as example.com';
  }
  for (const [key, value] of Object.entries(custom).filter((entry) => entry[1] !== undefined)) {
    if (!KEYS.includes(key)) {
      return `${key} is not a field; use ${likelyIntent(key, KEYS) ?? `one of ${KEYS.join(', ')}`}`;
    }
    if (PATH_KEYS.includes(key) && (typeof value !== 'string' || !/^[\w-]+(\.[\w-]+)*$/.test(value))) {
      return `${key} must be keys joined by dots, such as spec.template`;
    }
  }
  const { defaultReplicas = 1, podLabels = {} } = custom;
  if (!Number.isInteger(defaultReplicas) || defaultReplicas < 0) {
    return 'defaultReplicas must be a whole number from 0';
  }
  const isMap = typeof podLabels === 'object' && Object.values(podLabels ?? {}).every((value) => typeof value === 'string');
  return isMap ? undefined : 'podLabels must map keys to strings';
}

function split(path: string | undefined): FieldPath | undefined {
  return path?.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}

function podSetsOf(custom: CustomKind, object: KubeObject): PodSet[] | string {
  const read = <T>(path: string | undefined): T | undefined => (path === undefined ? undefined : valueAt<T>(object, split(path)!));
  const template = read<PodTemplate>(custom.podTemplatePath);
  if (custom.podTemplatePath !== undefined && template === undefined) {
    return `it has no pod template at ${custom.podTemplatePath}`;
  }
  const fields: PodFieldPaths = Object.fromEntries(
    COMMON_FIELDS.map((field) => [field, split(custom[`${field}Path`])]).filter(([, path]) => path !== undefined),
  );
  const inTemplate = template && podSpecPaths([...split(custom.podTemplatePath)!, 'spec']);
  const labels: Labels = Object.fromEntries(
    Object.entries(custom.podLabels ?? {}).map(([key, value]) => [key, value.replaceAll('{name}', () => nameOf(object))]),
  );
  const resources = read<ResourceRequirements>(custom.resourcesPath);
  const containers = resources || !template ? { containers: [{ name: 'main', resources }] } : {};
  const selector = read<LabelSelector>(custom.selectorPath) ?? selectorOf(labels) ?? selectorOf(template?.metadata?.labels);
  return [{
    ...naming(object),
    ...pathsOf({ ...inTemplate?.paths, schedulerName: inTemplate?.writable.schedulerName, ...fields }, { replicas: split(custom.replicasPath) }),
    controller: 'ReplicaSet',
    template: withLabels({ ...template, spec: { ...template?.spec, ...readFields(object, fields), ...containers } }, labels),
    selector,
    identity: selector,
    replicas: read<number>(custom.replicasPath) ?? custom.defaultReplicas ?? 1,
  }];
}

/** The table's row for a user's kind. Throws an InputError if the declaration is faulty. */
export function kindFrom(custom: CustomKind): Kind {
  const fault = faultIn(custom);
  if (fault !== undefined) {
    throw new InputError(`custom kind ${custom?.kind ?? 'without a name'}: ${fault}`);
  }
  return { group: custom.apiGroup, kind: custom.kind, podSets: (object) => podSetsOf(custom, object) };
}
