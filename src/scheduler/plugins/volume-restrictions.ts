import { Obstacle, WideFilter } from './plugin';
import { valueAt } from '../../kubernetes/objects';
import { Volume } from '../../kubernetes/types';
import { isAtLeast } from '../../kubernetes/version';
import { Claim } from '../../workloads/claims';
import { NodeTest } from '../candidates';
import { Cluster } from '../cluster';
import { Pod } from '../pod';

const DISK_REASON = 'node(s) had no available disk';
const IN_USE_REASON =
  'node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod';
const IN_USE_REASON_TO_1_33 = 'node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode';

/** The inline sources that a node attaches once, and the field that names the disk. */
const DISK_FIELDS = [
  ['gcePersistentDisk', 'pdName'],
  ['awsElasticBlockStore', 'volumeID'],
  ['iscsi', 'iqn'],
  ['rbd', 'image'],
];

export function isInlineDisk(volume: Volume): boolean {
  return DISK_FIELDS.some(([source]) => source in volume);
}

export function isExclusive(claim: Claim): boolean {
  return claim.accessModes.includes('ReadWriteOncePod');
}

function isSameDisk(left: Volume, right: Volume): boolean {
  return DISK_FIELDS.some(([source, field]) => {
    const shared = source !== 'awsElasticBlockStore' && [left, right].every((volume) => valueAt(volume, [source, 'readOnly']));
    return source in left && !shared && valueAt(left, [source, field]) === valueAt(right, [source, field]);
  });
}

export class VolumeRestrictions implements WideFilter {
  private disks: readonly Volume[] = [];
  private claimInUse?: Claim;

  public constructor(private readonly cluster: Cluster) {}

  public prepare({ type, claims }: Pod): readonly NodeTest[] {
    this.disks = type.spec.volumes?.filter(isInlineDisk) ?? [];
    this.claimInUse = claims.find((claim) => claim.users > 0 && isExclusive(claim));
    return this.claimInUse || this.disks.length > 0 ? [this] : [];
  }

  public passes(node: number): boolean {
    return this.claimInUse === undefined && (this.disks.length === 0 || !this.holdsDisk(node));
  }

  public explain(node: number): Obstacle[] {
    const reason = isAtLeast(this.cluster.version, 34) ? IN_USE_REASON : IN_USE_REASON_TO_1_33;
    return [
      ...(this.holdsDisk(node) ? [{ kind: 'disk', reason: DISK_REASON } as const] : []),
      ...(this.claimInUse ? [{ kind: 'claim-in-use', claim: this.claimInUse, reason } as const] : []),
    ];
  }

  private holdsDisk(node: number): boolean {
    return this.disks.some((disk) =>
      this.cluster.podsOn[node].some(({ type }) => type.spec.volumes?.some((held) => isSameDisk(disk, held))),
    );
  }
}
