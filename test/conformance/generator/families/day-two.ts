// Apps that fit at first, with little to spare, and a what-if for each.
import { claimTemplates, localDisks, zonalClass } from './volumes';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../../src/kubernetes/labels';
import { idOf, nameOf } from '../../../../src/kubernetes/objects';
import { KubeObject, PodSpec } from '../../../../src/kubernetes/types';
import { Dice } from '../dice';
import { GPU, plainNodes } from '../nodes';
import { Draft, WorkloadShape, app, budget, claim, claimSpec, container, mounting, priorityClass, quota, requesting, resident, workload, zoneOf } from '../objects';
import { merged, near, required, spreading } from '../pods';

/** What makes the workload `web` tight. */
interface Pressure extends WorkloadShape {
  readonly replicas: number;
  readonly surroundings?: readonly KubeObject[];
}

function pressureOn(dice: Dice, kind: string, nodes: readonly KubeObject[]): Pressure {
  const upTo = (most: number, slack = 1): number => Math.max(1, most - dice.between(0, slack));
  const perRevision = dice.maybe(kind === 'Deployment' ? 35 : 0, ['pod-template-hash']);
  const zones = new Set(nodes.map(zoneOf)).size;
  const policies = { matchLabelKeys: perRevision, nodeTaintsPolicy: dice.maybe(50, 'Honor') };
  const replicas = dice.between(2, 4);
  const filler = nodes.map((host, index) => resident(index, host, { pod: requesting({ cpu: '1' }) }));
  const anyKind: Pressure[] = [
    { replicas: upTo(nodes.length), pod: required('podAntiAffinity', { ...near('web'), matchLabelKeys: perRevision }) },
    { replicas: upTo(zones), pod: required('podAntiAffinity', near('web', ZONE_LABEL)) },
    { replicas: upTo(nodes.length), pod: { containers: [container({ ports: [{ containerPort: 80, hostPort: 8080 }] })] } },
    { replicas: upTo(nodes.length * 2, 3), pod: requesting({ cpu: '1700m' }) },
    { replicas: upTo(nodes.length), pod: { containers: [container({ resources: { limits: { [GPU]: 1 } } })] } },
    { replicas: dice.between(2, 6), pod: merged(requesting({ cpu: dice.pick(['100m', '1200m']) }), spreading('web', ZONE_LABEL, policies)) },
    { replicas: upTo(nodes.length * 2, 4), pod: merged(requesting({ cpu: '1200m' }), spreading('web', HOSTNAME_LABEL, policies)) },
    { replicas, pod: merged(requesting({ cpu: '900m' }), required('podAffinity', near('web', dice.pick([HOSTNAME_LABEL, ZONE_LABEL])))) },
    { replicas, pod: requesting({ cpu: '500m' }), surroundings: [quota('cpu', { 'requests.cpu': `${500 * (replicas + dice.between(0, 1))}m` })] },
    {
      replicas: upTo(nodes.length, 2),
      pod: { ...requesting({ cpu: '1800m' }), priorityClassName: 'high' },
      surroundings: [priorityClass('high', 1000), ...filler],
    },
  ];
  const withDisks = (name: string): object => ({ podManagementPolicy: dice.maybe(70, 'Parallel'), ...claimTemplates(claimSpec(name)) });
  const stateful: Pressure[] = [
    { replicas: upTo(3), spec: withDisks('zonal'), pod: dice.maybe(60, required('podAntiAffinity', near('web'))), surroundings: [zonalClass()] },
    { replicas: dice.between(1, 2), spec: withDisks('local'), surroundings: localDisks(dice.some(nodes, 2, 3)) },
  ];
  const disk = claim('data', claimSpec('zonal', '5Gi', dice.pick(['ReadWriteOnce', 'ReadWriteOncePod'])));
  const single = { replicas: 1, pod: merged(mounting('data'), requesting({ cpu: dice.pick(['1', '3']) })), surroundings: [zonalClass(), disk] };
  return dice.pick([...anyKind, ...(kind === 'StatefulSet' ? [...stateful, ...stateful] : [single])]);
}

interface App extends Draft {
  readonly nodes: readonly KubeObject[];
  readonly web: KubeObject;
  readonly replicas: number;
}

function tightApp(dice: Dice, kind: string, spec?: object): App {
  const nodes = plainNodes(dice, 3, 5, () => ({ allocatable: { [GPU]: '1' } }));
  const { surroundings = [], ...pressure } = pressureOn(dice, kind, nodes);
  const web = workload(kind, 'web', { ...pressure, spec: { ...pressure.spec, ...spec } });
  const small = requesting({ cpu: '200m' });
  const follower = merged(small, dice.pick<PodSpec>([required('podAffinity', near('web')), spreading('side', ZONE_LABEL), {}]));
  const companion = dice.pick([workload('DaemonSet', 'agent', { pod: small }), workload('Deployment', 'side', { replicas: 2, pod: follower })]);
  const hasQuota = surroundings.some((object) => object.kind === 'ResourceQuota');
  const manifests = [web, dice.maybe(hasQuota ? 0 : 40, companion)];
  return { nodes, web, replicas: pressure.replicas, inventory: [...nodes, ...surroundings], manifests };
}

export function rollout(dice: Dice): Draft {
  const kind = dice.pick([...Array(6).fill('Deployment'), 'StatefulSet']);
  const rollingUpdate = dice.pick([
    { maxSurge: dice.pick([1, 2, '10%', '50%', '100%']), maxUnavailable: dice.pick([0, 0, 0, 1, '20%', '34%']) },
    { maxSurge: 0, maxUnavailable: dice.pick([1, '10%', '50%']) },
    { maxSurge: dice.pick([1, '100%']), maxUnavailable: 0 },
  ]);
  const strategy = dice.pick([undefined, undefined, { type: 'Recreate' }, ...Array(4).fill({ type: 'RollingUpdate', rollingUpdate })]);
  const draft = tightApp(dice, kind, kind === 'Deployment' ? { strategy } : {});
  return { ...draft, whatIf: { rollout: idOf(draft.web) } };
}

export function daemonRollout(dice: Dice): Draft {
  const nodes = plainNodes(dice, 2, 4, () => ({ allocatable: { cpu: dice.pick(['2', '4']), pods: dice.pick(['3', '110', '110']) } }));
  const surging = { maxSurge: dice.pick([1, '50%']), maxUnavailable: 0 };
  const updateStrategy = { type: 'RollingUpdate', rollingUpdate: dice.pick([surging, surging, { maxUnavailable: dice.pick([1, '50%']) }]) };
  const ports = dice.maybe(30, [{ containerPort: 80, hostPort: 8080 }]);
  const pod = { containers: [container({ ports, resources: { requests: { cpu: dice.pick(['300m', '700m', '1100m']) } } })] };
  const agent = workload('DaemonSet', 'agent', { pod, spec: { updateStrategy } });
  const web = workload('Deployment', 'web', { replicas: dice.between(1, 2), pod: requesting({ cpu: '400m' }) });
  return { inventory: nodes, manifests: [agent, dice.maybe(50, web)], whatIf: { rollout: idOf(agent) } };
}

const movableKind = (dice: Dice): string => dice.pick(['Deployment', 'Deployment', 'Deployment', 'StatefulSet', 'StatefulSet', 'ReplicaSet']);

export function drain(dice: Dice): Draft {
  const draft = tightApp(dice, movableKind(dice));
  const limit = dice.pick<object>([
    { minAvailable: dice.pick([1, draft.replicas - 1, draft.replicas, '50%', '80%']) },
    { maxUnavailable: dice.pick([0, 1, 1, '10%', '50%']) },
  ]);
  const budgets = [dice.maybe(65, budget('web', app('web'), limit)), dice.maybe(8, budget('all', {}, { minAvailable: 1 }))];
  return { ...draft, manifests: [...draft.manifests, ...budgets], whatIf: { drain: nameOf(dice.pick(draft.nodes)) } };
}

export function loss(dice: Dice): Draft {
  const draft = tightApp(dice, movableKind(dice));
  const first = dice.pick(draft.nodes);
  const lost = dice.chance(40) ? draft.nodes.filter((host) => zoneOf(host) === zoneOf(first)) : [first];
  return { ...draft, whatIf: { lose: lost.map(nameOf) } };
}

export function scale(dice: Dice): Draft {
  const draft = tightApp(dice, movableKind(dice));
  return { ...draft, whatIf: { scale: idOf(draft.web), replicas: draft.replicas + dice.pick([1, 1, 1, 2, 3, 5]) } };
}
