import { choiceFault, integer, labelKey, labelKeyFault, labelValue, oneOf, reference, seconds, textThat } from './scalars';
import { labelSelector, nodeSelector, nodeSelectorTerm, weight } from './selector-shapes';
import { Fault, fault, listOf, struct } from './shape';
import { requirementsOf } from '../../kubernetes/selectors';
import { TAINT_EFFECTS } from '../../kubernetes/taints';
import { PodAffinityTerm, Toleration, TopologySpreadConstraint } from '../../kubernetes/types';

function* labelKeysSuitSelector({ labelSelector: selector, matchLabelKeys = [], mismatchLabelKeys = [] }: PodAffinityTerm): Iterable<Fault> {
  if (!selector && matchLabelKeys.length + mismatchLabelKeys.length > 0) {
    yield fault('is required with matchLabelKeys or mismatchLabelKeys', 'labelSelector');
  }
  for (const [index, key] of matchLabelKeys.entries()) {
    if (mismatchLabelKeys.includes(key)) {
      yield fault(`${key} is also in mismatchLabelKeys`, 'matchLabelKeys', index);
    } else if (requirementsOf(selector ?? {}).some((requirement) => requirement.key === key)) {
      yield fault(`${key} is also in labelSelector; keep it in one of the two`, 'matchLabelKeys', index);
    }
  }
}

function* isCoherentConstraint(constraint: TopologySpreadConstraint): Iterable<Fault> {
  if (constraint.minDomains !== undefined && constraint.whenUnsatisfiable !== 'DoNotSchedule') {
    yield fault('can be used only with whenUnsatisfiable: DoNotSchedule', 'minDomains');
  }
  yield* labelKeysSuitSelector(constraint);
}

function* hasNoRepeatedConstraint(constraints: readonly TopologySpreadConstraint[]): Iterable<Fault> {
  const seen = new Set<string>();
  for (const [index, { topologyKey, whenUnsatisfiable }] of constraints.entries()) {
    if (seen.size === seen.add(`${topologyKey} ${whenUnsatisfiable}`).size) {
      yield fault(`an earlier constraint also has topologyKey ${topologyKey} and ${whenUnsatisfiable}; keep one of them`, index);
    }
  }
}

function* isCoherentToleration({ key, operator, value, effect, tolerationSeconds }: Toleration): Iterable<Fault> {
  if (operator === 'Exists' && value) {
    yield fault('must be left out with operator Exists; did you mean operator Equal?', 'value');
  }
  if (!key && operator !== 'Exists') {
    yield fault('is required, unless operator is Exists, which then tolerates every taint', 'key');
  }
  if (tolerationSeconds !== undefined && effect !== 'NoExecute') {
    yield fault('can be used only with effect NoExecute', 'tolerationSeconds');
  }
}

const podAffinityTerm = struct({
  topologyKey: labelKey,
  labelSelector,
  namespaces: listOf(reference),
  namespaceSelector: labelSelector,
  matchLabelKeys: listOf(labelKey),
  mismatchLabelKeys: listOf(labelKey),
}, { required: ['topologyKey'], rule: labelKeysSuitSelector });

const podAffinity = struct({
  requiredDuringSchedulingIgnoredDuringExecution: listOf(podAffinityTerm),
  preferredDuringSchedulingIgnoredDuringExecution: listOf(struct({ weight, podAffinityTerm }, { required: ['weight', 'podAffinityTerm'] })),
});

export const affinity = struct({
  nodeAffinity: struct({
    requiredDuringSchedulingIgnoredDuringExecution: nodeSelector,
    preferredDuringSchedulingIgnoredDuringExecution: listOf(struct({ weight, preference: nodeSelectorTerm }, { required: ['weight', 'preference'] })),
  }),
  podAffinity,
  podAntiAffinity: podAffinity,
});

export const topologySpreadConstraints = listOf(struct({
  maxSkew: integer(1),
  topologyKey: textThat((key) => (key === '' ? 'must name a node label' : undefined)),
  whenUnsatisfiable: oneOf('DoNotSchedule', 'ScheduleAnyway'),
  labelSelector,
  minDomains: integer(1),
  nodeAffinityPolicy: oneOf('Honor', 'Ignore'),
  nodeTaintsPolicy: oneOf('Honor', 'Ignore'),
  matchLabelKeys: listOf(labelKey),
}, { required: ['maxSkew', 'topologyKey', 'whenUnsatisfiable'], rule: isCoherentConstraint }), hasNoRepeatedConstraint);

export const tolerations = listOf(struct({
  key: textThat((key) => (key === '' ? undefined : labelKeyFault(key))),
  // Only a format, since a dump of a later release may hold other operators.
  operator: textThat((operator) => choiceFault(operator, ['', 'Equal', 'Exists'])),
  value: labelValue,
  effect: oneOf('', ...TAINT_EFFECTS),
  tolerationSeconds: seconds,
}, { rule: isCoherentToleration }));
