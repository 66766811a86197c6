import { claimTemplate, metadata, podTemplate } from './pod-shapes';
import { count, countOrPercent, flag, labels, oneOf, text } from './scalars';
import { labelSelector } from './selector-shapes';
import { Fault, fault, listOf, partOf, struct } from './shape';
import { formatRequirement, matchesRequirement, requirementsOf } from '../../kubernetes/selectors';
import { ClaimTemplate, IntOrPercent, LabelSelector, Labels, PodTemplate, UpdateStrategy } from '../../kubernetes/types';

function* selectsOwnPods({ selector, template }: { selector: LabelSelector; template: PodTemplate }): Iterable<Fault> {
  const requirements = requirementsOf(selector);
  const unmet = requirements.find((requirement) => !matchesRequirement(requirement, template.metadata?.labels ?? {}));
  if (requirements.length === 0) {
    yield fault('is empty; it must select the labels of the pod template', 'selector');
  } else if (unmet) {
    yield fault(`asks for ${formatRequirement(unmet)}, which spec.template.metadata.labels does not meet`, 'selector');
  }
}

function selectsOwnPodsByMap({ selector, template }: { selector?: Labels; template: PodTemplate }): Iterable<Fault> {
  return Object.keys(selector ?? {}).length > 0 ? selectsOwnPods({ selector: { matchLabels: selector }, template }) : [];
}

function* namesItsClaims(template: ClaimTemplate): Iterable<Fault> {
  if (!template.metadata?.name) {
    yield fault('is required', 'metadata', 'name');
  }
}

function isZero(amount: IntOrPercent): boolean {
  return parseInt(String(amount), 10) === 0;
}

function* canProgress(maxSurge: IntOrPercent, maxUnavailable: IntOrPercent): Iterable<Fault> {
  if (isZero(maxSurge) && isZero(maxUnavailable)) {
    yield fault('cannot be 0 while maxSurge is 0, since no pod could ever be replaced', 'rollingUpdate', 'maxUnavailable');
  }
  if (typeof maxUnavailable === 'string' && parseInt(maxUnavailable, 10) > 100) {
    yield fault('must be at most 100%', 'rollingUpdate', 'maxUnavailable');
  }
}

function* rollsOnlyIfRolling({ type, rollingUpdate }: UpdateStrategy): Iterable<Fault> {
  if (rollingUpdate && type && type !== 'RollingUpdate') {
    yield fault(`must be left out with type ${type}`, 'rollingUpdate');
  }
}

function* isDeploymentStrategy(strategy: UpdateStrategy): Iterable<Fault> {
  yield* rollsOnlyIfRolling(strategy);
  yield* canProgress(strategy.rollingUpdate?.maxSurge ?? '25%', strategy.rollingUpdate?.maxUnavailable ?? '25%');
}

function* isDaemonSetStrategy({ type, rollingUpdate: { maxSurge = 0, maxUnavailable = 1 } = {} }: UpdateStrategy): Iterable<Fault> {
  if (type === 'OnDelete') {
    return;
  }
  if (!isZero(maxSurge) && !isZero(maxUnavailable)) {
    yield fault('needs maxUnavailable: 0 in a DaemonSet', 'rollingUpdate', 'maxSurge');
  }
  yield* canProgress(maxSurge, maxUnavailable);
}

const surging = struct({ maxSurge: countOrPercent, maxUnavailable: countOrPercent });
const selecting = { selector: labelSelector, template: podTemplate };
const selectorRules = { required: ['template'], expected: ['selector'], rule: selectsOwnPods };

export const deploymentSpec = partOf({
  ...selecting,
  replicas: count,
  strategy: struct({ type: oneOf('', 'RollingUpdate', 'Recreate'), rollingUpdate: surging }, { rule: isDeploymentStrategy }),
  paused: flag,
}, 'minReadySeconds revisionHistoryLimit progressDeadlineSeconds', selectorRules);

export const replicaSetSpec = partOf({ ...selecting, replicas: count }, 'minReadySeconds', selectorRules);

export const replicationControllerSpec = partOf(
  { selector: labels, template: podTemplate, replicas: count },
  'minReadySeconds',
  { required: ['template'], rule: selectsOwnPodsByMap },
);

export const statefulSetSpec = partOf({
  ...selecting,
  replicas: count,
  podManagementPolicy: oneOf('', 'OrderedReady', 'Parallel'),
  updateStrategy: struct(
    { type: oneOf('', 'RollingUpdate', 'OnDelete'), rollingUpdate: struct({ partition: count, maxUnavailable: countOrPercent }) },
    { rule: rollsOnlyIfRolling },
  ),
  volumeClaimTemplates: listOf({ ...claimTemplate, rule: namesItsClaims }),
  ordinals: struct({ start: count }),
}, 'serviceName minReadySeconds revisionHistoryLimit persistentVolumeClaimRetentionPolicy', selectorRules);

export const daemonSetSpec = partOf({
  ...selecting,
  updateStrategy: struct({ type: oneOf('', 'RollingUpdate', 'OnDelete'), rollingUpdate: surging }, { rule: isDaemonSetStrategy }),
}, 'minReadySeconds revisionHistoryLimit', selectorRules);

export const jobSpec = partOf(
  { ...selecting, parallelism: count, completions: count, completionMode: text, suspend: flag },
  `activeDeadlineSeconds podFailurePolicy successPolicy backoffLimit backoffLimitPerIndex maxFailedIndexes manualSelector
   ttlSecondsAfterFinished podReplacementPolicy managedBy`,
  { required: ['template'] },
);

export const cronJobSpec = partOf(
  { jobTemplate: partOf({ metadata, spec: jobSpec }, '', { required: ['spec'] }), suspend: flag, concurrencyPolicy: text },
  'schedule timeZone startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit',
  { required: ['jobTemplate'] },
);
