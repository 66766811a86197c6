import { cached, range } from '../../kubernetes/collections';
import { Random } from '../../kubernetes/random';
import { ClusterNode } from '../../scheduler/cluster-node';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PersistentVolume } from '../../workloads/volumes';
import { Simulation } from '../simulation/simulation';

const WORD = 2 ** 32;
enum Role { RUNNING, TERMINATING, WAITING, GONE, NODE }
const ROLES = 5;

/**
 * Numbers that are equal for states that differ only by swapping alike nodes or alike pods.
 * Each part gets a random number and a whole is their sum, so two unlike states collide with a chance of about 2^-44.
 */
export class Fingerprints {
  private readonly random = new Random(0);
  private readonly numbers: number[] = [];
  private readonly named = new Map<string, number>();
  private readonly volumes = new WeakMap<PersistentVolume, string>();

  public constructor(
    private readonly simulation: Simulation,
    private readonly classOf: (node: ClusterNode) => number,
    private readonly watched?: readonly number[],
  ) {}

  /** For states that differ only on these nodes. */
  public within(nodes: Iterable<number>): Fingerprints {
    return new Fingerprints(this.simulation, this.classOf, [...nodes]);
  }

  /** Its class, with the pods on it. */
  public ofNode(node: number): number {
    const { cluster, scheduler } = this.simulation;
    let sum = this.numberFor(this.classOf(cluster.nodes[node]), Role.NODE);
    for (const pod of cluster.podsOn[node]) {
      sum += this.ofPod(pod, pod.terminating ? Role.TERMINATING : Role.RUNNING);
    }
    scheduler.steps += cluster.podsOn[node].length;
    return sum;
  }

  /** For each node, its class with the pods on it and those that wait for it alone. */
  public ofNodes(): Map<number, number> {
    const { cluster, queues } = this.simulation;
    const sums = new Map<number, number>();
    (this.watched ?? range(cluster.nodes.length)).forEach((node) => sums.set(node, this.ofNode(node)));
    for (const { waiting } of queues) {
      for (let index = 0; index < waiting.length && waiting[index].pin !== NO_NODE; index++) {
        const { pin } = waiting[index];
        sums.set(pin, (sums.get(pin) ?? 0) + this.ofPod(waiting[index], Role.WAITING));
      }
    }
    return sums;
  }

  public ofState(): number {
    const { queues, casualties } = this.simulation;
    let elsewhere = 0;
    for (const { waiting } of queues) {
      for (let index = 0; index < waiting.length && waiting[index].pin === NO_NODE; index++) {
        elsewhere += this.ofPod(waiting[index], Role.WAITING);
      }
    }
    casualties.forEach(({ pod }) => { elsewhere += this.ofPod(pod, Role.GONE); });
    let [high, low] = [0, 0];
    for (const sum of [elsewhere, ...this.ofNodes().values()]) {
      high = (high + scramble(sum, 0x85ebca6b)) | 0;
      low = (low + scramble(sum, 0xc2b2ae35)) | 0;
    }
    return (high >>> 11) * WORD + (low >>> 0);
  }

  private ofPod({ identity, claims }: Pod, role: Role): number {
    if (claims.length === 0) {
      return this.numberFor(identity, role);
    }
    const volumes = claims.map(({ volume }) => volume && cached(this.volumes, volume, () => JSON.stringify([volume.name, volume.reach])));
    return cached(this.named, `${identity} ${role} ${volumes.join()}`, () => this.draw());
  }

  private numberFor(id: number, role: Role): number {
    while (this.numbers.length <= id * ROLES + role) {
      this.numbers.push(this.draw());
    }
    return this.numbers[id * ROLES + role];
  }

  private draw(): number {
    return this.random.below(2 ** 12) * WORD + this.random.below(WORD);
  }
}

/** Without this, moving a pod from one node to another would leave the sum over all nodes as it was. */
function scramble(value: number, salt: number): number {
  let bits = Math.imul(value % WORD, salt) ^ Math.imul(Math.floor(value / WORD), 0x9e3779b1 ^ salt << 1);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return bits ^ (bits >>> 16);
}
