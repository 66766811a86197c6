import { PoolDeclaration } from '../../inventory/declarations';
import { blockingTaints } from '../../kubernetes/taints';
import { Labels, Taint } from '../../kubernetes/types';

const AUTOSCALER = 'k8s.io/cluster-autoscaler';
// The autoscaler knows these of each instance type.
const KNOWN_RESOURCES = ['cpu', 'memory', 'pods'];

export interface EksctlGroup {
  readonly clusterName: string;
  readonly region: string;
  readonly managed: boolean;
  readonly instanceType: string;
  readonly labels: Labels;
  readonly pool: PoolDeclaration;
}

export function eksctlClusterConfig(group: EksctlGroup): object {
  const { name, count, autoscale, zones, taints, allocatable } = group.pool;
  const nodeGroup = {
    name,
    instanceType: group.instanceType,
    desiredCapacity: count,
    minSize: autoscale?.min ?? count,
    // EKS wants room for one node at least.
    maxSize: Math.max(1, autoscale?.max ?? count),
    ...(zones.length > 0 ? { availabilityZones: [...new Set(zones)] } : {}),
    ...(allocatable.pods === undefined ? {} : { maxPodsPerNode: Number(allocatable.pods) }),
    labels: group.labels,
    taints,
    // A managed group's tags reach its Auto Scaling group, where the autoscaler reads them, only on request.
    ...(autoscale ? { tags: autoscalerTags(group), ...(group.managed ? { propagateASGTags: true } : {}) } : {}),
  };
  return {
    apiVersion: 'eksctl.io/v1alpha5',
    kind: 'ClusterConfig',
    metadata: { name: group.clusterName, region: group.region },
    [group.managed ? 'managedNodeGroups' : 'nodeGroups']: [nodeGroup],
  };
}

/** With no node to look at, the autoscaler learns from these what a new one would be like. */
function autoscalerTags({ clusterName, labels, pool }: EksctlGroup): Labels {
  const tag = (kind: string, key: string, value: string): [string, string] => [`${AUTOSCALER}/node-template/${kind}/${key}`, value];
  // There is one tag for each key, so a taint that keeps pods out comes last and wins.
  const taints: Taint[] = [...pool.taints, ...blockingTaints(pool.taints).reverse()];
  return Object.fromEntries([
    [`${AUTOSCALER}/enabled`, 'true'],
    [`${AUTOSCALER}/${clusterName}`, 'owned'],
    ...Object.entries(labels).map(([key, value]) => tag('label', key, value)),
    ...taints.map(({ key, value = '', effect }) => tag('taint', key, `${value}:${effect}`)),
    ...Object.entries(pool.allocatable).filter(([name]) => !KNOWN_RESOURCES.includes(name)).map(([name, amount]) => tag('resources', name, `${amount}`)),
  ]);
}
