import { ClusterNode } from './cluster-node';
import { Change, Journal, insertAt, lastPositionOf, removeAt } from './journal';
import { NodeIndex } from './node-index';
import { NO_NODE, Pod } from './pod';
import { PodSets } from './pod-sets';
import { ResourceTable } from './resource-table';
import { Tallies } from './tallies';
import { KubernetesVersion } from '../kubernetes/version';

export const STALE = 0;

/** A pod's move onto a node or off it. */
class Move implements Change {
  public constructor(
    private readonly cluster: Cluster,
    private readonly pod: Pod,
    private readonly from: number,
    private readonly to: number,
    private readonly position: number,
  ) {}

  public apply(): void {
    this.cluster.moveUnrecorded(this.pod, this.to, this.position);
  }

  public revert(): void {
    this.cluster.moveUnrecorded(this.pod, this.from, this.position);
  }
}

/** The nodes and the pods on them. Every change goes through the journal. */
export class Cluster {
  public readonly journal = new Journal();
  public readonly nodes: ClusterNode[] = [];
  public readonly podsOn: Pod[][] = [];
  /** The pods on nodes, by the index of their type, in no order. */
  public readonly podsOfType: readonly Pod[][];
  public readonly resources: ResourceTable;
  /** These two are made anew when nodes come or go, so holders must check that theirs are current. */
  public index = new NodeIndex(this.nodes);
  public tallies: Tallies;
  /** A number that the scheduler keeps for each node. Any change to the node or to its pods makes it STALE. */
  public memo: Int32Array;

  public constructor(
    nodes: readonly ClusterNode[],
    public readonly podSets: PodSets,
    public readonly version: KubernetesVersion,
  ) {
    this.podsOfType = podSets.types.map(() => []);
    this.resources = new ResourceTable(podSets.types);
    this.tallies = new Tallies(this.podsOfType);
    this.memo = new Int32Array(nodes.length);
    nodes.forEach((node) => this.append(node));
  }

  public bind(pod: Pod, node: number): void {
    this.journal.make(new Move(this, pod, NO_NODE, node, this.podsOn[node].length));
  }

  public unbind(pod: Pod): void {
    this.journal.make(new Move(this, pod, pod.node, NO_NODE, lastPositionOf(this.podsOn[pod.node], pod)));
  }

  /** The pod keeps its place until it is unbound. */
  public terminate(pod: Pod): void {
    const set = (terminating: boolean) => (): void => {
      this.count(pod, -1);
      pod.terminating = terminating;
      this.count(pod, 1);
    };
    this.journal.record(set(true), set(false));
  }

  /** The replacement may differ in its taints and state, but not in its labels or size. */
  public replaceNode(node: number, replacement: ClusterNode): void {
    const set = (value: ClusterNode) => (): void => {
      this.podsOn[node].forEach((pod) => this.tallies.update(pod, -1));
      this.nodes[node] = value;
      this.memo[node] = STALE;
      this.index.refresh(node);
      this.podsOn[node].forEach((pod) => this.tallies.update(pod, 1));
    };
    this.journal.record(set(replacement), set(this.nodes[node]));
  }

  public addNode(node: ClusterNode): number {
    const thenReindex = (change: () => void) => (): void => {
      change();
      this.index = new NodeIndex(this.nodes);
      this.memo = new Int32Array(this.nodes.length);
      this.dropTallies();
    };
    this.journal.record(
      thenReindex(() => this.append(node)),
      thenReindex(() => {
        this.nodes.pop();
        this.podsOn.pop();
      }),
    );
    return this.nodes.length - 1;
  }

  public dropTallies(): void {
    this.tallies = new Tallies(this.podsOfType);
  }

  /** For the journal alone. */
  public moveUnrecorded(pod: Pod, node: number, position: number): void {
    const alike = this.podsOfType[pod.type.index];
    if (node === NO_NODE) {
      this.count(pod, -1);
      const last = alike.pop()!;
      if (last !== pod) {
        alike[last.position = pod.position] = last;
      }
      removeAt(this.podsOn[pod.node], position);
      pod.node = NO_NODE;
    } else {
      pod.node = node;
      insertAt(this.podsOn[node], position, pod);
      pod.position = alike.push(pod) - 1;
      this.count(pod, 1);
    }
  }

  private append(node: ClusterNode): void {
    const index = this.nodes.push(node) - 1;
    this.podsOn.push([]);
    this.resources.setNode(index, node);
  }

  private count(pod: Pod, change: number): void {
    const { type, node } = pod;
    this.memo[node] = STALE;
    this.resources.update(type, node, change);
    this.tallies.update(pod, change);
    if (pod.claims.length + type.quotaCharges.length + type.budgets.length > 0) {
      this.account(pod, change);
    }
  }

  private account({ type, claims, terminating }: Pod, change: number): void {
    for (const claim of claims) {
      claim.users += change;
    }
    for (const { account, amount } of type.quotaCharges) {
      account.used += change > 0 ? amount : -amount;
    }
    for (const budget of type.budgets) {
      budget.running += terminating ? 0 : change;
    }
  }
}
