import { Context } from './context';
import { isRecord, parseDocuments } from '../input';
import { nameOf, valueAt } from '../kubernetes/objects';

export const DEFAULT_SCHEDULER = 'default-scheduler';

const DEFAULT_WEIGHTS = {
  TaintToleration: 3,
  NodeAffinity: 2,
  PodTopologySpread: 2,
  InterPodAffinity: 2,
  NodeResourcesFit: 1,
  NodeResourcesBalancedAllocation: 1,
  ImageLocality: 1,
};

export type ScoreName = keyof typeof DEFAULT_WEIGHTS;

/** How one scheduler name scores nodes. */
export interface Profile {
  /** Zero for a plugin that is off. */
  readonly weights: Readonly<Record<ScoreName, number>>;
  readonly mostAllocated: boolean;
  readonly resources: readonly { readonly name: string; readonly weight: number }[];
  readonly spreadsByDefault: boolean;
}

export const DEFAULT_PROFILE: Profile = {
  weights: DEFAULT_WEIGHTS,
  mostAllocated: false,
  resources: [
    { name: 'cpu', weight: 1 },
    { name: 'memory', weight: 1 },
  ],
  spreadsByDefault: true,
};

const CONFIG_KIND = 'KubeSchedulerConfiguration';

/** The default profile, and those of every KubeSchedulerConfiguration in a ConfigMap, by scheduler name. */
export function findProfiles({ catalog, assumptions }: Context): Map<string, Profile> {
  const profiles = new Map([[DEFAULT_SCHEDULER, DEFAULT_PROFILE]]);
  for (const { object } of catalog.all('ConfigMap')) {
    const texts = Object.values(object.data ?? {}).filter(
      (text): text is string => typeof text === 'string' && new RegExp(`kind"?: *["']?${CONFIG_KIND}`).test(text),
    );
    const configs = texts
      .flatMap((text) => parseDocuments(text, `ConfigMap ${nameOf(object)}`))
      .filter(({ value }) => valueAt(value, ['kind']) === CONFIG_KIND);
    for (const written of configs.flatMap(({ value }) => recordsAt(value, 'profiles'))) {
      const name = String(written.schedulerName ?? DEFAULT_SCHEDULER);
      profiles.set(name, profileOf(written));
      if (!isModelled(written)) {
        assumptions.add(
          `Of the scheduler profile ${name}, only the built-in scores' weights and the LeastAllocated and MostAllocated strategies are modelled.`,
        );
      }
    }
  }
  return profiles;
}

function recordsAt(root: unknown, ...path: string[]): Record<string, unknown>[] {
  const list = valueAt<unknown>(root, path);
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

function argsOf(written: unknown, plugin: string): unknown {
  return recordsAt(written, 'pluginConfig').find(({ name }) => name === plugin)?.args;
}

function profileOf(written: unknown): Profile {
  const weights: Record<string, number> = { ...DEFAULT_WEIGHTS };
  for (const point of ['multiPoint', 'score']) {
    for (const { name } of recordsAt(written, 'plugins', point, 'disabled')) {
      Object.keys(weights)
        .filter((plugin) => name === '*' || name === plugin)
        .forEach((plugin) => {
          weights[plugin] = 0;
        });
    }
    recordsAt(written, 'plugins', point, 'enabled').forEach(({ name, weight }) => {
      weights[String(name)] = Number(weight) || 1;
    });
  }
  const fit = argsOf(written, 'NodeResourcesFit');
  const resources = recordsAt(fit, 'scoringStrategy', 'resources').map(({ name, weight }) => ({
    name: String(name),
    weight: Number(weight) || 1,
  }));
  return {
    weights: weights as Profile['weights'],
    mostAllocated: valueAt(fit, ['scoringStrategy', 'type']) === 'MostAllocated',
    resources: resources.length > 0 ? resources : DEFAULT_PROFILE.resources,
    spreadsByDefault: valueAt(argsOf(written, 'PodTopologySpread'), ['defaultingType']) !== 'List',
  };
}

function isModelled(written: Record<string, unknown>): boolean {
  return (
    Object.keys(written.plugins ?? {}).every((point) => ['score', 'preScore'].includes(point)) &&
    recordsAt(written, 'pluginConfig').every(({ name }) => name === 'NodeResourcesFit' || name === 'PodTopologySpread') &&
    valueAt(argsOf(written, 'NodeResourcesFit'), ['scoringStrategy', 'type']) !== 'RequestedToCapacityRatio' &&
    recordsAt(argsOf(written, 'PodTopologySpread'), 'defaultConstraints').length === 0
  );
}
