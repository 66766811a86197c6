import { metadata, partialPodSpec, claimTemplate } from './pod-shapes';
import { count, countOrPercent, didYouMean, text } from './scalars';
import { labelSelector } from './selector-shapes';
import { Fault, fault, listOf, partOf } from './shape';
import { faultsOf } from './walker';
import { isRecord } from '../../input/document';
import { FieldPath, valueAt } from '../../kubernetes/objects';
import { likelyIntent } from '../../kubernetes/spelling';
import { KubeObject } from '../../kubernetes/types';
import { PodSource, WorkloadField } from '../kinds/pod-source';

const SPELLING_CHECKED: readonly WorkloadField[] = [
  'replicas', 'nodeSelector', 'affinity', 'tolerations', 'topologySpreadConstraints', 'priorityClassName',
];

const PODS = partOf({ template: partOf({ metadata, spec: partialPodSpec }) });

const CONTROL = partOf({
  namespace: text,
  replicas: count,
  selector: labelSelector,
  strategy: partOf({ type: text, rollingUpdate: partOf({ maxSurge: countOrPercent, maxUnavailable: countOrPercent, partition: count }) }),
  claimTemplates: listOf(claimTemplate),
});

/** Faults in the pods that an operator makes of its resource, with paths into that resource where they are known. */
export function* derivedPodFaults(object: KubeObject, source: PodSource): Iterable<Fault> {
  const faults = [...faultsOf({ template: source.template }, PODS, 'strict'), ...faultsOf(source, CONTROL, 'lenient')];
  for (const { path, cause } of faults) {
    yield { path: pathInObject(path, source), cause };
  }
  for (const field of SPELLING_CHECKED) {
    yield* slipsAlong(object, source.paths[field] ?? []);
  }
}

function pathInObject(path: FieldPath, { paths }: PodSource): FieldPath {
  const inPodSpec = path[0] === 'template' && path[1] === 'spec';
  const [field, ...rest] = inPodSpec ? path.slice(2) : path;
  const home = paths[field as WorkloadField] ?? (inPodSpec && paths.podSpec ? [...paths.podSpec, field].filter(Boolean) : undefined);
  return home ? [...home, ...rest] : path;
}

// We do not know an operator's other fields, so a slip must be a close one: `ruleSelector` is none for `nodeSelector`.
function* slipsAlong(object: KubeObject, path: FieldPath): Iterable<Fault> {
  const missing = path.findIndex((_, index) => valueAt(object, path.slice(0, index + 1)) === undefined);
  const parentPath = path.slice(0, missing);
  const parent = missing < 0 ? undefined : valueAt(object, parentPath);
  const intent = String(path[missing]);
  for (const key of isRecord(parent) ? Object.keys(parent) : []) {
    if (key[0]?.toLowerCase() === intent[0] && Math.abs(key.length - intent.length) <= 1 && likelyIntent(key, [intent])) {
      yield fault(`is not a field${didYouMean(intent)}`, ...parentPath, key);
    }
  }
}
