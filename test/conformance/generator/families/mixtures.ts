// Several workloads that get in each other's way.
import { idOf, nameOf } from '../../../../src/kubernetes/objects';
import { KubeObject, PodSpec } from '../../../../src/kubernetes/types';
import { Dice } from '../dice';
import { nodeRules, plainNodes, preferredNodes, variedNodes, variedSize } from '../nodes';
import { Draft, app, budget, container, requesting, resident, workload } from '../objects';
import { controllerKind, hostPort, merged, near, podSelector, preferred, required, resources, spreadPolicies, spreading, topologyKey } from '../pods';

export function mixture(dice: Dice): Draft {
  const nodes = variedNodes(dice, 3, 6, 12);
  const names = ['web', 'api', 'cache', 'db'].slice(0, dice.between(2, 4));
  const manifests = names.map((name) => {
    const rules = dice.some<PodSpec>([
      nodeRules(dice, 50),
      { affinity: { nodeAffinity: preferredNodes(dice) } },
      required('podAffinity', near(dice.pick(names), topologyKey(dice))),
      required('podAntiAffinity', near(name)),
      required('podAntiAffinity', { labelSelector: podSelector(dice, names), topologyKey: topologyKey(dice) }),
      preferred(dice.pick(['podAffinity', 'podAntiAffinity'] as const), 50, near(dice.pick(names))),
      spreading(name, topologyKey(dice), spreadPolicies(dice)),
    ], 0, 2);
    const pod = merged({ containers: [container({ resources: resources(dice), ports: dice.maybe(15, [hostPort(dice)]) })] }, ...rules);
    return workload(dice.pick([controllerKind(dice), controllerKind(dice), controllerKind(dice), 'Pod']), name, { replicas: dice.between(1, 3), pod });
  });
  return { inventory: [...nodes, ...load(dice, nodes, ['300m', '900m'])], manifests };
}

/** Workloads with rules about each other, and any one what-if. */
export function mixedWhatIf(dice: Dice): Draft {
  const nodes = plainNodes(dice, 3, 5, () => ({ allocatable: variedSize(dice) }));
  const names = ['web', 'api', 'cache'].slice(0, dice.between(2, 3));
  const workloads = names.map((name, index) => {
    const rules = dice.some<PodSpec>([
      required('podAffinity', near(names[dice.between(0, index)], topologyKey(dice))),
      required('podAntiAffinity', near(name)),
      required('podAntiAffinity', near(dice.pick(names))),
      preferred('podAntiAffinity', 100, near(name)),
      spreading(name, topologyKey(dice), { nodeTaintsPolicy: dice.maybe(50, 'Honor') }),
      { tolerations: [{ operator: 'Exists', effect: dice.maybe(50, 'NoSchedule') }] },
    ], 0, 2);
    const pod = merged(requesting({ cpu: dice.pick(['100m', '500m', '900m']), memory: dice.pick(['256Mi', '1Gi']) }), ...rules);
    return workload(dice.pick(['Deployment', 'Deployment', 'StatefulSet']), name, { replicas: dice.between(1, 3), pod });
  });
  const [target, host] = [idOf(dice.pick(workloads)), nameOf(dice.pick(nodes))];
  const guarded = dice.pick(names);
  return {
    inventory: [...nodes, ...load(dice, nodes, ['300m', '900m'])],
    manifests: [...workloads, dice.maybe(40, budget(guarded, app(guarded), dice.pick([{ minAvailable: 1 }, { maxUnavailable: 1 }])))],
    whatIf: dice.pick([{ rollout: target }, { drain: host }, { lose: [host] }, { scale: target, replicas: dice.between(4, 6) }]),
  };
}

export function daemons(dice: Dice): Draft {
  const nodes = variedNodes(dice, 2, 5, 30);
  const agent = (name: string): KubeObject => {
    const main = container({ resources: { requests: { cpu: dice.pick(['200m', '600m', '1']) } }, ports: dice.maybe(30, [hostPort(dice)]) });
    const pod = merged({ containers: [main], hostNetwork: dice.maybe(20, true) }, nodeRules(dice, 30));
    const priorityClassName = dice.maybe(20, 'system-node-critical');
    return workload('DaemonSet', name, { pod: { ...pod, priorityClassName } });
  };
  const pod = merged(requesting({ cpu: dice.pick(['900m', '1500m']) }), dice.maybe(25, required('podAffinity', near('agent'))));
  const others = [agent('logs'), workload('Deployment', 'web', { replicas: dice.between(1, 4), pod })];
  return { inventory: [...nodes, ...load(dice, nodes, ['900m', '1500m'])], manifests: [...dice.some(others, 0, 2), agent('agent')] };
}

function load(dice: Dice, nodes: readonly KubeObject[], cpus: readonly string[]): KubeObject[] {
  return dice.some(nodes, 0, 2).map((host, index) => resident(index, host, { pod: requesting({ cpu: dice.pick(cpus) }) }));
}
