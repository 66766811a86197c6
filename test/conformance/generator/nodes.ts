// Random nodes, and random rules about them.
import { Dice } from './dice';
import { NodeShape, node } from './objects';
import { ZONE_LABEL } from '../../../src/kubernetes/labels';
import { CORDON_TAINT, NOT_READY_KEY, TAINT_EFFECTS, UNREACHABLE_KEY } from '../../../src/kubernetes/taints';
import { KubeObject, NodeAffinity, NodeSelectorTerm, PodSpec, Requirement, Taint, Toleration } from '../../../src/kubernetes/types';

export const ZONES = ['zone-a', 'zone-b', 'zone-c'];
export const GPU = 'example.com/gpu';
const POOLS = ['general', 'batch', 'edge'];

/** Alike but for their zones, unless `shape` says more. */
export function plainNodes(dice: Dice, least: number, most: number, shape: (index: number) => NodeShape = () => ({})): KubeObject[] {
  const zones = dice.pick([2, 3, 3]);
  return dice.several(least, most, (index) => node(index, { zone: ZONES[index % zones], ...shape(index) }));
}

/** `trouble` is the chance, in percent, of a taint; cordons, dead nodes and missing zones are rarer. */
export function variedNodes(dice: Dice, least: number, most: number, trouble: number): KubeObject[] {
  return dice.several(least, most, (index) => {
    const pool = dice.pick(POOLS);
    const ready = dice.maybe(trouble / 4, dice.pick(['False', 'Unknown'] as const));
    const cordoned = dice.chance(trouble / 3);
    const taints: (Taint | undefined)[] = [
      dice.maybe(trouble, { key: 'dedicated', value: pool, effect: dice.pick(['NoSchedule', ...TAINT_EFFECTS]) }),
      dice.maybe(trouble / 3, { key: 'spot', effect: dice.pick(TAINT_EFFECTS) }),
      cordoned ? CORDON_TAINT : undefined,
      ...['NoSchedule', 'NoExecute'].map((effect) => ready && { key: ready === 'False' ? NOT_READY_KEY : UNREACHABLE_KEY, effect }),
    ];
    return node(index, {
      zone: dice.maybe(100 - trouble / 3, dice.pick(ZONES)),
      labels: { pool, disk: dice.maybe(70, dice.pick(['ssd', 'ssd', 'hdd', ''])), generation: dice.pick(['3', '5', '6', '10', 'next']) },
      allocatable: variedSize(dice),
      taints: taints.filter((taint) => taint !== undefined),
      cordoned,
      ready,
    });
  });
}

export function variedSize(dice: Dice): NodeShape['allocatable'] {
  return { cpu: dice.pick(['1930m', '2', '3920m', '4']), memory: dice.pick(['3Gi', '7291996Ki', '8G', '8Gi']) };
}

export function nodeRequirement(dice: Dice): Requirement {
  return dice.pick<Requirement>([
    { key: 'pool', operator: dice.pick(['In', 'NotIn']), values: dice.some(POOLS, 1, 2) },
    { key: ZONE_LABEL, operator: dice.pick(['In', 'NotIn']), values: dice.some(ZONES, 1, 2) },
    { key: 'disk', operator: dice.pick(['In', 'NotIn']), values: dice.some(['ssd', 'hdd', ''], 1, 2) },
    { key: 'disk', operator: dice.pick(['Exists', 'Exists', 'DoesNotExist']) },
    { key: 'generation', operator: dice.pick(['Gt', 'Lt']), values: [dice.pick(['3', '5', '6', '09'])] },
  ]);
}

function nodeTerm(dice: Dice): NodeSelectorTerm {
  const byName = { key: 'metadata.name', operator: dice.pick(['In', 'NotIn']), values: [`n${dice.below(3)}`] };
  if (dice.chance(15)) {
    return { matchFields: dice.maybe(75, [byName]) };
  }
  return { matchExpressions: dice.several(1, dice.pick([1, 1, 2]), () => nodeRequirement(dice)), matchFields: dice.maybe(8, [byName]) };
}

export function requiredNodes(dice: Dice): NodeAffinity {
  return { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: dice.several(1, 3, () => nodeTerm(dice)) } };
}

export function preferredNodes(dice: Dice): NodeAffinity {
  const terms = dice.several(1, 3, () => ({ weight: dice.pick([1, 10, 50, 100]), preference: { matchExpressions: [nodeRequirement(dice)] } }));
  return { preferredDuringSchedulingIgnoredDuringExecution: terms };
}

export function tolerations(dice: Dice): Toleration[] {
  const effect = (): string | undefined => dice.maybe(50, dice.pick(['NoSchedule', ...TAINT_EFFECTS]));
  return dice.some<Toleration>([
    { key: 'dedicated', operator: 'Exists', effect: effect() },
    { key: 'dedicated', value: dice.pick(POOLS), effect: effect() },
    { key: 'spot', operator: dice.pick(['Equal', 'Exists']), effect: effect() },
    { key: dice.pick(['dedicated', CORDON_TAINT.key, NOT_READY_KEY]), operator: dice.pick(['Equal', 'Exists']), effect: 'NoSchedule' },
    { operator: 'Exists', effect: dice.maybe(80, dice.pick(TAINT_EFFECTS)) },
  ], 1, 3);
}

/** `strictness` is the chance, in percent, of a required node affinity. */
export function nodeRules(dice: Dice, strictness: number): PodSpec {
  return {
    nodeSelector: dice.maybe(strictness / 3, dice.pick<Record<string, string>>([{ pool: dice.pick(POOLS) }, { disk: dice.pick(['ssd', '']) }])),
    affinity: dice.maybe(strictness, { nodeAffinity: requiredNodes(dice) }),
    tolerations: dice.maybe(55, tolerations(dice)),
  };
}
