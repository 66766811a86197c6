import { rolling } from './parts';
import { idOf, nameOf, namespaceOf, valueAt } from '../../../kubernetes/objects';
import { IntOrPercent, KubeObject } from '../../../kubernetes/types';
import { replicaSet } from '../built-in';
import { withLabels } from '../fields';
import { Kind, Lookup, PodSet } from '../kind';

interface RolloutSpec {
  readonly workloadRef?: { readonly kind?: string; readonly name?: string };
  readonly strategy?: {
    readonly blueGreen?: object;
    readonly canary?: {
      readonly maxSurge?: IntOrPercent;
      readonly maxUnavailable?: IntOrPercent;
      readonly trafficRouting?: object;
      readonly dynamicStableScale?: boolean;
    };
  };
}

const REVISION_LABEL = 'rollouts-pod-template-hash';

function borrowedPods(object: KubeObject, templateFrom: string, lookup: Lookup): PodSet | string {
  const referent = lookup(templateFrom);
  if (!referent) {
    return `its workloadRef names ${templateFrom}, which is not in the manifests`;
  }
  const own = replicaSet(object);
  const { template, selector } = replicaSet(referent);
  return { ...own, template, selector: own.selector ?? selector, templateFrom, paths: { replicas: own.paths.replicas }, writable: {} };
}

function rollout(object: KubeObject, lookup: Lookup): PodSet[] | string {
  const { workloadRef, strategy: { blueGreen, canary } = {} } = valueAt<RolloutSpec>(object, ['spec']) ?? {};
  const pods = workloadRef ? borrowedPods(object, `${workloadRef.kind}/${namespaceOf(object)}/${workloadRef.name}`, lookup) : replicaSet(object);
  if (typeof pods === 'string') {
    return pods;
  }
  // These keep every old pod until all the new ones run.
  const runsTwoSets = blueGreen !== undefined || (canary?.trafficRouting !== undefined && !canary.dynamicStableScale);
  const { maxSurge = '25%', maxUnavailable = '25%' } = canary ?? {};
  return [{
    ...pods,
    controller: 'Deployment',
    template: withLabels(pods.template, { [REVISION_LABEL]: nameOf(object) }),
    revisionLabel: REVISION_LABEL,
    strategy: rolling(runsTwoSets ? { maxSurge: '100%', maxUnavailable: 0 } : { maxSurge, maxUnavailable }),
    writable: { ...pods.writable, rollingUpdate: canary && !runsTwoSets ? ['spec', 'strategy', 'canary'] : undefined },
    assumptions: runsTwoSets ? [] : [`The canary steps of ${idOf(object)} are taken as one rolling update.`],
  }];
}

export const ARGO_ROLLOUT: Kind = { group: 'argoproj.io', kind: 'Rollout', podSets: rollout };
