import { Obstacle, WideFilter } from './plugin';
import { Claim } from '../../workloads/claims';
import { ZONE_LABELS } from '../../workloads/volumes';
import { NodeTest } from '../candidates';
import { Cluster } from '../cluster';
import { Pod } from '../pod';

const REASON = 'node(s) had no available volume zone';
const KEYS = Object.keys(ZONE_LABELS);

export class VolumeZone implements WideFilter {
  private zones: readonly { readonly claim: Claim; readonly key: string; readonly values: readonly string[] }[] = [];

  public constructor(private readonly cluster: Cluster) {}

  public prepare({ claims }: Pod): readonly NodeTest[] {
    this.zones = claims.flatMap((claim) =>
      KEYS.filter((key) => claim.volume?.labels[key]).map((key) => ({ claim, key, values: claim.volume!.labels[key].split('__') })));
    return this.zones.length > 0 ? [this] : [];
  }

  public passes(node: number): boolean {
    return this.zones.length === 0 || this.explain(node).length === 0;
  }

  public explain(node: number): Obstacle[] {
    const { labels } = this.cluster.nodes[node];
    const hasZone = KEYS.some((key) => key in labels);
    return this.zones
      .filter(({ key, values }) => hasZone && !values.includes(labels[key] ?? labels[ZONE_LABELS[key]]))
      .map(({ claim }) => ({ kind: 'volume-elsewhere', claim, reason: REASON }));
  }
}
