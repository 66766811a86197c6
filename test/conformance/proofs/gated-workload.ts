import { idOf, valueAt, withValueAt } from '../../../src/kubernetes/objects';
import { requiredNodeTerms } from '../../../src/kubernetes/selectors';
import { KubeObject } from '../../../src/kubernetes/types';
import { ControlPlane, LivePod } from '../control-plane';
import { idle } from '../control-plane/idle';
import { removePods, schedulersIdle, submit, untilSeen } from '../control-plane/settle';

const SCALABLE = ['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController'];

/** A workload whose real controller makes its pods, but behind a scheduling gate, so that they reach the scheduler one at a time. */
export class GatedWorkload {
  readonly id: string;
  private readonly gated: KubeObject;
  /** Pods that name their node bypass the scheduler, and cannot be gated. */
  private readonly nodeName?: string;
  private readonly desired: number;
  private replicas = 0;

  constructor(private readonly cluster: ControlPlane, workload: KubeObject) {
    const podSpec = workload.kind === 'Pod' ? ['spec'] : ['spec', 'template', 'spec'];
    this.id = idOf(workload);
    this.nodeName = valueAt(workload, [...podSpec, 'nodeName']);
    this.gated = this.nodeName ? workload : withValueAt(workload, [...podSpec, 'schedulingGates'], [{ name: 'example.com/replay' }]);
    this.desired = valueAt<number>(workload, ['spec', 'replicas']) ?? 1;
  }

  /** Has more pods made. Where the kind allows, they come as they are asked for, since each takes its share of a quota when it is made. */
  async grow(count: number): Promise<void> {
    const replicas = Math.min(this.desired, this.replicas + count);
    const scalable = SCALABLE.includes(this.gated.kind);
    if (this.replicas === 0 || (this.gated.kind === 'Pod' && this.cluster.podsOf(this.id).length === 0)) {
      await submit(this.cluster, scalable ? withValueAt(this.gated, ['spec', 'replicas'], replicas) : this.gated);
    } else if (scalable) {
      await this.cluster.patch(this.gated, { spec: { replicas } });
    }
    this.replicas = replicas;
    await idle(this.cluster);
  }

  /** Lets one pod through to the scheduler. If it goes anywhere but to `node`, it is removed. Gives the place where it went. */
  async tryFor(node: string): Promise<string | undefined> {
    if (!this.nextPod(node)) {
      await this.grow(1);
    }
    if (this.nodeName) {
      return this.nodeName;
    }
    await this.cluster.until(() => !!this.nextPod(node), `a pod of ${this.id}`, 20);
    const { uid } = this.nextPod(node)!.metadata;
    await this.release([this.nextPod(node)!]);
    const pod = this.cluster.pods.find(({ metadata }) => metadata.uid === uid)!;
    if (pod.spec.nodeName !== node) {
      await removePods(this.cluster, [pod]);
      await idle(this.cluster);
    }
    return pod.spec.nodeName;
  }

  releaseAll(): Promise<void> {
    return this.release(this.gatedPods());
  }

  private gatedPods(): LivePod[] {
    return this.cluster.podsOf(this.id).filter((pod) => pod.spec.schedulingGates);
  }

  /** A StatefulSet's lowest ordinal, or the DaemonSet's pod for that node. */
  private nextPod(node: string): LivePod | undefined {
    const isMeant = (pod: LivePod): boolean => this.gated.kind !== 'DaemonSet' || requiredNodeTerms(pod.spec)![0].matchFields![0].values![0] === node;
    return this.gatedPods().sort((a, b) => a.metadata.name.localeCompare(b.metadata.name, 'en', { numeric: true })).find(isMeant);
  }

  private async release(pods: readonly LivePod[]): Promise<void> {
    for (const pod of pods) {
      await untilSeen(this.cluster, await this.cluster.patch(pod, { spec: { schedulingGates: null } }));
      await idle(this.cluster);
      await schedulersIdle(this.cluster);
    }
  }
}
