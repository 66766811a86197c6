// Cases in which the filters leave a choice, and the scores decide whether everything fits.
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../../src/kubernetes/labels';
import { nameOf } from '../../../../src/kubernetes/objects';
import { KubeObject, PodSpec } from '../../../../src/kubernetes/types';
import { Dice } from '../dice';
import { ZONES, preferredNodes } from '../nodes';
import { Draft, app, node, requesting, resident, workload } from '../objects';
import { merged, near, preferred, required, spreading, topologyKey } from '../pods';

const NEIGHBOURS = ['cache', 'db'];

function softRules(dice: Dice): PodSpec {
  const weight = (): number => dice.pick([1, 20, 100]);
  const soft = { whenUnsatisfiable: 'ScheduleAnyway', maxSkew: dice.between(1, 3), labelSelector: app(dice.pick(['web', ...NEIGHBOURS])) };
  return merged(...dice.some<PodSpec>([
    { affinity: { nodeAffinity: preferredNodes(dice) } },
    preferred('podAffinity', weight(), near(dice.pick(NEIGHBOURS), topologyKey(dice))),
    preferred('podAntiAffinity', weight(), near(dice.pick(['web', ...NEIGHBOURS]), topologyKey(dice))),
    spreading('web', topologyKey(dice), soft),
    { tolerations: [{ key: 'spot', operator: 'Exists' }] },
  ], 0, 3));
}

/** Nodes of different sizes and loads, whose pods may like or dislike `web`. */
function unevenCluster(dice: Dice, slots: readonly number[]): KubeObject[] {
  const residents: KubeObject[] = [];
  const nodes = slots.map((free, index) => {
    const guests = dice.between(0, 2);
    const host = node(index, {
      zone: dice.pick(ZONES),
      labels: { pool: dice.pick(['general', 'batch', 'edge']), disk: dice.pick(['ssd', 'hdd']), generation: dice.pick(['3', '6']) },
      allocatable: { cpu: dice.pick(['4', '6', '8', '16']), memory: dice.pick(['8Gi', '12Gi', '32Gi']), pods: String(free + guests) },
      taints: ['spot', 'old'].filter(() => dice.chance(12)).map((key) => ({ key, effect: 'PreferNoSchedule' })),
    });
    for (let guest = 0; guest < guests; guest++) {
      const load = dice.maybe(80, requesting({ cpu: dice.pick(['100m', '700m', '1']), memory: dice.pick(['256Mi', '1Gi', '2500Mi']) }));
      const feeling = dice.maybe(30, dice.pick([
        preferred(dice.pick(['podAffinity', 'podAntiAffinity'] as const), dice.pick([5, 50]), near('web', topologyKey(dice))),
        required('podAffinity', near('web', ZONE_LABEL)),
      ]));
      residents.push(resident(residents.length, host, { labels: { app: dice.pick(NEIGHBOURS) }, pod: merged(load, feeling) }));
    }
    return host;
  });
  return [...nodes, ...residents];
}

function smallRequest(dice: Dice): PodSpec | undefined {
  return dice.maybe(85, requesting({ cpu: dice.pick(['50m', '400m']), memory: dice.pick(['64Mi', '600Mi']) }));
}

/** All replicas must share a node, and each node has its own number of slots, so the count tells where the first one went. */
export function firstChoice(dice: Dice): Draft {
  const slots = dice.some([1, 2, 3, 4, 5], 3, 5);
  const pod = merged(smallRequest(dice), required('podAffinity', near('web')), softRules(dice));
  return { inventory: unevenCluster(dice, slots), manifests: [workload('Deployment', 'web', { replicas: dice.between(3, 4), pod })] };
}

/** A pinned pod needs a slot on one node, and gets it only if the scores lead enough of the others elsewhere. */
export function lastSlot(dice: Dice): Draft {
  const slots = dice.several(3, 4, (index) => (index === 0 ? dice.between(1, 2) : 6));
  const inventory = unevenCluster(dice, slots);
  const pod = merged(smallRequest(dice), softRules(dice));
  return {
    inventory,
    manifests: [
      workload(dice.pick(['Deployment', 'StatefulSet', 'Job']), 'web', { replicas: slots[0] * 2 + dice.between(-1, 1), pod }),
      workload('Deployment', 'pinned', { pod: { nodeSelector: { [HOSTNAME_LABEL]: nameOf(inventory[0]) } } }),
    ],
  };
}

/** Workloads of different sizes that nearly fill the nodes. */
export function packing(dice: Dice): Draft {
  const nodes = dice.several(2, 4, (index) => node(index, { zone: ZONES[index % 3], allocatable: { memory: dice.pick(['8Gi', '8Gi', '16Gi']) } }));
  const sizes = dice.some([500, 700, 1000, 1500, 2000, 2500, 3000], 2, 3);
  const share = nodes.length * 4000 * dice.pick([0.7, 0.85, 1]) / sizes.length;
  const manifests = sizes.map((size, index) => workload(dice.pick(['Deployment', 'Deployment', 'StatefulSet']), ['web', 'api', 'db'][index], {
    replicas: Math.min(6, Math.max(1, Math.floor(share / size))),
    pod: requesting({ cpu: `${size}m`, memory: dice.pick(['256Mi', '1Gi', '3Gi']) }),
  }));
  return { inventory: nodes, manifests };
}
