import { DomainLimit } from './domain-limit';
import { Obstacle, WideFilter, passesAll } from './plugin';
import { labelValue } from '../../kubernetes/labels';
import { matchesAll, selectsNode } from '../../kubernetes/selectors';
import { blockingTaints } from '../../kubernetes/taints';
import { NodeTest } from '../candidates';
import { Cluster } from '../cluster';
import { ClusterNode } from '../cluster-node';
import { NO_DOMAIN, NodeMask, Topology } from '../node-index';
import { NO_NODE, Pod } from '../pod';
import { PodSet } from '../pod-sets';
import { PodType, Spread } from '../pod-type';
import { Tally } from '../tallies';

const REASON = "node(s) didn't match pod topology spread constraints";
const MISSING_LABEL_REASON = `${REASON} (missing required label)`;

/** One constraint, with the pods that it counts and the nodes on which it counts them. */
export interface SpreadCount {
  readonly spread: Spread;
  readonly pods: PodSet;
  readonly topology: Topology;
  readonly eligible: NodeMask;
  readonly tally: Tally;
  /** 1 if the pod matches its own selector. */
  readonly self: number;
}

export function hasKeys({ labels }: ClusterNode, keys: readonly string[]): boolean {
  return keys.every((key) => labelValue(labels, key) !== undefined);
}

export function keysRequiredBy(type: PodType, hard: boolean): string[] {
  const written = type.spec.topologySpreadConstraints?.length ? type.spread : [];
  return written.filter((spread) => spread.hard === hard).map(({ constraint }) => constraint.topologyKey);
}

export function spreadCounts(type: PodType, cluster: Cluster, hard: boolean): SpreadCount[] {
  const keys = keysRequiredBy(type, hard);
  return type.spread
    .filter((spread) => spread.hard === hard)
    .map((spread) => {
      const { constraint, requirements } = spread;
      const byAffinity = constraint.nodeAffinityPolicy !== 'Ignore';
      const byTaints = constraint.nodeTaintsPolicy === 'Honor';
      const eligible = cluster.index.mask(
        `spread ${keys.join()} ${byAffinity && type.selectionKey} ${byTaints && type.tolerationsKey}`,
        (node) =>
          hasKeys(node, keys) &&
          (!byAffinity || selectsNode(type.spec, node)) &&
          (!byTaints || blockingTaints(node.taints, type.spec.tolerations).length === 0),
      );
      // An empty selector matches the pod itself, yet counts no others.
      const pods = cluster.podSets.inNamespace(type.namespace, requirements?.length ? requirements : undefined);
      const topology = cluster.index.topology(constraint.topologyKey);
      const self = Number(requirements !== undefined && matchesAll(requirements, type.labels));
      return { spread, pods, topology, eligible, self, tally: cluster.tallies.of(pods, topology, eligible) };
    });
}

export class PodTopologySpread implements WideFilter {
  private readonly counts: readonly SpreadCount[];
  /** For each constraint, the most pods that a domain may hold and still take this one. */
  private readonly limits: readonly DomainLimit[];

  public constructor(type: PodType, cluster: Cluster) {
    this.counts = spreadCounts(type, cluster, true);
    this.limits = this.counts.map(({ tally }) => new DomainLimit(tally, 0, 0, false));
  }

  public prepare(pod: Pod): readonly NodeTest[] {
    this.counts.forEach((count, index) => {
      this.limits[index].most = this.fewest(count, pod) + count.spread.constraint.maxSkew - count.self;
    });
    return this.limits;
  }

  public passes(node: number): boolean {
    return passesAll(this.limits, node);
  }

  public explain(node: number): Obstacle[] {
    return this.counts
      .filter((_, index) => !this.limits[index].passes(node))
      .map(({ spread, topology }) =>
        topology.domainOf[node] === NO_DOMAIN
          ? { kind: 'spread-label', spread, reason: MISSING_LABEL_REASON }
          : { kind: 'spread', spread, reason: REASON },
      );
  }

  private fewest({ spread: { constraint }, eligible, topology, tally }: SpreadCount, { pin }: Pod): number {
    // A DaemonSet's pod selects one node, so only that node's domain counts.
    const pinned = pin !== NO_NODE && constraint.nodeAffinityPolicy !== 'Ignore';
    const domains = pinned ? topology.domainOf.subarray(pin, pin + 1) : eligible.domainsIn(topology);
    let fewest = domains.length < (constraint.minDomains ?? 1) ? 0 : tally.total;
    for (let index = 0; fewest > 0 && index < domains.length; index++) {
      fewest = Math.min(fewest, tally.counts[domains[index]]);
    }
    return fewest;
  }
}
