import { AppView, Workload } from './placer';
import { PodRule } from './pod-rule';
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

function autoscaledMinimum({ pods, json }: Workload, app: AppView): number | undefined {
  for (const { kind, minimum } of SCALERS) {
    const scaler = app.objectsOfKind(kind).find((other) => {
      const target = valueAt<{ kind?: string; name?: string }>(other.json, ['spec', 'scaleTargetRef']);
      return target?.name === pods.owner.name && (target.kind ?? 'Deployment') === json.kind && namespaceOf(other.json) === pods.namespace;
    });
    if (scaler) {
      return valueAt<number>(scaler.json, ['spec', minimum]) ?? 1;
    }
  }
  return undefined;
}

/**
 * With one replica on every node, a new pod fits only once an old one has gone, which the stock strategy never allows
 * for two or three replicas. Gives the numbers that do allow it, unless the user chose a strategy.
 */
export function rolloutRoomFor(workload: Workload, app: AppView): PodRule['rollingUpdate'] {
  const { writable, strategy, replicas } = workload.pods;
  if (!writable.rollingUpdate || !isStock(strategy)) {
    return undefined;
  }
  const minimum = autoscaledMinimum(workload, app);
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
