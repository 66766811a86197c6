import { Obstacle, WideFilter } from './plugin';
import { sortedBy } from '../../kubernetes/collections';
import { labelValue } from '../../kubernetes/labels';
import { isAtLeast } from '../../kubernetes/version';
import { Claim } from '../../workloads/claims';
import { PersistentVolume, reaches } from '../../workloads/volumes';
import { NodeTest } from '../candidates';
import { Cluster } from '../cluster';
import { ClusterNode } from '../cluster-node';
import { Pod } from '../pod';

const ELSEWHERE_REASON = "node(s) didn't match PersistentVolume's node affinity";
const ELSEWHERE_REASON_TO_1_32 = 'node(s) had volume node affinity conflict';
const NO_VOLUME_REASON = "node(s) didn't find available persistent volumes to bind";

/** For each unbound claim, the smallest free volume that the node reaches, else a new one, else none. */
function volumesFor(claims: readonly Claim[], node: ClusterNode): Map<Claim, PersistentVolume | undefined> {
  const chosen = new Map<Claim, PersistentVolume | undefined>();
  for (const claim of sortedBy(
    claims.filter(({ volume }) => !volume),
    ({ size }) => [Number(size)],
  )) {
    const free = claim.candidates.find(
      (volume) => !volume.taken && reaches(volume.reach, node) && ![...chosen.values()].includes(volume),
    );
    chosen.set(claim, free ?? provisioned(claim, node));
  }
  return chosen;
}

function provisioned({ name, provisioning, accessModes }: Claim, node: ClusterNode): PersistentVolume | undefined {
  if (!provisioning || !reaches(provisioning.allowed, node)) {
    return undefined;
  }
  const key = accessModes.some((mode) => mode.endsWith('Many')) ? undefined : provisioning.staysWith;
  const value = key && labelValue(node.labels, key);
  return {
    name,
    labels: {},
    taken: true,
    reach: key && value !== undefined ? [[{ key, operator: 'In', values: [value] }]] : provisioning.allowed,
  };
}

/** Gives a pod's unbound claims their volumes, as the scheduler does just before it binds the pod. */
export function bindVolumes({ claims }: Pod, node: number, { nodes, journal }: Cluster): void {
  volumesFor(claims, nodes[node]).forEach((volume, claim) => {
    if (volume) {
      journal.set(volume, 'taken', true);
      journal.set(claim, 'volume', volume);
    }
  });
}

export class VolumeBinding implements WideFilter {
  public readonly reportsAll = true;
  private claims: readonly Claim[] = [];
  /** The claims whose volume only some nodes reach. */
  private tied: readonly { readonly claim: Claim; readonly reached: Uint8Array }[] = [];
  private mayLackVolume = false;

  public constructor(private readonly cluster: Cluster) {}

  public prepare({ claims }: Pod): readonly NodeTest[] {
    this.claims = claims;
    this.tied = claims.filter(({ volume }) => volume?.reach).map((claim) => {
      const { reach } = claim.volume!;
      return { claim, reached: this.cluster.index.mask(`reach ${JSON.stringify(reach)}`, (node) => reaches(reach, node)).has };
    });
    this.mayLackVolume = claims.some(({ volume, provisioning }) => !volume && (!provisioning || provisioning.allowed));
    return this.mayLackVolume || this.tied.length > 0 ? [this] : [];
  }

  public passes(node: number): boolean {
    return !this.boundElsewhere(node) && !this.withoutVolume(node);
  }

  public explain(node: number): Obstacle[] {
    const [elsewhere, without] = [this.boundElsewhere(node), this.withoutVolume(node)];
    const reason = isAtLeast(this.cluster.version, 33) ? ELSEWHERE_REASON : ELSEWHERE_REASON_TO_1_32;
    return [
      ...(elsewhere ? [{ kind: 'volume-elsewhere', claim: elsewhere, reason } as const] : []),
      ...(without ? [{ kind: 'no-volume', claim: without, reason: NO_VOLUME_REASON } as const] : []),
    ];
  }

  private boundElsewhere(node: number): Claim | undefined {
    return this.tied.find(({ reached }) => reached[node] === 0)?.claim;
  }

  private withoutVolume(node: number): Claim | undefined {
    return this.mayLackVolume ? [...volumesFor(this.claims, this.cluster.nodes[node])].find(([, volume]) => !volume)?.[0] : undefined;
  }
}
