import { AppView, Workload } from './placer';
import { PodRule } from './pod-rule';
import { cached } from '../../kubernetes/collections';
import { namespaceOf, valueAt } from '../../kubernetes/objects';
import { UpdateStrategy } from '../../kubernetes/types';

const STOCK_SHARE = '25%';
/** From here, the stock 25% rounds down to at least one pod. */
const FEWEST_THAT_ROLL_BY_THEMSELVES = 4;

const SCALERS = [
  { kind: 'HorizontalPodAutoscaler', minimum: 'minReplicas' },
  { kind: 'ScaledObject', minimum: 'minReplicaCount' },
];

// cdk8s-plus and Helm charts write the stock numbers out, so those count as not chosen.
function isStock({ type = 'RollingUpdate', rollingUpdate = {} }: UpdateStrategy = {}): boolean {
  return type === 'RollingUpdate' && [rollingUpdate.maxSurge, rollingUpdate.maxUnavailable].every((share) => (share ?? STOCK_SHARE) === STOCK_SHARE);
}

const minimumsByApp = new WeakMap<AppView, Map<string, number>>();

/** By the id of each autoscaler's target. Of two autoscalers, the first counts. */
function autoscaledMinimums(app: AppView): Map<string, number> {
  return cached(minimumsByApp, app, () => new Map(SCALERS.flatMap(({ kind, minimum }) => app.objectsOfKind(kind).map(({ json }) => {
    const target = valueAt<{ kind?: string; name?: string }>(json, ['spec', 'scaleTargetRef']);
    return [`${target?.kind ?? 'Deployment'}/${namespaceOf(json)}/${target?.name}`, valueAt<number>(json, ['spec', minimum]) ?? 1] as const;
  })).reverse()));
}

/**
 * With one replica on every node, a new pod fits only once an old one has gone, which the stock strategy never allows
 * for two or three replicas. Gives the numbers that do allow it, unless the user chose a strategy.
 */
export function rolloutRoomFor(workload: Workload, app: AppView): PodRule['rollingUpdate'] {
  const { writable, strategy, replicas, namespace, owner } = workload.pods;
  if (!writable.rollingUpdate || !isStock(strategy)) {
    return undefined;
  }
  const minimum = autoscaledMinimums(app).get(`${workload.json.kind}/${namespace}/${owner.name}`);
  const fewest = minimum ?? replicas;
  if (fewest >= FEWEST_THAT_ROLL_BY_THEMSELVES) {
    return undefined;
  }
  if (fewest > 1) {
    return { maxSurge: 0, maxUnavailable: 1 };
  }
  // Half rounds down to no pod of one, which keeps a single replica up, and to one pod of two or three.
  return minimum === undefined ? undefined : { maxSurge: STOCK_SHARE, maxUnavailable: '50%' };
}
