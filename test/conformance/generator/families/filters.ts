// One workload against one group of filters. It is alone, so that its count and its message are compared as well.
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../../src/kubernetes/labels';
import { KubeObject, Labels, PodSpec } from '../../../../src/kubernetes/types';
import { Dice } from '../dice';
import { nodeRules, plainNodes, variedNodes } from '../nodes';
import { Draft, container, namespaceObject, requesting, resident, workload } from '../objects';
import { containers, controllerKind, hostPort, merged, near, podSelector, podTerm, required, spreadPolicies, spreading, topologyKey } from '../pods';

const APPS = ['web', 'cache', 'db'];
const NAMESPACES = [namespaceObject('default'), namespaceObject('other', { team: 'blue' })];

export function nodeFilters(dice: Dice): Draft {
  const limit = dice.pick([required('podAntiAffinity', near('web')), requesting({ cpu: '1900m' })]);
  const pod = merged(nodeRules(dice, 70), limit);
  return { inventory: variedNodes(dice, 4, 7, 40), manifests: [workload(controllerKind(dice), 'web', { replicas: dice.between(1, 4), pod })] };
}

export function hostPorts(dice: Dice): Draft {
  const listening = (): PodSpec => {
    const port = hostPort(dice);
    const init = container({ name: 'init', ports: [port], restartPolicy: dice.maybe(65, 'Always') });
    return dice.pick<PodSpec>([
      { containers: [container({ ports: [port] })] },
      { containers: [container({ ports: [port, { containerPort: 7070, hostPort: dice.maybe(40, 7070) }] })] },
      { hostNetwork: true, containers: [container({ ports: [{ ...port, hostPort: undefined }] })] },
      { initContainers: [init] },
    ]);
  };
  const nodes = plainNodes(dice, 3, 4);
  const residents = dice.some(nodes, 2, 4).map((host, index) => resident(index, host, { pod: listening() }));
  const replicas = nodes.length + dice.between(-1, 1);
  return { inventory: [...nodes, ...residents], manifests: [workload(controllerKind(dice), 'web', { replicas, pod: listening() })] };
}

/** A ReplicaSet would adopt the bare pods that share its label, and count them as its own. */
function kindAmongNeighbours(dice: Dice): string {
  return controllerKind(dice).replace('ReplicaSet', 'Deployment');
}

function track(dice: Dice): Labels | undefined {
  return dice.maybe(75, { track: dice.pick(['stable', 'canary']) });
}

function neighbours(dice: Dice, nodes: readonly KubeObject[], pod: () => PodSpec | undefined): KubeObject[] {
  return dice.several(2, 6, (index) => resident(index, dice.pick(nodes), {
    namespace: dice.pick(['default', 'default', 'other']),
    labels: { app: dice.pick(APPS), ...track(dice) },
    pod: pod(),
  }, dice.pick([...Array(9).fill('Running'), 'Succeeded'])));
}

export function podAffinity(dice: Dice): Draft {
  const nodes = variedNodes(dice, 3, 6, 12);
  // A running pod's label keys were merged into its selector when it was made.
  const shunning = (): PodSpec => required('podAntiAffinity', { ...podTerm(dice, APPS), matchLabelKeys: undefined, mismatchLabelKeys: undefined });
  const residents = neighbours(dice, nodes, () => dice.maybe(25, shunning()));
  const rules = dice.some([
    required('podAffinity', ...dice.several(1, dice.pick([1, 1, 2]), () => podTerm(dice, APPS))),
    required('podAntiAffinity', ...dice.several(1, 2, () => podTerm(dice, APPS))),
  ], 1, dice.pick([1, 2]));
  const pod = merged(requesting({ cpu: '1500m' }), ...rules);
  const shape = { namespace: dice.pick(['default', 'default', 'other']), labels: track(dice), replicas: dice.between(1, 6), pod };
  return { inventory: [...nodes, ...NAMESPACES, ...residents], manifests: [workload(kindAmongNeighbours(dice), 'web', shape)] };
}

export function topologySpread(dice: Dice): Draft {
  const nodes = variedNodes(dice, 3, 7, 25);
  const constraints = dice.some([HOSTNAME_LABEL, ZONE_LABEL, ZONE_LABEL, 'disk'], 1, 2);
  const rules = [...new Set(constraints)].map((key) => spreading('web', key, {
    ...spreadPolicies(dice),
    ...(dice.chance(20) ? { labelSelector: podSelector(dice, APPS) } : { matchLabelKeys: dice.maybe(35, ['track']) }),
  }));
  const pod = merged(requesting({ cpu: dice.pick(['100m', '900m']) }), nodeRules(dice, 35), ...rules);
  return {
    inventory: [...nodes, ...NAMESPACES, ...neighbours(dice, nodes, () => undefined)],
    manifests: [workload(kindAmongNeighbours(dice), 'web', { labels: track(dice), replicas: dice.between(2, 7), pod })],
  };
}

/** Several groups of filters at once, so that their order shows in the message. */
export function allFilters(dice: Dice): Draft {
  const nodes = variedNodes(dice, 4, 8, 25);
  const listening = (): PodSpec => ({ containers: [container({ name: 'proxy', ports: [hostPort(dice)] })] });
  const occupying = (): PodSpec => merged(
    requesting({ cpu: '300m', memory: '256Mi' }),
    dice.maybe(25, listening()),
    dice.maybe(20, required('podAntiAffinity', near('web', topologyKey(dice)))),
  );
  const rules = dice.some([
    listening(),
    required('podAffinity', podTerm(dice, APPS)),
    required('podAntiAffinity', podTerm(dice, APPS)),
    spreading('web', ZONE_LABEL, spreadPolicies(dice)),
    spreading('web', HOSTNAME_LABEL, spreadPolicies(dice)),
  ], 1, 3);
  const pod = merged(containers(dice, 20), nodeRules(dice, 30), ...rules);
  return {
    inventory: [...nodes, ...NAMESPACES, ...neighbours(dice, nodes, occupying)],
    manifests: [workload(kindAmongNeighbours(dice), 'web', { labels: track(dice), replicas: dice.between(1, 6), pod })],
  };
}
