import { cached } from '../../kubernetes/collections';
import { selectsNode } from '../../kubernetes/selectors';
import { blockingTaints } from '../../kubernetes/taints';
import { PodSpec } from '../../kubernetes/types';
import { ClusterNode } from '../../scheduler/cluster-node';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodType } from '../../scheduler/pod-type';
import { withDaemonTolerations } from '../../workloads/admission/defaults';
import { Claim, Claims } from '../../workloads/claims';
import { Workload } from '../../workloads/workload';

/** A workload whose template is known. */
export interface Templated extends Workload {
  readonly type: PodType;
  /** The same pods one revision later, if the workload can roll out. */
  readonly nextType?: PodType;
}

/** Which of a workload's pods this is. */
export interface Slot {
  readonly ordinal: number;
  readonly pin: number;
}

const NO_CLAIMS: readonly Claim[] = [];

export function isTemplated(workload: Workload): workload is Templated {
  return 'type' in workload;
}

/** The nodes for which a DaemonSet makes a pod. Whether it has room there is not asked. */
export function daemonTest({ source }: Workload): (node: ClusterNode) => boolean {
  const spec = withDaemonTolerations(source.template.spec ?? {});
  return (node) =>
    (spec.nodeName || node.name) === node.name &&
    selectsNode(spec, node) &&
    blockingTaints(node.taints, spec.tolerations).length === 0;
}

export class PodFactory {
  private readonly identities = new Map<PodType, Map<unknown, number>>();
  private lastIdentity = 0;

  public constructor(private readonly claims: Claims) {}

  /** The pod that a controller makes as its replica number `index`, from 0. */
  public replica(workload: Templated, index: number, type = workload.type): Pod {
    const { controller, firstOrdinal = 0 } = workload.source;
    return this.inSlot(workload, { ordinal: controller === 'StatefulSet' ? firstOrdinal + index : 0, pin: NO_NODE }, type);
  }

  public inSlot(workload: Templated, slot: Slot, type = workload.type): Pod {
    return this.make(workload, type, slot, this.claimsOf(workload, slot.ordinal), false);
  }

  /** The pod that a controller makes when this one is evicted. */
  public replacement(pod: Pod): Pod {
    return isTemplated(pod.workload) ? this.inSlot(pod.workload, pod) : { ...pod, node: NO_NODE, terminating: false };
  }

  public live(workload: Workload, type: PodType, slot: Slot, spec: PodSpec, outdated: boolean): Pod {
    const names = spec.volumes?.flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []) ?? [];
    return this.make(
      workload,
      type,
      slot,
      names.map((name) => this.claims.inUse(type.namespace, name)),
      outdated,
    );
  }

  private make(workload: Workload, type: PodType, { ordinal, pin }: Slot, claims: readonly Claim[], outdated: boolean): Pod {
    const { controller } = workload.source;
    const anonymous = controller === 'Pod' && claims.length === 0;
    const key = anonymous ? workload.own : controller === 'StatefulSet' ? `${workload.id} ${ordinal}` : workload;
    const identity = cached(
      cached(this.identities, type, () => new Map<unknown, number>()),
      key,
      () => ++this.lastIdentity,
    );
    return { type, workload, ordinal, claims, pin, identity, outdated, node: NO_NODE, position: 0, terminating: false };
  }

  private claimsOf({ source }: Workload, ordinal: number): readonly Claim[] {
    const { namespace, owner, claimTemplates = [], template } = source;
    if (claimTemplates.length === 0 && !template.spec?.volumes) {
      return NO_CLAIMS;
    }
    // A claim template replaces the volume of the same name.
    const volumes =
      template.spec?.volumes?.filter(({ name }) => !claimTemplates.some(({ metadata }) => metadata?.name === name)) ?? [];
    return [
      ...claimTemplates.map((claim) => this.claims.named(namespace, `${claim.metadata?.name}-${owner.name}-${ordinal}`, claim)),
      ...volumes.flatMap(({ persistentVolumeClaim }) =>
        persistentVolumeClaim ? this.claims.named(namespace, persistentVolumeClaim.claimName) : [],
      ),
      ...volumes.flatMap(({ name, ephemeral }) =>
        ephemeral ? this.claims.ephemeral(namespace, `${owner.name}-${name}`, ephemeral.volumeClaimTemplate ?? {}) : [],
      ),
    ];
  }
}
