import { balancedAllocationScore } from './balanced-allocation';
import { imageLocalityScore } from './image-locality';
import { InterPodAffinity, InterPodAffinityScore } from './inter-pod-affinity';
import { nodeAffinity, nodeAffinityScore } from './node-affinity';
import { nodeName } from './node-name';
import { NodePorts } from './node-ports';
import { AllocationScore, NodeResourcesFit } from './node-resources-fit';
import { nodeUnschedulable } from './node-unschedulable';
import { NodeVolumeLimits } from './node-volume-limits';
import { Filter, FixedFilter, LocalScore, RelativeScore, WideFilter } from './plugin';
import { podOs } from './pod-os';
import { PodTopologySpread } from './pod-topology-spread';
import { PodTopologySpreadScore } from './pod-topology-spread-score';
import { taintToleration, taintTolerationScore } from './taint-toleration';
import { VolumeBinding } from './volume-binding';
import { VolumeRestrictions } from './volume-restrictions';
import { VolumeZone } from './volume-zone';
import { ScoreName } from '../../workloads/profiles';
import { Cluster } from '../cluster';
import { ClusterNode } from '../cluster-node';
import { NodeMask } from '../node-index';
import { PodType } from '../pod-type';

export interface Weighted<T> {
  readonly plugin: T;
  readonly weight: number;
}

/** The filters that have anything to say about one pod type, in kube-scheduler's order. */
export interface Filters {
  /** Their answer changes only with the node's own pods, so it can be kept from one replica to the next. */
  readonly local: readonly Filter[];
  readonly wide: readonly WideFilter[];
}

const SCHEDULER_FILTERS = [nodeUnschedulable, taintToleration, nodeAffinity];
const KUBELET_FILTERS = [nodeName, taintToleration, nodeAffinity, podOs];

export function fixedFiltersOf({ spec }: PodType): readonly FixedFilter[] {
  return spec.nodeName ? KUBELET_FILTERS : SCHEDULER_FILTERS;
}

export function isOpenTo(type: PodType, node: ClusterNode): boolean {
  return fixedFiltersOf(type).every((filter) => filter.passes(type, node));
}

/** The nodes that pass the fixed filters. */
export function openNodes(type: PodType, cluster: Cluster): NodeMask {
  return cluster.index.mask(type.opennessKey, (node) => isOpenTo(type, node));
}

/** Equal for types that the local filters and the local scores all treat alike. */
export function localKeyOf({ spec, requestsKey, scoringCpu, scoringMemory, hostPorts }: PodType): string {
  const images = [spec.containers, spec.initContainers].map((containers) => containers?.map(({ image }) => image));
  return JSON.stringify([requestsKey, scoringCpu, scoringMemory, hostPorts, images, spec.schedulerName, spec.nodeName]);
}

export function filtersOf(type: PodType, cluster: Cluster, usesVolumes: boolean): Filters {
  const local = [...type.hostPorts.length > 0 ? [new NodePorts(type, cluster)] : [], new NodeResourcesFit(type, cluster)];
  if (type.spec.nodeName) {
    return { local, wide: [] };
  }
  const wide = [
    ...usesVolumes ? [VolumeRestrictions, NodeVolumeLimits, VolumeBinding, VolumeZone].map((Plugin) => new Plugin(cluster)) : [],
    type.spread.some(({ hard }) => hard) ? new PodTopologySpread(type, cluster) : undefined,
    InterPodAffinity.of(type, cluster),
  ];
  return { local, wide: wide.filter((filter) => filter !== undefined) };
}

function weighted<T>({ profile: { weights } }: PodType, plugins: Partial<Record<ScoreName, T>>): Weighted<T>[] {
  return (Object.keys(plugins) as ScoreName[])
    .filter((name) => plugins[name] && weights[name] > 0)
    .map((name) => ({ plugin: plugins[name]!, weight: weights[name] }));
}

export function localScoresOf(type: PodType, cluster: Cluster): Weighted<LocalScore>[] {
  return weighted<LocalScore>(type, {
    NodeResourcesFit: new AllocationScore(type, cluster),
    NodeResourcesBalancedAllocation: balancedAllocationScore(type, cluster),
    ImageLocality: imageLocalityScore(type, cluster),
  });
}

export function relativeScoresOf(type: PodType, cluster: Cluster): Weighted<RelativeScore>[] {
  return weighted<RelativeScore>(type, {
    TaintToleration: taintTolerationScore(type, cluster),
    NodeAffinity: nodeAffinityScore(type, cluster),
    PodTopologySpread: type.spread.some(({ hard }) => !hard) ? new PodTopologySpreadScore(type, cluster) : undefined,
    InterPodAffinity: InterPodAffinityScore.of(type, cluster),
  });
}
