import { Action, Chooser } from './chooser';
import { distinctBy, minOf } from '../../kubernetes/collections';
import { Cluster } from '../../scheduler/cluster';
import { ClusterNode } from '../../scheduler/cluster-node';
import { isNeverTried } from '../../scheduler/diagnosis';
import { Journal } from '../../scheduler/journal';
import { bindVolumes } from '../../scheduler/plugins/volume-binding';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodType } from '../../scheduler/pod-type';
import { findPreemptions } from '../../scheduler/preemption';
import { Scheduler } from '../../scheduler/scheduler';
import { exceeds } from '../../workloads/admission/resource-quota';
import { PodFactory } from '../model/pod-factory';

/** The waiting pods of one workload, or of alike bare pods. The next to be tried is the last. */
export interface PodQueue {
  /** In order of first arrival. */
  readonly index: number;
  readonly waiting: Pod[];
  /** A pod exists only once those before it run. */
  readonly ordered: boolean;
}

/** A controller that is at work, such as a rollout or a drain. */
export interface Reconciler {
  readonly step: Action;
  /** Once at rest, the pods that it had to remove and could not. */
  unevicted?(): Pod[];
}

/** Adds a node for a pod that fits nowhere, and returns it. */
export interface NodeSupplier {
  readonly canGrow: boolean;
  supply(pod: Pod, simulation: Simulation, chooser: Chooser): number | undefined;
}

/** A pod that is not where it should be when nothing more can happen. */
export interface Trouble {
  readonly pod: Pod;
  readonly kind: 'waiting' | 'deleted' | 'on-lost-node' | 'unevicted';
}

export interface Placement {
  readonly pod: Pod;
  readonly node: number;
  readonly victims: readonly Pod[];
}

interface Departure {
  readonly pod: Pod;
  readonly successor?: Pod;
}

const NO_VICTIMS: readonly Pod[] = [];
const TURNS_BETWEEN_REPORTS = 64;

/** The control plane around the scheduler: pods that wait, pods that are shutting down, and controllers at work. */
export class Simulation {
  public readonly cluster: Cluster;
  public readonly journal: Journal;
  /** Those with a waiting pod. */
  public readonly queues = new Set<PodQueue>();
  public reconcilers: Reconciler[] = [];
  public readonly departures: Departure[] = [];
  public readonly placements: Placement[] = [];
  public readonly preemptions: Placement[] = [];
  /** Pods that are gone, or on a lost node, and that nothing replaces. */
  public readonly casualties: Trouble[] = [];
  /** Set where a step left out a choice that Kubernetes has, so that no search through it is a proof. */
  public simplified = false;
  /** Whether a pool may still add such a node. */
  public mayAdd?: (node: ClusterNode) => boolean;
  /** Called every so many turns, since one run can take many seconds. */
  public onHeadway?: () => void;
  private turns = 0;
  private readonly queuesByKey = new Map<unknown, PodQueue>();
  private readonly lowestPriority: number;

  public constructor(public readonly scheduler: Scheduler, public readonly factory: PodFactory, public readonly supplier: NodeSupplier) {
    this.cluster = scheduler.cluster;
    this.journal = this.cluster.journal;
    this.lowestPriority = minOf(this.cluster.podSets.types, ({ priority }) => priority);
  }

  public queueOf({ workload, identity }: Pod): PodQueue {
    const { controller, ordered = false } = workload.source;
    const key = controller === 'Pod' ? identity : workload;
    return this.queuesByKey.get(key) ?? this.queuesByKey.set(key, { index: this.queuesByKey.size, waiting: [], ordered }).get(key)!;
  }

  /** Pods of one workload, in the order in which they are to be tried. */
  public enqueueAll(pods: readonly Pod[]): void {
    for (let index = pods.length - 1; index >= 0; index--) {
      this.enqueue(pods[index]);
    }
  }

  public enqueue(pod: Pod): void {
    const queue = this.queueOf(pod);
    let position = queue.waiting.length;
    while (position > 0 && queue.waiting[position - 1].ordinal < pod.ordinal) {
      position--;
    }
    this.journal.insert(queue.waiting, position, pod);
    if (!this.queues.has(queue)) {
      this.setActive(queue, true);
    }
  }

  public dequeue(pod: Pod): void {
    const queue = this.queueOf(pod);
    this.journal.remove(queue.waiting, pod);
    if (queue.waiting.length === 0 && this.queues.has(queue)) {
      this.setActive(queue, false);
    }
  }

  /** The pods of a queue that is not active are not tried. */
  public setActive(queue: PodQueue, active: boolean): void {
    const [add, remove] = [(): unknown => this.queues.add(queue), (): unknown => this.queues.delete(queue)];
    this.journal.record(active ? add : remove, active ? remove : add);
  }

  public mayPreempt({ priority, spec }: PodType): boolean {
    return priority > this.lowestPriority && spec.preemptionPolicy !== 'Never' && !spec.nodeName;
  }

  /** One turn with admission, the scheduler and the autoscaler. Returns whether the pod got a node. */
  public tryToPlace(pod: Pod, chooser: Chooser): boolean {
    if (++this.turns % TURNS_BETWEEN_REPORTS === 0) {
      this.onHeadway?.();
    }
    if (isNeverTried(pod) || pod.type.quotaCharges.some(exceeds)) {
      return false;
    }
    const best = this.scheduler.bestNodes(pod, chooser.fillsEveryNode);
    if (best.length > 0) {
      return this.place(pod, chooser.pickNode(best, pod), NO_VICTIMS);
    }
    if (this.mayPreempt(pod.type)) {
      const { options, complete } = findPreemptions(this.scheduler, pod);
      this.simplified ||= !complete;
      if (options.length > 0) {
        const { node, victims } = options[chooser.pickIndex(options.length)];
        return this.place(pod, node, victims);
      }
    }
    const added = this.supplier.supply(pod, this, chooser);
    return added !== undefined && this.place(pod, added, NO_VICTIMS);
  }

  /** The pod keeps its place while it shuts down. Its successor, if any, is made once it is gone. */
  public shutDown(pod: Pod, successor?: Pod): void {
    this.cluster.terminate(pod);
    this.journal.push(this.departures, { pod, successor });
  }

  public depart(departure: Departure): boolean {
    this.journal.remove(this.departures, departure);
    if (departure.pod.node !== NO_NODE) {
      this.cluster.unbind(departure.pod);
    }
    if (departure.successor) {
      this.enqueue(departure.successor);
    }
    return true;
  }

  /** All that may happen next. Of pods that could swap places, one stands for all. */
  public actions(): Action[] {
    const heads = [...this.queues].flatMap(({ waiting, ordered }) =>
      (ordered ? waiting.slice(-1) : distinctBy(waiting, ({ identity, pin }) => (pin === NO_NODE ? identity : -1 - pin))));
    return [
      ...heads.map((pod): Action => (chooser) => this.tryToPlace(pod, chooser)),
      ...this.reconcilers.map(({ step }) => step),
      ...this.departures.map((departure): Action => () => this.depart(departure)),
    ];
  }

  public troubles(): Trouble[] {
    return [
      ...[...this.queues].flatMap(({ waiting }) => waiting.map((pod): Trouble => ({ pod, kind: 'waiting' })).reverse()),
      ...this.casualties,
      ...this.reconcilers.flatMap((reconciler) => reconciler.unevicted?.() ?? []).map((pod): Trouble => ({ pod, kind: 'unevicted' })),
    ];
  }

  private place(pod: Pod, node: number, victims: readonly Pod[]): boolean {
    const placement = { pod, node, victims };
    this.dequeue(pod);
    if (victims.length > 0) {
      victims.forEach((victim) => this.preempt(victim));
      this.journal.push(this.preemptions, placement);
    }
    if (pod.claims.length > 0) {
      bindVolumes(pod, node, this.cluster);
    }
    this.cluster.bind(pod, node);
    this.journal.push(this.placements, placement);
    if (this.cluster.nodes[node].lost) {
      this.journal.push(this.casualties, { pod, kind: 'on-lost-node' });
    }
    return true;
  }

  private preempt(victim: Pod): void {
    this.cluster.unbind(victim);
    if (victim.terminating) {
      return;
    }
    if (victim.workload.source.controller === 'Pod') {
      this.journal.push(this.casualties, { pod: victim, kind: 'deleted' });
    } else {
      this.enqueue(victim);
    }
  }
}
