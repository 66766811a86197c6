import { FixedFilter, RelativeScore, addScaledToLargest } from './plugin';
import { blockingTaints, isTolerated } from '../../kubernetes/taints';
import { Taint } from '../../kubernetes/types';
import { KubernetesVersion, isAtLeast } from '../../kubernetes/version';
import { Cluster } from '../cluster';
import { ClusterNode } from '../cluster-node';
import { PodType } from '../pod-type';

function reasonFor({ key, value = '' }: Taint, version: KubernetesVersion): string {
  return isAtLeast(version, 34, 2) ? 'node(s) had untolerated taint(s)' : `node(s) had untolerated taint {${key}: ${value}}`;
}

/** A pod that names its node meets only the kubelet, which minds NoExecute alone. */
function untolerated({ spec }: PodType, node: ClusterNode): Taint[] {
  return blockingTaints(node.taints, spec.tolerations).filter(({ effect }) => !spec.nodeName || effect === 'NoExecute');
}

export const taintToleration: FixedFilter = {
  passes: (type, node) => node.taints.length === 0 || untolerated(type, node).length === 0,
  explain: (type, node, { version }) =>
    untolerated(type, node).map((taint) => ({ kind: 'taint', taint, reason: reasonFor(taint, version) })),
};

export function taintTolerationScore({ spec, tolerationsKey }: PodType, cluster: Cluster): RelativeScore | undefined {
  const disliked = cluster.index.weigh(
    `taints ${tolerationsKey}`,
    ({ taints }) => taints.filter((taint) => taint.effect === 'PreferNoSchedule' && !isTolerated(taint, spec.tolerations)).length,
  );
  return disliked && { addTo: (candidates, weight) => addScaledToLargest(disliked, candidates, -weight) };
}
