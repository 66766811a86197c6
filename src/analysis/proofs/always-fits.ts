import { Demand, exhaustedQuota, nodesOf } from './demands';
import { cached, groupBy, maxOf, minOf, sumOf } from '../../kubernetes/collections';
import { HOSTNAME_LABEL } from '../../kubernetes/labels';
import { isNeverTried } from '../../scheduler/diagnosis';
import { NO_DOMAIN, NodeMask } from '../../scheduler/node-index';
import { repulsionsOf } from '../../scheduler/plugins/inter-pod-affinity';
import { clashingPort } from '../../scheduler/plugins/node-ports';
import { PodTopologySpread, spreadCounts } from '../../scheduler/plugins/pod-topology-spread';
import { isExclusive, isInlineDisk } from '../../scheduler/plugins/volume-restrictions';
import { PodType, requiredTerms } from '../../scheduler/pod-type';
import { freeOn } from '../../scheduler/resource-table';
import { Claim } from '../../workloads/claims';
import { Simulation } from '../simulation/simulation';

/** Above this many pairs of a demand with a node or another demand, runs are cheaper than the argument. */
const MOST_PAIRS = 2_000_000;

/** Shows that a pod always finds a node, by showing that all other pods together cannot shut all of its nodes. It does not rest on scores. */
export class CannotBeBlocked {
  private readonly overlaps = new Map<number, boolean>();
  private readonly claimUsers: ReadonlyMap<Claim, unknown[]>;
  private readonly affordable: boolean;

  public constructor(private readonly simulation: Simulation, private readonly demands: readonly Demand[]) {
    const claims = [...simulation.queues].flatMap(({ waiting }) => waiting.flatMap((pod) => pod.claims));
    this.claimUsers = groupBy(claims, (claim) => claim);
    this.affordable = demands.length * (demands.length + simulation.cluster.nodes.length) <= MOST_PAIRS && simulation.reconcilers.length === 0;
  }

  public holdsForAll(): boolean {
    // Spread constraints are the likeliest to defeat the argument, so they go first.
    const hasSpread = ({ pod }: Demand): boolean => pod.type.spread.some(({ hard }) => hard);
    return this.affordable && !exhaustedQuota(this.demands)
      && [...this.demands.filter(hasSpread), ...this.demands.filter((demand) => !hasSpread(demand))].every((demand) => this.holdsFor(demand));
  }

  /** `rivals` includes the demand itself; `revisions` are the types that its pods may have. */
  public holdsFor(demand: Demand, rivals = this.demands, revisions = [demand.pod.type]): boolean {
    const { pod } = demand;
    if (!this.affordable || isNeverTried(pod) || requiredTerms(pod.type, false).length > 0 || !this.hasSimpleVolumes(demand)) {
      return false;
    }
    const others = rivals.map((rival) => (rival === demand ? { ...rival, count: rival.pins ? 0 : rival.count - 1 } : rival));
    const nearby = others.filter(({ open }) => this.overlap(open, demand.open));
    const filters = this.simulation.scheduler.preparedFilters(pod).filter((filter) => !(filter instanceof PodTopologySpread));
    const typesOf = (rival: Demand): PodType[] => (rival.pod === pod ? revisions : [rival.pod.type]);
    const repellers = this.repellers(pod.type, others, nearby, typesOf);
    const portHolders = sumOf(nearby, (rival) => (clashingPort(pod.type, rival.pod.type) ? rival.count : 0));
    return this.regionsOf(demand)?.every((region) => {
      const usable = region.filter((node) => filters.every((filter) => filter.passes(node)));
      const shut = portHolders + sumOf(repellers, ([key, pods]) => this.mostNodesIn(pods, key, usable));
      return shut < usable.length && this.cannotFill(pod.type, usable, shut, nearby);
    }) ?? false;
  }

  /** Sets of nodes of which each must keep one usable: a DaemonSet's every node, a spread's every domain, or else all together. */
  private regionsOf(demand: Demand): number[][] | undefined {
    const { cluster } = this.simulation;
    const nodes = nodesOf(demand);
    const [count, ...more] = demand.pod.type.spec.nodeName ? [] : spreadCounts(demand.pod.type, cluster, true);
    if (demand.pins) {
      return count || nodes.length < demand.count ? undefined : nodes.map((node) => [node]);
    }
    if (!count) {
      return [nodes];
    }
    const domains = cluster.index.domainsOf(count.eligible, count.topology);
    const byDomain = groupBy(nodes, (node) => count.topology.domainOf[node]);
    const isSimple = more.length === 0 && domains.length >= (count.spread.constraint.minDomains ?? 1);
    return isSimple ? Array.from(domains, (domain) => byDomain.get(domain) ?? []) : undefined;
  }

  private hasSimpleVolumes({ pod }: Demand): boolean {
    const isSimple = (claim: Claim): boolean => (claim.volume
      ? !isExclusive(claim)
      : claim.provisioning !== undefined && this.claimUsers.get(claim)?.length === 1 && claim.users === 0 && claim.candidates.length === 0);
    return !pod.type.spec.volumes?.some(isInlineDisk)
      && (pod.claims.length === 0 || (pod.claims.every(isSimple) && !this.simulation.cluster.nodes.some(({ volumeLimits }) => volumeLimits)));
  }

  /** By topology key, how many of the other pods could shut a domain by anti-affinity. */
  private repellers(type: PodType, others: readonly Demand[], nearby: readonly Demand[], typesOf: (rival: Demand) => PodType[]): Map<string, number> {
    const { cluster } = this.simulation;
    const byKey = groupBy(repulsionsOf(type, cluster), ({ term }) => term.term.topologyKey);
    return new Map([...byKey].map(([key, repulsions]) => {
      const isLocal = key === HOSTNAME_LABEL && cluster.index.topology(key).values.length === cluster.nodes.length;
      const repels = (other: PodType): boolean => repulsions.some(({ pods }) => cluster.podSets.has(pods, other));
      return [key, sumOf(isLocal ? nearby : others, (rival) => (typesOf(rival).some(repels) ? rival.count : 0))];
    }));
  }

  private mostNodesIn(domains: number, key: string, nodes: readonly number[]): number {
    const { domainOf, values } = this.simulation.cluster.index.topology(key);
    if (domains === 0 || values.length === domainOf.length) {
      return domains;
    }
    const sizes = [...groupBy(nodes.filter((node) => domainOf[node] !== NO_DOMAIN), (node) => domainOf[node]).values()].map(({ length }) => length);
    return sumOf(sizes.sort((a, b) => b - a).slice(0, domains), (size) => size);
  }

  /**
   * To shut a node, rivals must overfill one of its resources. Weigh each rival by its largest share of any resource:
   * a full node then holds at least a known weight, and the rivals may not weigh enough to fill all but the `shut` ones.
   */
  private cannotFill(type: PodType, nodes: readonly number[], shut: number, rivals: readonly Demand[]): boolean {
    const { cluster, scheduler } = this.simulation;
    scheduler.steps += 4 * (nodes.length + rivals.length);
    const needs = cluster.resources.demandsOf(type).map(({ column, amount }) => {
      const toFill = nodes.map((node) => freeOn(column, node) - amount + 1);
      const mostOnOneNode = sumOf(rivals, ({ pod, count, onePerNode }) => Math.min(count, onePerNode ? 1 : count) * (pod.type.requests.get(column.name) ?? 0));
      return { name: column.name, toFill, mostOnOneNode, scale: sumOf(toFill, (room) => room) };
    }).filter(({ toFill, mostOnOneNode }) => toFill.some((room) => room <= mostOnOneNode));
    const weights = Float64Array.from(nodes, (_, index) =>
      minOf(needs, ({ toFill, mostOnOneNode, scale }) => (toFill[index] <= mostOnOneNode ? toFill[index] / scale : Infinity)));
    const needed = sumOf(weights.sort().subarray(0, nodes.length - shut), (weight) => weight);
    const available = sumOf(rivals, ({ pod, count }) => count * Math.max(0, maxOf(needs, ({ name, scale }) => (pod.type.requests.get(name) ?? 0) / scale)));
    // The margin covers rounding.
    return needs.every(({ scale }) => scale > 0) && available * (1 + 1e-13 * (nodes.length + rivals.length)) < needed;
  }

  private overlap(left: NodeMask, right: NodeMask): boolean {
    return left === right || cached(this.overlaps, left.id * 2 ** 20 + right.id, () => left.has.some((has, node) => has && right.has[node]));
  }
}
