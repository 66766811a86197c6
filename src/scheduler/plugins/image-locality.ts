import { LocalScore, MAX_SCORE } from './plugin';
import { cached, sumOf } from '../../kubernetes/collections';
import { isAtLeast } from '../../kubernetes/version';
import { allContainers } from '../../workloads/requests';
import { Cluster } from '../cluster';
import { ClusterNode } from '../cluster-node';
import { NodeIndex } from '../node-index';
import { PodType } from '../pod-type';

const SMALLEST = 23 * 2 ** 20;
const LARGEST_PER_CONTAINER = 1000 * 2 ** 20;

type ImageHolders = Map<string, { readonly size: number; readonly nodes: Set<ClusterNode['name']> }>;

const holdersByIndex = new WeakMap<NodeIndex, ImageHolders>();

function holdersOf({ index, nodes }: Cluster): ImageHolders {
  return cached(holdersByIndex, index, () => {
    const holders: ImageHolders = new Map();
    for (const node of nodes) {
      for (const { names, sizeBytes } of node.images ?? []) {
        names.forEach((name) => cached(holders, name, () => ({ size: sizeBytes, nodes: new Set<string>() })).nodes.add(node.name));
      }
    }
    return holders;
  });
}

function withTag(image: string): string {
  return image.lastIndexOf(':') <= image.lastIndexOf('/') ? `${image}:latest` : image;
}

export function imageLocalityScore({ spec }: PodType, cluster: Cluster): LocalScore | undefined {
  const holders = holdersOf(cluster);
  if (holders.size === 0) {
    return undefined;
  }
  const images = (isAtLeast(cluster.version, 30) ? allContainers(spec) : spec.containers ?? []).map(({ image = '' }) => withTag(image));
  const held = images.flatMap((image) => holders.get(image) ?? []);
  const largest = LARGEST_PER_CONTAINER * images.length;
  const scores = held.length === 0 ? undefined : cluster.index.weigh(`images ${images.join()}`, ({ name }) => {
    const bytes = sumOf(held, ({ size, nodes }) => (nodes.has(name) ? Math.floor(size * (nodes.size / cluster.nodes.length)) : 0));
    return Math.floor((MAX_SCORE * (Math.min(Math.max(bytes, SMALLEST), largest) - SMALLEST)) / (largest - SMALLEST));
  });
  return scores && { score: (node) => scores[node] };
}
