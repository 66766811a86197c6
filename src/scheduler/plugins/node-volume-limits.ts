import { Filter, Obstacle } from './plugin';
import { Claim } from '../../workloads/claims';
import { Cluster } from '../cluster';
import { Pod } from '../pod';

const REASON = 'node(s) exceed max volume count';

export class NodeVolumeLimits implements Filter {
  private claims: readonly Claim[] = [];

  public constructor(private readonly cluster: Cluster) {}

  public prepare({ claims }: Pod): void {
    this.claims = claims;
  }

  public passes(node: number): boolean {
    const limits = this.cluster.nodes[node].volumeLimits;
    if (limits === undefined) {
      return true;
    }
    const attached = new Set(this.cluster.podsOn[node].flatMap(({ claims }) => claims));
    const added = this.claims.filter((claim) => !attached.has(claim));
    const all = [...attached, ...added];
    return added.every(({ driver = '' }) => all.filter((claim) => claim.driver === driver).length <= (limits.get(driver) ?? Infinity));
  }

  public explain(): Obstacle[] {
    return [{ kind: 'volume-count', reason: REASON }];
  }
}
