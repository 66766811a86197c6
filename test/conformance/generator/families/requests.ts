// What a pod requests once admission is done with it, and whether admission lets it exist.
import { KubeObject, PodSpec, ResourceList } from '../../../../src/kubernetes/types';
import { Dice } from '../dice';
import { GPU, plainNodes, tolerations, variedNodes, variedSize } from '../nodes';
import { Draft, container, limitRange, priorityClass, quota, requesting, resident, workload } from '../objects';
import { containers, controllerKind, merged, near, required, resources } from '../pods';

function runtimeClass(dice: Dice, scheduling?: object): KubeObject {
  const overhead = { podFixed: { cpu: dice.pick(['250m', '35m']), memory: dice.pick(['120Mi', '1Gi']) } };
  return { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name: 'sandboxed' }, handler: 'sandboxed', overhead, scheduling };
}

function busyNodes(dice: Dice): KubeObject[] {
  const nodes = plainNodes(dice, 2, 4, () => ({
    allocatable: {
      ...variedSize(dice),
      'pods': dice.pick(['2', '4', '110', '110']),
      'ephemeral-storage': dice.pick(['10Gi', '18242267924']),
      'hugepages-2Mi': dice.maybe(70, '512Mi'),
      [GPU]: dice.maybe(70, dice.pick(['1', '2', '4'])),
    },
  }));
  const residents = dice.some(nodes, 0, 3).map((host, index) => {
    const pod = { containers: [container({ resources: resources(dice) })] };
    return resident(index, host, { pod }, dice.pick(['Running', 'Running', 'Running', 'Succeeded', 'Failed']));
  });
  return [...nodes, ...residents];
}

export function requests(dice: Dice): Draft {
  const rare = dice.pick<ResourceList>([{ [GPU]: dice.pick([1, 2]) }, { 'ephemeral-storage': '6Gi' }, { 'hugepages-2Mi': '256Mi', 'memory': '64Mi' }]);
  const extra = dice.maybe(35, { containers: [container({ name: 'extra', resources: { limits: rare } })] });
  const pod = merged(containers(dice, 65), extra, dice.maybe(30, { runtimeClassName: 'sandboxed' }));
  return {
    inventory: [...busyNodes(dice), runtimeClass(dice)],
    manifests: [workload(controllerKind(dice), 'web', { replicas: dice.between(2, 7), pod })],
  };
}

export function podLevelRequests(dice: Dice): Draft {
  const small = (name: string): PodSpec => {
    const asked = dice.pick<ResourceList>([{ cpu: '300m' }, { memory: '256Mi' }, { cpu: '200m', memory: '200Mi' }, {}]);
    return { containers: [container({ name, resources: { requests: asked } })] };
  };
  const amounts = (): ResourceList => dice.pick<ResourceList>([{ cpu: '1500m' }, { memory: '2Gi' }, { cpu: '1500m', memory: '2Gi' }]);
  const whole = dice.pick([{ requests: amounts() }, { limits: amounts() }, { requests: amounts(), limits: { cpu: 3, memory: '3Gi' } }]);
  const pod = merged(small('app'), dice.maybe(50, small('helper')), { resources: whole }, dice.maybe(30, { runtimeClassName: 'sandboxed' }));
  return { inventory: [...busyNodes(dice), runtimeClass(dice)], manifests: [workload('Deployment', 'web', { replicas: dice.between(3, 8), pod })] };
}

export function admission(dice: Dice): Draft {
  const limits = limitRange(dice.pick<object>([
    { type: 'Container', defaultRequest: { cpu: '700m', memory: '1Gi' } },
    { type: 'Container', default: { cpu: '1500m', memory: '2Gi' } },
    { type: 'Container', default: { cpu: '1' }, defaultRequest: { cpu: '400m' } },
    { type: 'Container', max: { cpu: dice.pick(['1', '2']) } },
    { type: 'Container', min: { memory: dice.pick(['100Mi', '600Mi']) } },
    { type: 'Container', maxLimitRequestRatio: { cpu: '4' }, default: { cpu: '2' }, defaultRequest: { cpu: '500m' } },
    { type: 'Pod', max: { memory: '3Gi' } },
  ]));
  const scheduling = { nodeSelector: dice.maybe(60, { disk: 'ssd' }), tolerations: dice.maybe(60, tolerations(dice)) };
  const pod = merged(dice.maybe(60, containers(dice, 30)), {
    runtimeClassName: dice.maybe(40, dice.pick([...Array(6).fill('sandboxed'), 'unknown'])),
    priorityClassName: dice.maybe(12, dice.pick(['system-cluster-critical', 'unknown'])),
    nodeSelector: dice.maybe(15, { disk: dice.pick(['ssd', 'hdd']) }),
  });
  return {
    inventory: [...variedNodes(dice, 3, 5, 25), runtimeClass(dice, scheduling), dice.maybe(80, limits)],
    manifests: [workload(dice.pick(['Pod', controllerKind(dice), controllerKind(dice)]), 'web', { replicas: dice.between(1, 6), pod })],
  };
}

export function quotas(dice: Dice): Draft {
  const pod = (): PodSpec => merged(dice.pick([containers(dice, 25), requesting({ cpu: '500m', memory: '1Gi' }), {}]), {
    priorityClassName: dice.maybe(50, 'high'),
  }, dice.maybe(15, required('podAntiAffinity', { ...near('db'), namespaces: ['other'] })));
  const pods = { pods: dice.between(2, 6) };
  const hard = dice.pick<ResourceList>([
    pods,
    { [dice.pick(['cpu', 'requests.cpu'])]: dice.pick(['2', '3', '5']) },
    { [dice.pick(['memory', 'requests.memory'])]: dice.pick(['3Gi', '6Gi']), ...pods },
    { [dice.pick(['limits.cpu', 'limits.memory'])]: '6Gi', 'requests.cpu': '4' },
  ]);
  const byPriority = dice.pick([{ operator: 'In', values: ['high'] }, { operator: 'NotIn', values: ['high'] }, { operator: 'Exists' }]);
  const rule = dice.pick([
    quota('all', hard),
    quota('all', dice.pick([hard, { 'count/pods': pods.pods }])),
    quota('scoped', hard, { scopes: [dice.pick(['NotBestEffort', 'NotTerminating', 'Terminating', 'CrossNamespacePodAffinity'])] }),
    quota('scoped', pods, { scopes: ['BestEffort'] }),
    quota('scoped', hard, { scopeSelector: { matchExpressions: [{ ...byPriority, scopeName: 'PriorityClass' }] } }),
  ]);
  const nodes = plainNodes(dice, 3, 3, () => ({ allocatable: { cpu: '16', memory: '32Gi' } }));
  const residents = dice.several(0, 2, (index) => resident(index, dice.pick(nodes), { pod: requesting({ cpu: '500m', memory: '512Mi' }) }));
  const defaults = limitRange({ type: 'Container', default: { cpu: '2', memory: '2Gi' }, defaultRequest: { cpu: '300m', memory: '256Mi' } });
  return {
    inventory: [...nodes, priorityClass('high', 1000), ...residents, rule, dice.maybe(35, defaults)],
    manifests: dice.some(['web', 'api'], 1, dice.pick([1, 2])).map((name) => {
      const kind = controllerKind(dice);
      const deadline = kind === 'Job' ? dice.maybe(60, { activeDeadlineSeconds: 3600 }) : undefined;
      return workload(kind, name, { replicas: dice.between(1, 4), pod: merged(pod(), deadline) });
    }),
  };
}
