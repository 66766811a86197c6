import { Demand, excludes, exhaustedQuota, nodesOf } from './demands';
import { distinct, distinctBy, groupBy, maxOf, minOf, sumOf } from '../../kubernetes/collections';
import { nameOf } from '../../kubernetes/objects';
import { describeAmount } from '../../kubernetes/quantity';
import { Cluster } from '../../scheduler/cluster';
import { isNeverTried, obstacleFinder } from '../../scheduler/diagnosis';
import { NO_DOMAIN, NodeMask } from '../../scheduler/node-index';
import { attractionsOf, repulsionsOf } from '../../scheduler/plugins/inter-pod-affinity';
import { spreadCounts } from '../../scheduler/plugins/pod-topology-spread';
import { isRunning } from '../../scheduler/pod';
import { freeOn } from '../../scheduler/resource-table';
import { Simulation } from '../simulation/simulation';

/** Obstacles that other pods' arrival can lift. All others only grow. */
const LIFTABLE = new Set(['affinity', 'spread']);
const MOST_SUSPECTS = 32;

/**
 * An argument that no run places all of the demands, if there is a simple one.
 * `suspects` are those that a run has stranded, and `all` includes pods whose fate does not count.
 */
export function whyNeverFits(
  simulation: Simulation,
  demands: readonly Demand[],
  suspects: readonly Demand[],
  all = demands,
): string | undefined {
  const { cluster } = simulation;
  const barred = demands.find(({ pod }) => isNeverTried(pod));
  if (barred) {
    return `the scheduler never tries a pod of ${barred.pod.workload.id}`;
  }
  // Rollouts that are under way make and remove pods, which these arguments do not follow.
  return simulation.reconcilers.length > 0
    ? undefined
    : cluster.journal.tryOut(() => {
      // Preemption might clear any of these away, so count on their room.
      const highest = maxOf(
        all.filter(({ pod }) => simulation.mayPreempt(pod.type)),
        ({ pod }) => pod.type.priority,
      );
      const removable = cluster.podsOn.flat().filter((pod) => !isRunning(pod) || pod.type.priority < highest);
      removable.forEach((pod) => cluster.unbind(pod));
      const quota = exhaustedQuota(demands);
      if (quota) {
        return `the pods exceed ${quota.entry} in ResourceQuota ${nameOf(quota.quota.object)}`;
      }
      if (simulation.supplier.canGrow) {
        return undefined;
      }
      const few = suspects.slice(0, MOST_SUSPECTS);
      const bound = new Bound(simulation, demands, all, removable.length === 0);
      return (
        bound.daemonWithoutRoom() ??
          bound.shortage(few) ??
          firstOf(
            few.filter(({ pins }) => !pins),
            (demand) => bound.tooFewPlaces(demand),
          )
      );
    });
}

function firstOf<T>(items: Iterable<T>, reasonOf: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const reason = reasonOf(item);
    if (reason) {
      return reason;
    }
  }
  return undefined;
}

class Bound {
  private readonly cluster: Cluster;
  private readonly movable: readonly Demand[];

  public constructor(
    private readonly simulation: Simulation,
    private readonly demands: readonly Demand[],
    private readonly all: readonly Demand[],
    private readonly nothingRemoved: boolean,
  ) {
    this.cluster = simulation.cluster;
    this.movable = demands.filter(({ pins }) => !pins);
  }

  /** Each DaemonSet pod must end up on its node, so this leaves them there for the other arguments. */
  public daemonWithoutRoom(): string | undefined {
    return firstOf(this.demands, ({ pod, pins = [] }) =>
      firstOf(pins, (pin) => {
        const copy = { ...pod, pin };
        if (obstacleFinder(this.simulation.scheduler, copy)(pin).some(({ kind }) => !LIFTABLE.has(kind))) {
          return `${this.cluster.nodes[pin].name} cannot hold all of its DaemonSet pods`;
        }
        this.cluster.bind(copy, pin);
        return undefined;
      }),
    );
  }

  /** The pods that are confined to some nodes ask for more than those nodes have. */
  public shortage(suspects: readonly Demand[]): string | undefined {
    const byMask = [...groupBy(this.movable, ({ open }) => open)];
    const everyNode = this.cluster.nodes.map((_, node) => node);
    const regions = distinctBy(suspects, ({ open }) => open).map(({ open }) => everyNode.filter((node) => open.has[node]));
    return firstOf([everyNode.filter((node) => byMask.some(([{ has }]) => has[node])), ...regions], (nodes) => {
      const inside = new Set(nodes);
      const isConfined = ({ has }: NodeMask): boolean => has.every((open, node) => !open || inside.has(node));
      const confined = byMask.filter(([open]) => isConfined(open)).flatMap(([, alike]) => alike);
      return firstOf(nodes.length > 0 ? this.cluster.resources.all : [], (column) => {
        const needed = sumOf(confined, ({ pod, count }) => count * (pod.type.requests.get(column.name) ?? 0));
        const free = sumOf(nodes, (node) => Math.max(0, freeOn(column, node)));
        const what = column.name === 'pods' ? 'pod slots' : column.name;
        return needed > free
          ? `the pods need ${describeAmount(column.name, needed - free)} more ${what} than the nodes that are open to them have`
          : undefined;
      });
    });
  }

  public tooFewPlaces(demand: Demand): string | undefined {
    const { pod, count } = demand;
    const slots = this.slotsOf(demand);
    if (slots.size === 0) {
      return `no node can take a pod of ${pod.workload.id}`;
    }
    if (sumOf(slots.values(), (room) => room) < count) {
      return `the nodes cannot hold ${count} pods of ${pod.workload.id}, even with no other new pod on them`;
    }
    return this.nothingToJoin(demand) ?? this.tooFewDomains(demand) ?? this.tooUneven(demand, slots);
  }

  /** For each node that could take one of the pods, how many it has room for. */
  private slotsOf(demand: Demand): Map<number, number> {
    const obstaclesOn = obstacleFinder(this.simulation.scheduler, demand.pod);
    const needs = demand.pod.type.spec.nodeName ? [] : this.cluster.resources.demandsOf(demand.pod.type);
    return new Map(
      nodesOf(demand)
        .filter((node) => obstaclesOn(node).every(({ kind }) => LIFTABLE.has(kind)))
        .map((node) => [
          node,
          demand.onePerNode ? 1 : minOf(needs, ({ column, amount }) => Math.floor(freeOn(column, node) / amount)),
        ]),
    );
  }

  private nothingToJoin({ pod }: Demand): string | undefined {
    const [attraction] = pod.type.spec.nodeName || !this.nothingRemoved ? [] : attractionsOf(pod.type, this.cluster);
    const mayExist = attraction?.pods.types.some(
      (type) => this.cluster.podsOfType[type.index].length > 0 || this.all.some((other) => other.pod.type === type),
    );
    return mayExist === false ? `no pod matches the affinity of ${pod.workload.id}` : undefined;
  }

  /** Pods that all exclude each other need a domain each. */
  private tooFewDomains(demand: Demand): string | undefined {
    const { cluster } = this;
    return firstOf(distinct(repulsionsOf(demand.pod.type, cluster).map(({ term }) => term.term.topologyKey)), (key) => {
      const group: Demand[] = [];
      for (const other of distinct([demand, ...this.movable])) {
        if (group.length < MOST_SUSPECTS && group.every(({ pod }) => excludes(pod.type, other.pod.type, key, cluster))) {
          group.push(other);
        }
      }
      const { domainOf } = cluster.index.topology(key);
      const domains = new Set(group.flatMap((member) => [...this.slotsOf(member).keys()].map((node) => domainOf[node])));
      const needed = sumOf(group, ({ pod, count }) => (excludes(pod.type, pod.type, key, cluster) ? count : 1));
      return needed > domains.size && !domains.has(NO_DOMAIN)
        ? `${needed} pods exclude each other by ${key}, which has ${domains.size} usable values`
        : undefined;
    });
  }

  /** No domain can get far ahead of the one that can hold the fewest. */
  private tooUneven({ pod, count }: Demand, slots: ReadonlyMap<number, number>): string | undefined {
    const constraints = pod.type.spec.nodeName || !this.nothingRemoved ? [] : spreadCounts(pod.type, this.cluster, true);
    return firstOf(constraints, ({ spread: { constraint }, pods, topology, eligible, tally }) => {
      const counted = this.all.filter((other) => this.cluster.podSets.has(pods, other.pod.type));
      if (counted.length !== 1 || counted[0].pod.type !== pod.type) {
        return undefined;
      }
      const most = Array.from(tally.counts);
      slots.forEach((room, node) => {
        most[topology.domainOf[node]] += room;
      });
      const domains = eligible.domainsIn(topology);
      const ceiling =
        constraint.maxSkew + (domains.length < (constraint.minDomains ?? 1) ? 0 : minOf(domains, (domain) => most[domain]));
      const places = sumOf(domains, (domain) => Math.max(0, Math.min(most[domain], ceiling) - tally.counts[domain]));
      return places < count ? `the spread of ${pod.workload.id} over ${topology.key} allows at most ${places} more pods` : undefined;
    });
  }
}
