import { Candidates, NodeTest, dropFailing, moveBestToFront, newCandidates } from './candidates';
import { Cluster, STALE } from './cluster';
import { NodeMask } from './node-index';
import { Filters, Weighted, filtersOf, localKeyOf, localScoresOf, openNodes, relativeScoresOf } from './plugins';
import { Filter, LocalScore, RelativeScore, passesAll } from './plugins/plugin';
import { isInlineDisk } from './plugins/volume-restrictions';
import { NO_NODE, Pod } from './pod';
import { PodType } from './pod-type';
import { Tallies } from './tallies';
import { countBelow } from '../kubernetes/collections';

/** From this many nodes up, kube-scheduler scores only a sample. */
export const SAMPLING_THRESHOLD = 100;

const REJECTED = -1;
const STEPS_PER_POD = 300;
const MOST_TALLY_CELLS = 8_000_000;

interface Plugins {
  readonly open: NodeMask;
  readonly localKey: string;
  readonly filters: Filters;
  /** These are made on first use, since proofs and explanations need only the filters. */
  localScores?: readonly Weighted<LocalScore>[];
  relativeScores?: readonly Weighted<RelativeScore>[];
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
    const plugins = this.pluginsFor(pod);
    const takesFirst = anyWithRoom && plugins.filters.wide.length === 0;
    const candidates = this.findCandidates(pod, takesFirst ? 1 : sampleSize(this.cluster.nodes.length));
    const relative = candidates.count > 1 ? plugins.relativeScores ??= relativeScoresOf(pod.type, this.cluster) : [];
    for (let index = 0; index < relative.length; index++) {
      relative[index].plugin.addTo(candidates, relative[index].weight);
    }
    return candidates.nodes.subarray(0, moveBestToFront(candidates));
  }

  /** Up to `limit` nodes that pass every filter. */
  public feasibleNodes(pod: Pod, limit: number): number[] {
    const { nodes, count } = this.findCandidates(pod, Math.min(limit, this.cluster.nodes.length));
    return [...nodes.subarray(0, count)];
  }

  public fits(pod: Pod, node: number): boolean {
    const { open, filters } = this.pluginsFor(pod);
    if (open.has[node] === 0 || (pod.pin !== NO_NODE && pod.pin !== node)) {
      return false;
    }
    this.steps += STEPS_PER_POD / 5;
    return passesAll(filters.local, node) && filters.wide.every((filter) => passesAll(filter.prepare(pod), node));
  }

  /** The filters beyond the fixed ones, ready to be asked about this pod until the cluster changes. */
  public preparedFilters(pod: Pod): Filter[] {
    const { local, wide } = this.pluginsFor(pod).filters;
    this.steps += STEPS_PER_POD / 5;
    wide.forEach((filter) => filter.prepare(pod));
    return [...local, ...wide];
  }

  private findCandidates(pod: Pod, limit: number): Candidates {
    const plugins = this.pluginsFor(pod);
    const { length } = this.cluster.nodes;
    plugins.localScores ??= localScoresOf(pod.type, this.cluster);
    const tests = plugins.filters.wide.map((filter) => filter.prepare(pod));
    if (this.memoOwner !== plugins.localKey) {
      this.memoOwner = plugins.localKey;
      this.cluster.memo.fill(STALE);
    }
    const { candidates } = this;
    const open = plugins.open.nodes;
    candidates.count = 0;
    this.steps += STEPS_PER_POD;
    if (pod.pin !== NO_NODE) {
      const position = countBelow(open, pod.pin);
      this.scan(plugins, tests, position, position + plugins.open.has[pod.pin], limit);
      return candidates;
    }
    const start = length < SAMPLING_THRESHOLD ? 0 : this.nextStart % length;
    const position = countBelow(open, start);
    this.scan(plugins, tests, position, open.length, limit);
    this.scan(plugins, tests, 0, position, limit);
    const examined = candidates.count < limit || limit === 0 ? length : ((candidates.nodes[limit - 1] - start + length) % length) + 1;
    this.steps += Math.min(examined, open.length);
    this.nextStart = start + examined;
    return candidates;
  }

  /** Adds the feasible ones in a range of the open nodes to the candidates, until there are enough. Each test gets a short loop of its own. */
  private scan(plugins: Plugins, tests: readonly (readonly NodeTest[])[], from: number, to: number, limit: number): void {
    const { candidates, cluster: { memo } } = this;
    for (let next = from; next < to && candidates.count < limit;) {
      const untested = candidates.count;
      const end = Math.min(to, next + limit - untested);
      addLocallyFeasible(candidates, plugins, memo, next, end);
      next = end;
      for (let filter = 0; filter < tests.length; filter++) {
        for (let test = 0; test < tests[filter].length; test++) {
          dropFailing(tests[filter][test], candidates, untested);
        }
      }
    }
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
    return { open: openNodes(type, cluster), localKey: localKeyOf(type), filters, localScores: undefined, relativeScores: undefined };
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

/** Adds from a range of the open nodes. It writes each and counts only some, since the processor cannot guess which have room. */
function addLocallyFeasible(candidates: Candidates, plugins: Plugins, memo: Int32Array, from: number, to: number): void {
  const open = plugins.open.nodes;
  const { nodes, totals } = candidates;
  let { count } = candidates;
  for (let index = from; index < to; index++) {
    const node = open[index];
    const score = memo[node] || (memo[node] = localScore(plugins, node));
    nodes[count] = node;
    totals[count] = score;
    count = (count + (-score >>> 31)) | 0;
  }
  candidates.count = count;
}

/** REJECTED, or the sum of the local scores. It begins at 1, so that it is never STALE. */
function localScore({ filters, localScores }: Plugins, node: number): number {
  if (!passesAll(filters.local, node)) {
    return REJECTED;
  }
  const local = localScores!;
  let total = 1;
  for (let index = 0; index < local.length; index++) {
    total += local[index].weight * local[index].plugin.score(node);
  }
  return total;
}
