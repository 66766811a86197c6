import { withNodeSelector } from './node-selector';
import { PodRefused, RefusalRule } from './refusal';
import { Manifest } from '../../input';
import { sortedBy } from '../../kubernetes/collections';
import { nameOf, valueAt } from '../../kubernetes/objects';
import { likelyIntent } from '../../kubernetes/spelling';
import { KubeObject, Labels, PodSpec, ResourceList, Toleration } from '../../kubernetes/types';
import { Catalog } from '../catalog';

interface PriorityClass extends KubeObject {
  readonly value?: number;
  readonly globalDefault?: boolean;
  readonly preemptionPolicy?: string;
}

const BUILT_IN_PRIORITIES = new Map([
  ['system-node-critical', 2_000_001_000],
  ['system-cluster-critical', 2_000_000_000],
]);

/** The pod's priority, or undefined if it names a class that does not exist. */
export function priorityOf(
  spec: PodSpec,
  catalog: Catalog,
): Pick<PodSpec, 'priority' | 'priorityClassName' | 'preemptionPolicy'> | undefined {
  const name = spec.priorityClassName;
  if (name && BUILT_IN_PRIORITIES.has(name)) {
    return { priority: BUILT_IN_PRIORITIES.get(name) };
  }
  const found: PriorityClass | undefined = name ? catalog.find('PriorityClass', name)?.object : defaultPriorityClass(catalog);
  if (!found) {
    return name ? undefined : { priority: 0 };
  }
  return { priority: found.value ?? 0, priorityClassName: nameOf(found), preemptionPolicy: found.preemptionPolicy };
}

function defaultPriorityClass(catalog: Catalog): PriorityClass | undefined {
  const defaults = catalog
    .all('PriorityClass')
    .map(({ object }): PriorityClass => object)
    .filter(({ globalDefault }) => globalDefault);
  return sortedBy(defaults, ({ value = 0 }) => [value])[0];
}

export function withPriority(spec: PodSpec, catalog: Catalog): PodSpec {
  const resolved =
    priorityOf(spec, catalog) ?? refuseUnknown('unknown-priority-class', 'PriorityClass', spec.priorityClassName!, catalog);
  const policy = resolved.preemptionPolicy ?? 'PreemptLowerPriority';
  if ((spec.priority ?? resolved.priority) !== resolved.priority || (spec.preemptionPolicy ?? policy) !== policy) {
    const explanation = [
      'The pod sets a priority or preemptionPolicy that differs from its class. Only a PriorityClass may set them.',
    ];
    throw new PodRefused({ rule: 'invalid-pod', explanation });
  }
  return { ...spec, ...resolved };
}

export function withRuntimeClass(spec: PodSpec, catalog: Catalog): PodSpec {
  const name = spec.runtimeClassName;
  const runtimeClass = name
    ? (catalog.find('RuntimeClass', name) ?? refuseUnknown('unknown-runtime-class', 'RuntimeClass', name, catalog))
    : undefined;
  const overhead = valueAt<ResourceList>(runtimeClass?.object, ['overhead', 'podFixed']);
  if (spec.overhead && !overhead) {
    throw new PodRefused({ rule: 'invalid-pod', explanation: ['The pod sets an overhead, which only a RuntimeClass may set.'] });
  }
  return runtimeClass ? withScheduling({ ...spec, overhead }, runtimeClass) : spec;
}

function withScheduling(spec: PodSpec, runtimeClass: Manifest): PodSpec {
  const { nodeSelector, tolerations = [] } =
    valueAt<{ nodeSelector?: Labels; tolerations?: Toleration[] }>(runtimeClass.object, ['scheduling']) ?? {};
  return { ...withNodeSelector(spec, nodeSelector, runtimeClass), tolerations: [...(spec.tolerations ?? []), ...tolerations] };
}

function refuseUnknown(rule: RefusalRule, kind: 'PriorityClass' | 'RuntimeClass', name: string, catalog: Catalog): never {
  const known = [
    ...catalog.all(kind).map(({ object }) => nameOf(object)),
    ...(kind === 'PriorityClass' ? BUILT_IN_PRIORITIES.keys() : []),
  ];
  const meant = likelyIntent(name, known);
  const explanation = [
    `The pod names the ${kind} "${name}", which neither the manifests nor the inventory has.${meant ? ` Did you mean "${meant}"?` : ''}`,
    `If the cluster has it, declare it: add the output of "kubectl get ${kind.toLowerCase()} -o yaml" to the inventory, or call inventory.addObject().`,
  ];
  throw new PodRefused({ rule, explanation });
}
