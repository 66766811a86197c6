import { Obstacle, WideFilter } from './plugin';
import { minOf, sumOf } from '../../kubernetes/collections';
import { Claim } from '../../workloads/claims';
import { NodeTest } from '../candidates';
import { Cluster } from '../cluster';
import { Pod } from '../pod';

const REASON = 'node(s) exceed max volume count';

export class NodeVolumeLimits implements WideFilter {
  private claims: readonly Claim[] = [];
  private readonly anyNodeHasLimits: boolean;

  public constructor(private readonly cluster: Cluster) {
    this.anyNodeHasLimits = cluster.nodes.some(({ volumeLimits }) => volumeLimits);
  }

  public prepare({ claims }: Pod): readonly NodeTest[] {
    this.claims = claims;
    return this.anyNodeHasLimits ? [this] : [];
  }

  public passes(node: number): boolean {
    const limits = this.cluster.nodes[node].volumeLimits;
    const pods = this.cluster.podsOn[node];
    // Telling the volumes apart is slow, and matters only on a node that is near a limit.
    if (limits === undefined || this.claims.length + sumOf(pods, ({ claims }) => claims.length) <= minOf(limits.values(), (limit) => limit)) {
      return true;
    }
    const attached = new Set(pods.flatMap(({ claims }) => claims));
    const added = this.claims.filter((claim) => !attached.has(claim));
    const all = [...attached, ...added];
    return added.every(({ driver = '' }) => all.filter((claim) => claim.driver === driver).length <= (limits.get(driver) ?? Infinity));
  }

  public explain(): Obstacle[] {
    return [{ kind: 'volume-count', reason: REASON }];
  }
}
