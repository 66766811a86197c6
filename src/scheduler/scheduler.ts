import { Cluster, STALE } from './cluster';
import { Filters, Scores, filtersOf, localKeyOf, openNodes, scoresOf } from './plugins';
import { Candidates, Filter } from './plugins/plugin';
import { isInlineDisk } from './plugins/volume-restrictions';
import { NO_NODE, Pod } from './pod';
import { PodType } from './pod-type';
import { Tallies } from './tallies';

/** From this many nodes up, kube-scheduler scores only a sample. */
export const SAMPLING_THRESHOLD = 100;

const REJECTED = -1;
const STEPS_PER_POD = 300;
const MOST_TALLY_CELLS = 8_000_000;

interface Plugins {
  readonly open: Uint8Array;
  readonly localKey: string;
  readonly filters: Filters;
  /** Most pods have one wide filter or none, and V8 inlines a call that is made from one place alone. */
  readonly firstWide?: Filter;
  readonly otherWide?: readonly Filter[];
  /** Made on first use, since proofs and explanations need only the filters. */
  scores?: Scores;
}

/** kube-scheduler's cycle for one pod: filter, score, and the nodes that tie for the best. */
export class Scheduler {
  /** The work done so far, in about the time that one node takes. Budgets count this, so that no result depends on a clock. */
  public steps = 0;
  /** Where the next sample begins. */
  public nextStart = 0;
  private plugins: (Plugins | undefined)[] = [];
  private pluginsMadeWith?: Tallies;
  private candidates = newCandidates(0);
  /** Whose local scores the cluster's memo holds. */
  private memoOwner?: string;

  public constructor(public readonly cluster: Cluster) {}

  /** The nodes that tie for the best score; none if the pod fits nowhere. The next call overwrites them. */
  public bestNodes(pod: Pod, anyWithRoom = false): Int32Array {
    const takesFirst = anyWithRoom && this.pluginsFor(pod).filters.wide.length === 0;
    const { nodes, totals, count } = this.findCandidates(pod, takesFirst ? 1 : sampleSize(this.cluster.nodes.length));
    const { relative } = this.pluginsFor(pod).scores!;
    for (let index = 0; count > 1 && index < relative.length; index++) {
      relative[index].plugin.addTo(this.candidates, relative[index].weight);
    }
    let best = totals[0];
    let ties = 0;
    for (let index = 0; index < count; index++) {
      if (totals[index] >= best) {
        ties = totals[index] > best ? 0 : ties;
        best = totals[index];
        nodes[ties++] = nodes[index];
      }
    }
    return nodes.subarray(0, ties);
  }

  /** Up to `limit` nodes that pass every filter. */
  public feasibleNodes(pod: Pod, limit: number): number[] {
    const { nodes, count } = this.findCandidates(pod, Math.min(limit, this.cluster.nodes.length));
    return [...nodes.subarray(0, count)];
  }

  public fits(pod: Pod, node: number): boolean {
    return this.pluginsFor(pod).open[node] === 1 && (pod.pin === NO_NODE || pod.pin === node) && passesAll(this.preparedFilters(pod), node);
  }

  /** The filters beyond the fixed ones, ready to be asked about this pod until the cluster changes. */
  public preparedFilters(pod: Pod): Filter[] {
    const { local, wide } = this.pluginsFor(pod).filters;
    this.steps += STEPS_PER_POD / 5;
    wide.forEach((filter) => filter.prepare?.(pod));
    return [...local, ...wide];
  }

  private findCandidates(pod: Pod, limit: number): Candidates {
    const plugins = this.pluginsFor(pod);
    const { length } = this.cluster.nodes;
    plugins.scores ??= scoresOf(pod.type, this.cluster);
    for (const filter of plugins.filters.wide) {
      filter.prepare?.(pod);
    }
    if (this.memoOwner !== plugins.localKey) {
      this.memoOwner = plugins.localKey;
      this.cluster.memo.fill(STALE);
    }
    this.candidates.count = 0;
    if (pod.pin !== NO_NODE) {
      this.scan(plugins, pod.pin, pod.pin + 1, limit);
      this.steps += STEPS_PER_POD;
      return this.candidates;
    }
    const start = length < SAMPLING_THRESHOLD ? 0 : this.nextStart % length;
    const examined = this.scan(plugins, start, length, limit) + this.scan(plugins, 0, start, limit);
    this.steps += examined + STEPS_PER_POD;
    this.nextStart = start + examined;
    return this.candidates;
  }

  /** Adds the feasible nodes of a range to the candidates until there are enough, and returns how many it looked at. */
  private scan(plugins: Plugins, from: number, to: number, limit: number): number {
    const { memo } = this.cluster;
    const { firstWide: first, otherWide: rest } = plugins;
    const { nodes, totals } = this.candidates;
    let { count } = this.candidates;
    let node = from;
    for (; node < to && count < limit; node++) {
      let score = memo[node];
      if (score === STALE) {
        score = memo[node] = localScore(plugins, node);
      }
      if (score !== REJECTED && (first === undefined || (first.passes(node) && (rest === undefined || passesAll(rest, node))))) {
        nodes[count] = node;
        totals[count++] = score;
      }
    }
    this.candidates.count = count;
    return node - from;
  }

  private pluginsFor({ type, claims }: Pod): Plugins {
    const { cluster } = this;
    if (this.pluginsMadeWith === cluster.tallies && this.plugins[type.index] !== undefined) {
      return this.plugins[type.index]!;
    }
    if (cluster.tallies.size > MOST_TALLY_CELLS) {
      cluster.dropTallies();
    }
    if (this.pluginsMadeWith !== cluster.tallies) {
      this.startAfresh();
    }
    return this.plugins[type.index] = this.makePlugins(type, claims.length > 0);
  }

  private makePlugins(type: PodType, hasClaims: boolean): Plugins {
    const { cluster } = this;
    const usesVolumes = hasClaims || (type.spec.volumes?.some(isInlineDisk) ?? false);
    this.steps += 3 * STEPS_PER_POD;
    const filters = filtersOf(type, cluster, usesVolumes);
    const [firstWide, ...others] = filters.wide;
    const otherWide = others.length > 0 ? others : undefined;
    return { open: openNodes(type, cluster).has, localKey: localKeyOf(type), filters, firstWide, otherWide, scores: undefined };
  }

  private startAfresh(): void {
    const { nodes, tallies, podSets } = this.cluster;
    this.plugins = new Array(podSets.types.length);
    this.pluginsMadeWith = tallies;
    this.candidates = newCandidates(nodes.length);
    this.steps += 20 * nodes.length;
  }
}

function sampleSize(nodes: number): number {
  const percent = Math.max(5, 50 - Math.floor(nodes / 125));
  return Math.max(SAMPLING_THRESHOLD, Math.floor((nodes * percent) / 100));
}

function newCandidates(size: number): Candidates {
  return { nodes: new Int32Array(size), raw: new Float64Array(size), totals: new Int32Array(size), count: 0 };
}

function passesAll(filters: readonly Filter[], node: number): boolean {
  for (let index = 0; index < filters.length; index++) {
    if (!filters[index].passes(node)) {
      return false;
    }
  }
  return true;
}

/** REJECTED, or the sum of the local scores. It begins at 1, so that it is never STALE. */
function localScore({ open, filters, scores }: Plugins, node: number): number {
  if (open[node] === 0 || !passesAll(filters.local, node)) {
    return REJECTED;
  }
  const { local } = scores!;
  let total = 1;
  for (let index = 0; index < local.length; index++) {
    total += local[index].weight * local[index].plugin.score(node);
  }
  return total;
}
