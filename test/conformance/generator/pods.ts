// Random parts of pod specs.
import { Dice } from './dice';
import { app, container, isIn } from './objects';
import { HOSTNAME_LABEL, NAMESPACE_NAME_LABEL, ZONE_LABEL } from '../../../src/kubernetes/labels';
import {
  Container, ContainerPort, LabelSelector, PodAffinityTerm, PodSpec, ResourceRequirements, TopologySpreadConstraint,
} from '../../../src/kubernetes/types';

type PodRule = 'podAffinity' | 'podAntiAffinity';

/** Joins parts of a spec: objects field by field, and lists end to end. */
export function merged(...parts: (PodSpec | undefined)[]): PodSpec {
  const join = (first: any, second: any): any => {
    if (Array.isArray(first) && Array.isArray(second)) {
      return [...first, ...second];
    }
    if (typeof first === 'object' && typeof second === 'object') {
      return Object.fromEntries(Object.keys({ ...first, ...second }).map((key) => [key, join(first[key], second[key])]));
    }
    return second ?? first;
  };
  return parts.reduce(join, {})!;
}

export function required(rule: PodRule, ...terms: PodAffinityTerm[]): PodSpec {
  return { affinity: { [rule]: { requiredDuringSchedulingIgnoredDuringExecution: terms } } };
}

export function preferred(rule: PodRule, weight: number, podAffinityTerm: PodAffinityTerm): PodSpec {
  return { affinity: { [rule]: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight, podAffinityTerm }] } } };
}

export const near = (name: string, topologyKey = HOSTNAME_LABEL): PodAffinityTerm => ({ labelSelector: app(name), topologyKey });
export const topologyKey = (dice: Dice): string => dice.pick([HOSTNAME_LABEL, ZONE_LABEL]);

export function controllerKind(dice: Dice): string {
  return dice.pick(['Deployment', 'Deployment', 'Deployment', 'StatefulSet', 'ReplicaSet', 'Job']);
}

export function podSelector(dice: Dice, apps: readonly string[]): LabelSelector {
  if (dice.chance(70)) {
    return app(dice.pick(apps));
  }
  return dice.pick<LabelSelector>([
    { matchExpressions: [isIn('app', ...dice.some(apps, 1, 2))] },
    { matchExpressions: [{ key: 'app', operator: 'NotIn', values: dice.some(apps, 1, 2) }] },
    { matchExpressions: [{ key: 'track', operator: dice.pick(['Exists', 'DoesNotExist']) }] },
    {},
  ]);
}

/** A term that may reach into the namespaces `default` and `other`, and may narrow by the label `track`. */
export function podTerm(dice: Dice, apps: readonly string[]): PodAffinityTerm {
  const labelSelector = dice.maybe(96, podSelector(dice, apps));
  const canNarrow = labelSelector?.matchLabels !== undefined;
  return {
    labelSelector,
    topologyKey: dice.pick([HOSTNAME_LABEL, HOSTNAME_LABEL, ZONE_LABEL, ZONE_LABEL, 'disk']),
    namespaces: dice.maybe(20, dice.some(['default', 'other'], 1, 2)),
    namespaceSelector: dice.maybe(25, dice.pick<LabelSelector>([
      {},
      { matchLabels: { team: 'blue' } },
      { matchLabels: { [NAMESPACE_NAME_LABEL]: 'default' } },
      { matchExpressions: [{ key: 'team', operator: 'NotIn', values: ['blue'] }] },
    ])),
    ...dice.maybe(canNarrow ? 25 : 0, { [dice.pick(['matchLabelKeys', 'mismatchLabelKeys'])]: ['track'] }),
  };
}

export function spreading(name: string, key: string, fields: Partial<TopologySpreadConstraint> = {}): PodSpec {
  return { topologySpreadConstraints: [{ maxSkew: 1, topologyKey: key, whenUnsatisfiable: 'DoNotSchedule', labelSelector: app(name), ...fields }] };
}

export function spreadPolicies(dice: Dice): Partial<TopologySpreadConstraint> {
  return {
    maxSkew: dice.pick([1, 1, 1, 2]),
    minDomains: dice.maybe(20, dice.between(2, 4)),
    nodeAffinityPolicy: dice.maybe(35, dice.pick(['Honor', 'Ignore'])),
    nodeTaintsPolicy: dice.maybe(50, dice.pick(['Honor', 'Honor', 'Ignore'])),
  };
}

export function hostPort(dice: Dice): ContainerPort {
  const port = dice.pick([8080, 8080, 9090]);
  const hostIP = dice.maybe(35, dice.pick(['0.0.0.0', '192.0.2.1', '192.0.2.2']));
  return { containerPort: port, hostPort: port, hostIP, protocol: dice.maybe(35, dice.pick(['TCP', 'UDP'])) };
}

/** Requests, limits, both or neither. */
export function resources(dice: Dice): ResourceRequirements {
  const cpu = dice.maybe(85, dice.pick(['100m', '250m', 0.5, '643.3m', '965m', 1, '1300m']));
  const memory = dice.maybe(75, dice.pick(['128Mi', '500M', '1Gi', '1.5Gi', '2e9', '1823000Ki']));
  const amounts = JSON.parse(JSON.stringify({ cpu, memory }));
  return dice.pick([{ requests: amounts }, { requests: amounts }, { limits: amounts }, { requests: amounts, limits: { cpu: 2, memory: '2Gi' } }]);
}

/** One or two containers, and maybe init containers and sidecars. */
export function containers(dice: Dice, initChance: number): PodSpec {
  const init = (index: number): Container => {
    return container({ name: `init-${index}`, resources: resources(dice), restartPolicy: dice.maybe(45, 'Always') });
  };
  return {
    containers: dice.several(1, dice.pick([1, 2]), (index) => container({ name: `app-${index}`, resources: resources(dice) })),
    initContainers: dice.maybe(initChance, dice.several(1, 3, init)),
  };
}
