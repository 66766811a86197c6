import { FailOn } from '../../analysis/options';
import { InputError } from '../../input';
import { formatPath } from '../../kubernetes/objects';
import { count, flag, oneOf, reference, text } from '../../workloads/validation/scalars';
import { ScalarShape, listOf, mapOf, struct } from '../../workloads/validation/shape';
import { faultsOf } from '../../workloads/validation/walker';

const texts = listOf(text);

const version: ScalarShape = {
  type: 'scalar',
  check: (value) => (typeof value === 'string' ? undefined : 'must be in quotes, as in "1.30", since YAML reads 1.30 as the number 1.3'),
};

const PROPERTIES = struct({
  inventory: texts,
  defaultNamespace: reference,
  customKinds: texts,
  baseline: text,
  kubernetesVersion: version,
  failOn: oneOf(...Object.values(FailOn)),
  accept: listOf(struct({ rule: text, workload: text, reason: text, scenario: text }, { required: ['rule', 'workload', 'reason'] })),
  whatIfs: struct({
    rollouts: flag,
    rolloutAllAtOnce: flag,
    drain: texts,
    drainEachNode: flag,
    lose: listOf(struct({ nodes: texts }, { required: ['nodes'] })),
    loseAnyNode: flag,
    loseAnyZone: flag,
    taint: listOf(struct({ node: text, taint: text }, { required: ['node', 'taint'] })),
    scale: mapOf(count),
    peak: flag,
    nodeMonitorGraceSeconds: count,
  }),
}, { required: ['inventory'] });

/** No compiler has seen what `cdk8s.yaml` holds, and a misspelt what-if would pass in silence. */
export function validateProperties(properties: unknown): void {
  const faults = faultsOf(properties, PROPERTIES, 'strict');
  if (faults.length > 0) {
    throw new InputError(faults.map(({ path, cause }) => `${formatPath(['properties', ...path])}: ${cause}`).join('\n'), { file: 'cdk8s.yaml' });
  }
}
