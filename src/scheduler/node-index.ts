import { ClusterNode } from './cluster-node';
import { cached } from '../kubernetes/collections';
import { labelValue } from '../kubernetes/labels';

export const NO_DOMAIN = -1;

/** The nodes, numbered by their value of one label. */
export interface Topology {
  readonly key: string;
  readonly domainOf: Int32Array;
  readonly values: readonly string[];
  readonly everyNodeHasOne: boolean;
}

/** The nodes that pass a test. */
export class NodeMask {
  public readonly has: Uint8Array;
  private listed?: Int32Array;
  private readonly domains = new Map<Topology, Int32Array>();

  public constructor(public readonly id: number, private readonly test: (node: ClusterNode) => boolean, nodes: readonly ClusterNode[]) {
    this.has = new Uint8Array(nodes.length);
    nodes.forEach((node, index) => { this.has[index] = test(node) ? 1 : 0; });
  }

  /** In rising order. */
  public get nodes(): Int32Array {
    return this.listed ??= positionsIn(this.has);
  }

  /** The domains that have one of its nodes. */
  public domainsIn(topology: Topology): Int32Array {
    return cached(this.domains, topology, () => (
      Int32Array.from(new Set(this.nodes.map((node) => topology.domainOf[node]))).filter((domain) => domain !== NO_DOMAIN)
    ));
  }

  public refresh(index: number, node: ClusterNode): void {
    const has = this.test(node) ? 1 : 0;
    if (this.has[index] !== has) {
      this.has[index] = has;
      this.listed = undefined;
      this.domains.clear();
    }
  }
}

function positionsIn(has: Uint8Array): Int32Array {
  const positions = new Int32Array(has.length);
  let count = 0;
  for (let index = 0; index < has.length; index++) {
    positions[count] = index;
    count += has[index];
  }
  return positions.subarray(0, count);
}

export function overlaps(left: Pick<NodeMask, 'has'>, right: Pick<NodeMask, 'has'>): boolean {
  return left.has.some((has, node) => has && right.has[node]);
}

/** Facts about nodes that many pod types share, each worked out on first use. */
export class NodeIndex {
  private readonly topologies = new Map<string, Topology>();
  private readonly masks = new Map<string, NodeMask>();
  private readonly weights = new Map<string, Int32Array | null>();

  public constructor(private readonly nodes: readonly ClusterNode[]) {}

  public topology(key: string): Topology {
    return cached(this.topologies, key, () => {
      const ids = new Map<string, number>();
      const domainOf = Int32Array.from(this.nodes, ({ labels }) => {
        const value = labelValue(labels, key);
        return value === undefined ? NO_DOMAIN : cached(ids, value, () => ids.size);
      });
      return { key, domainOf, values: [...ids.keys()], everyNodeHasOne: !domainOf.includes(NO_DOMAIN) };
    });
  }

  /** `key` must tell apart any two tests that can differ. */
  public mask(key: string, test: (node: ClusterNode) => boolean): NodeMask {
    return cached(this.masks, key, () => new NodeMask(this.masks.size, test, this.nodes));
  }

  /** A number for each node, or undefined if all are zero. It is not refreshed. */
  public weigh(key: string, weightOf: (node: ClusterNode) => number): Int32Array | undefined {
    const weights = cached(this.weights, key, () => {
      const all = Int32Array.from(this.nodes, weightOf);
      return all.some(Boolean) ? all : null;
    });
    return weights ?? undefined;
  }

  /** Call it after a node's taints or cordon changed. */
  public refresh(node: number): void {
    this.masks.forEach((mask) => mask.refresh(node, this.nodes[node]));
  }
}
