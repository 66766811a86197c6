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
export interface NodeMask {
  readonly id: number;
  readonly has: Uint8Array;
  readonly test: (node: ClusterNode) => boolean;
}

export function overlaps(left: Pick<NodeMask, 'has'>, right: Pick<NodeMask, 'has'>): boolean {
  return left.has.some((has, node) => has && right.has[node]);
}

/** Facts about nodes that many pod types share, each worked out on first use. */
export class NodeIndex {
  private readonly topologies = new Map<string, Topology>();
  private readonly masks = new Map<string, NodeMask>();
  private readonly weights = new Map<string, Int32Array | null>();
  private readonly domains = new Map<string, Int32Array>();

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
    return cached(this.masks, key, () => {
      const has = new Uint8Array(this.nodes.length);
      this.nodes.forEach((node, index) => { has[index] = Number(test(node)); });
      return { id: this.masks.size, has, test };
    });
  }

  /** A number for each node, or undefined if all are zero. It is not refreshed. */
  public weigh(key: string, weightOf: (node: ClusterNode) => number): Int32Array | undefined {
    const weights = cached(this.weights, key, () => {
      const all = Int32Array.from(this.nodes, weightOf);
      return all.some(Boolean) ? all : null;
    });
    return weights ?? undefined;
  }

  /** The domains that have a node in the mask. */
  public domainsOf(mask: NodeMask, { key, domainOf }: Topology): Int32Array {
    return cached(this.domains, `${mask.id} ${key}`, () =>
      Int32Array.from(new Set(domainOf.filter((domain, node) => domain !== NO_DOMAIN && mask.has[node]))));
  }

  /** Call it after a node's taints or cordon changed. */
  public refresh(node: number): void {
    this.masks.forEach(({ has, test }) => { has[node] = Number(test(this.nodes[node])); });
    this.domains.clear();
  }
}
