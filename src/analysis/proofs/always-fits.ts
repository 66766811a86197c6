import { Demand, exhaustedQuota, nodesOf } from './demands';
import { Load, RoundSize, cannotFill, loadOf, roundSizeOf } from './filling';
import { cached, groupBy, sumOf } from '../../kubernetes/collections';
import { HOSTNAME_LABEL } from '../../kubernetes/labels';
import { isNeverTried } from '../../scheduler/diagnosis';
import { NO_DOMAIN, NodeMask, overlaps } from '../../scheduler/node-index';
import { repulsionsOf } from '../../scheduler/plugins/inter-pod-affinity';
import { clashingPort } from '../../scheduler/plugins/node-ports';
import { passesAll } from '../../scheduler/plugins/plugin';
import { PodTopologySpread, spreadCounts } from '../../scheduler/plugins/pod-topology-spread';
import { isExclusive, isInlineDisk } from '../../scheduler/plugins/volume-restrictions';
import { PodType, requiredTerms } from '../../scheduler/pod-type';
import { freeOn } from '../../scheduler/resource-table';
import { Claim } from '../../workloads/claims';
import { Simulation } from '../simulation/simulation';

/** After this many pairs of a demand with a node or an unlike demand, runs are cheaper than the argument. */
const MOST_PAIRS = 100_000;

/** How many other pods could shut a node to a pod: by each topology key of anti-affinity, and by holding its port. */
interface Shutters {
  readonly byAntiAffinity: readonly (readonly [string, number])[];
  readonly byPort: number;
}

/** Shows that a pod always finds a node, by showing that all other pods together cannot shut all of its nodes. It does not rest on scores. */
export class CannotBeBlocked {
  private readonly overlaps = new Map<number, boolean>();
  private readonly loads = new Map<NodeMask, Load[]>();
  private readonly answers = new Map<string, boolean>();
  private readonly roundSizes = new Map<string, RoundSize>();
  private readonly byType: ReadonlyMap<PodType, Demand[]>;
  private readonly withPorts: readonly Demand[];
  private readonly claimUsers: ReadonlyMap<Claim, unknown[]>;
  private pairsLeft: number;

  public constructor(
    private readonly simulation: Simulation,
    private readonly demands: readonly Demand[],
  ) {
    const claims = [...simulation.queues].flatMap(({ waiting }) =>
      waiting[0].claims.length > 0 ? waiting.flatMap((pod) => pod.claims) : [],
    );
    this.claimUsers = groupBy(claims, (claim) => claim);
    this.byType = groupBy(demands, ({ pod }) => pod.type);
    this.withPorts = demands.filter(({ pod }) => pod.type.hostPorts.length > 0);
    this.pairsLeft = simulation.reconcilers.length === 0 ? MOST_PAIRS + 20 * simulation.cluster.nodes.length : 0;
  }

  public holdsForAll(): boolean {
    return (
      this.pairsLeft > 0 &&
      !exhaustedQuota(this.demands) &&
      this.demands.every((demand) => this.isSimple(demand)) &&
      this.demands.every((demand) => this.holdsFor(demand))
    );
  }

  /** `successor` stands in for the demand, as during its rollout: its pods may be of either type. */
  public holdsFor(demand: Demand, successor = demand): boolean {
    if (this.pairsLeft <= 0 || !this.isSimple(successor)) {
      return false;
    }
    const { type } = successor.pod;
    const siblings = { ...successor, count: successor.pins ? 0 : successor.count - 1 };
    const [before, after] = [loadOf(demand, -1), loadOf(siblings, 1)];
    const own = { requests: type.requests, count: before.count + after.count, onOneNode: before.onOneNode + after.onOneNode };
    const shutters = { byAntiAffinity: this.repellers(demand, siblings), byPort: this.portHolders(demand, siblings) };
    if (!this.isUnhindered(successor)) {
      return this.keepsANode(successor, own, shutters);
    }
    const hardSpread = type.spread.filter(({ hard }) => hard).map(({ constraint }) => ({ ...constraint, labelSelector: undefined }));
    const rules = JSON.stringify([demand.open.id, shutters.byAntiAffinity, hardSpread]);
    const holdsAs = (sizeKey: string, load: Load): boolean =>
      cached(this.answers, `${rules} ${sizeKey} ${load.count} ${load.onOneNode}`, () => this.keepsANode(successor, load, shutters));
    // Where a larger pod is safe, so is this one, and a few round sizes answer for a thousand odd ones.
    const { key, requests } = cached(this.roundSizes, type.requestsKey, () => roundSizeOf(type.requests));
    return holdsAs(key, { requests, count: Math.max(0, own.count), onOneNode: Math.max(0, own.onOneNode) }) || holdsAs(type.requestsKey, own);
  }

  /** `own` has the size that the pod is taken to have, and corrects the rivals for how many of its kind compete with it. */
  private keepsANode(demand: Demand, own: Load, { byAntiAffinity, byPort }: Shutters): boolean {
    const { cluster, scheduler } = this.simulation;
    const filters = scheduler.preparedFilters(demand.pod).filter((filter) => !(filter instanceof PodTopologySpread));
    const needs = Array.from(own.requests, ([name, amount]) => ({ column: cluster.resources.column(name), amount }));
    const isUsable = (node: number): boolean => passesAll(filters, node) && needs.every(({ column, amount }) => amount <= freeOn(column, node));
    const rivals = [...this.loadOn(demand.open), own];
    // What holds for some of the nodes holds for all, and a few rivals cannot fill many.
    const enoughNodes = 100 + 2 * sumOf(rivals, ({ count }) => count);
    return (
      this.regionsOf(demand)?.every((region) => {
        const usable = region.slice(0, enoughNodes).filter(isUsable);
        const shut = byPort + sumOf(byAntiAffinity, ([key, pods]) => this.mostNodesIn(pods, key, usable));
        this.pairsLeft -= Math.min(region.length, enoughNodes) + rivals.length;
        scheduler.steps += 10 * (usable.length + rivals.length);
        return this.pairsLeft > 0 && shut < usable.length && cannotFill(needs, usable, shut, rivals);
      }) ?? false
    );
  }

  private portHolders(demand: Demand, { pod: { type }, count }: Demand): number {
    const clashes = (rival: Demand): unknown => rival !== demand && this.overlap(rival.open, demand.open) && clashingPort(type, rival.pod.type);
    return type.hostPorts.length === 0 ? 0 : count + sumOf(this.withPorts.filter(clashes), (rival) => rival.count);
  }

  /** Whether only its size and fixed rules decide which nodes it can use at the start, so that alike demands get the same answer. */
  private isUnhindered({ pod: { type, claims }, pins }: Demand): boolean {
    const { cluster } = this.simulation;
    return (
      !pins &&
      type.hostPorts.length + claims.length === 0 &&
      repulsionsOf(type, cluster).every(({ pods }) => pods.types.every(({ index }) => cluster.podsOfType[index].length === 0))
    );
  }

  private isSimple({ pod }: Demand): boolean {
    const isFree = (claim: Claim): boolean =>
      claim.volume
        ? !isExclusive(claim)
        : claim.provisioning !== undefined &&
          this.claimUsers.get(claim)?.length === 1 &&
          claim.users === 0 &&
          claim.candidates.length === 0;
    return (
      !isNeverTried(pod) &&
      requiredTerms(pod.type, false).length === 0 &&
      !pod.type.spec.volumes?.some(isInlineDisk) &&
      (pod.claims.length === 0 ||
        (pod.claims.every(isFree) && !this.simulation.cluster.nodes.some(({ volumeLimits }) => volumeLimits)))
    );
  }

  /** All pods that may land on any of these nodes, summed by size. */
  private loadOn(open: NodeMask): Load[] {
    return cached(this.loads, open, () => {
      this.pairsLeft -= this.demands.length;
      const nearby = this.demands.filter((rival) => this.overlap(rival.open, open));
      return [...groupBy(nearby, ({ pod }) => pod.type.requestsKey).values()]
        .map((alike) => alike.map((rival) => loadOf(rival, 1)))
        .map((loads) => ({
          requests: loads[0].requests,
          count: sumOf(loads, ({ count }) => count),
          onOneNode: sumOf(loads, ({ onOneNode }) => onOneNode),
        }));
    });
  }

  /** Sets of nodes of which each must keep one usable: a DaemonSet's every node, a spread's every domain, or else all together. */
  private regionsOf(demand: Demand): number[][] | undefined {
    const { cluster } = this.simulation;
    const nodes = nodesOf(demand);
    const [count, ...more] = demand.pod.type.spec.nodeName ? [] : spreadCounts(demand.pod.type, cluster, true);
    if (demand.pins) {
      return count || nodes.length < demand.pins.length ? undefined : nodes.map((node) => [node]);
    }
    if (!count) {
      return [nodes];
    }
    const domains = count.eligible.domainsIn(count.topology);
    const byDomain = groupBy(nodes, (node) => count.topology.domainOf[node]);
    const isPlain = more.length === 0 && domains.length >= (count.spread.constraint.minDomains ?? 1);
    return isPlain ? Array.from(domains, (domain) => byDomain.get(domain) ?? []) : undefined;
  }

  /** By topology key, how many of the other pods could shut a domain by anti-affinity. */
  private repellers(demand: Demand, siblings: Demand): [string, number][] {
    const { cluster } = this.simulation;
    return [...groupBy(repulsionsOf(siblings.pod.type, cluster), ({ term }) => term.term.topologyKey)].map(([key, repulsions]) => {
      const isLocal = key === HOSTNAME_LABEL && cluster.index.topology(key).values.length === cluster.nodes.length;
      const types = new Set(repulsions.flatMap(({ pods }) => pods.types));
      this.pairsLeft -= types.size / 10;
      const rivals = [...types]
        .flatMap((type) => this.byType.get(type) ?? [])
        .filter((rival) => rival !== demand && (!isLocal || this.overlap(rival.open, demand.open)));
      return [
        key,
        sumOf(rivals, ({ count }) => count) + (types.has(demand.pod.type) || types.has(siblings.pod.type) ? siblings.count : 0),
      ];
    });
  }

  private mostNodesIn(domains: number, key: string, nodes: readonly number[]): number {
    const { domainOf, values } = this.simulation.cluster.index.topology(key);
    if (domains === 0 || values.length === domainOf.length) {
      return domains;
    }
    const sizes = [
      ...groupBy(
        nodes.filter((node) => domainOf[node] !== NO_DOMAIN),
        (node) => domainOf[node],
      ).values(),
    ].map(({ length }) => length);
    return sumOf(sizes.sort((a, b) => b - a).slice(0, domains), (size) => size);
  }

  private overlap(left: NodeMask, right: NodeMask): boolean {
    return left === right || cached(this.overlaps, left.id * 2 ** 20 + right.id, () => overlaps(left, right));
  }
}
