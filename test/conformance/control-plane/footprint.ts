import type { ControlPlane } from './control-plane';
import { CONTROLLER_KINDS, KINDS } from './kinds';
import { LiveObject } from './live-objects';

const MADE_BY_CONTROLLERS: Readonly<Record<string, readonly string[]>> = {
  Deployment: ['ReplicaSet'],
  StatefulSet: ['ControllerRevision', 'PersistentVolumeClaim'],
  DaemonSet: ['ControllerRevision'],
};

/** The API server has objects of its own of these kinds, which must stay. */
const SHARED_KINDS = ['PriorityClass', 'Service', 'ConfigMap', 'Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding', 'Lease'];

/** What the harness has put into a cluster, so that it need not look at anything else. */
export class Footprint {
  private readonly kinds = new Set<string>();
  private readonly uids = new Set<string>();

  add(object: LiveObject): void {
    this.uids.add(object.metadata.uid);
    [object.kind, ...MADE_BY_CONTROLLERS[object.kind] ?? []].forEach((kind) => this.kinds.add(kind));
  }

  hasKind(kind: string): boolean {
    return this.kinds.has(kind);
  }

  /** False for what a controller made. */
  has(object: LiveObject<unknown, unknown>): boolean {
    return this.uids.has(object.metadata.uid);
  }

  /** No garbage collector runs, and a controller may make one last object as its owner goes, so those kinds are swept until empty. */
  async clear(cluster: ControlPlane): Promise<void> {
    const kinds = KINDS.filter((kind) => kind === 'Pod' || (kind !== 'Namespace' && this.kinds.has(kind)));
    const madeByControllers = ['Pod', ...CONTROLLER_KINDS.flatMap((kind) => MADE_BY_CONTROLLERS[kind] ?? [])];
    await this.sweep(cluster, kinds);
    await cluster.until(async () => {
      return await this.sweep(cluster, kinds.filter((kind) => madeByControllers.includes(kind))) === 0 && cluster.pods.length === 0;
    }, 'an empty cluster');
    this.kinds.clear();
    this.uids.clear();
  }

  private async sweep(cluster: ControlPlane, kinds: readonly string[]): Promise<number> {
    let removed = 0;
    for (const kind of kinds) {
      const objects = (await cluster.list(kind)).filter((object) => !SHARED_KINDS.includes(kind) || this.has(object));
      await Promise.all(objects.map((object) => cluster.remove(object)));
      removed += objects.length;
    }
    return removed;
  }
}
