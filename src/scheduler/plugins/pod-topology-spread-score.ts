import { MAX_SCORE, PerPod, RelativeScore, addPerPod, amountAt } from './plugin';
import { Candidates } from '../candidates';
import { SpreadCount, hasKeys, keysRequiredBy, spreadCounts } from './pod-topology-spread';
import { HOSTNAME_LABEL } from '../../kubernetes/labels';
import { Cluster } from '../cluster';
import { Topology } from '../node-index';
import { PodType } from '../pod-type';

/** So far below zero that no crowding makes up for it. */
const UNSCORED = -(2 ** 30);

export class PodTopologySpreadScore implements RelativeScore {
  private readonly counts: readonly SpreadCount[];
  /** The nodes that have all of the keys; absent if all do. The others score nothing. */
  private readonly scored?: Uint8Array;

  public constructor(type: PodType, cluster: Cluster) {
    const keys = keysRequiredBy(type, false).filter((key) => !cluster.index.topology(key).everyNodeHasOne);
    this.counts = spreadCounts(type, cluster, false);
    this.scored = keys.length === 0 ? undefined : cluster.index.mask(`has ${keys.join()}`, (node) => hasKeys(node, keys)).has;
  }

  public addTo(candidates: Candidates, weight: number): void {
    const { nodes, raw, count } = candidates;
    const { scored, counts } = this;
    let scoredNodes = count;
    raw.fill(0, 0, count);
    for (let index = 0; scored !== undefined && index < count; index++) {
      if (scored[nodes[index]] === 0) {
        raw[index] = UNSCORED;
        scoredNodes--;
      }
    }
    const parts = counts.map(({ topology, tally, spread }) => {
      const domains = topology.key === HOSTNAME_LABEL ? scoredNodes : domainsAmong(candidates, topology);
      return { tally, perPod: Math.log(domains + 2), base: spread.constraint.maxSkew - 1 };
    });
    const last = parts.pop()!;
    const lastButOne = parts.pop() ?? { tally: last.tally, perPod: 0, base: 0 };
    parts.forEach((part) => addPerPod(candidates, part));
    addLeastCrowdedFirst(candidates, lastButOne, last, weight);
  }
}

/** Nodes without the label count as one more domain. */
function domainsAmong({ nodes, raw, count, marks }: Candidates, { domainOf, values, everyNodeHasOne }: Topology): number {
  const most = values.length + (everyNodeHasOne ? 0 : 1);
  let seen = 0;
  for (let domain = 0; domain <= values.length; domain++) {
    marks[domain] = 0;
  }
  for (let index = 0; index < count && seen < most; index++) {
    const mark = domainOf[nodes[index]] + 1;
    if (marks[mark] === 0 && raw[index] >= 0) {
      marks[mark] = 1;
      seen++;
    }
  }
  return seen;
}

/** Most pods have two constraints, and this is the hottest loop of a large check, so it adds the last two as it goes. */
function addLeastCrowdedFirst({ nodes, raw, rounded, totals, count }: Candidates, first: PerPod, second: PerPod, weight: number): void {
  let min = -UNSCORED;
  let max = 0;
  for (let index = 0; index < count; index++) {
    const value = rounded[index] = (raw[index] + amountAt(first, nodes[index]) + amountAt(second, nodes[index]) + 0.5) | 0;
    if (value > max) {
      max = value;
    }
    if (value < min && value >= 0) {
      min = value;
    }
  }
  // A division is the dearest step here. The added half keeps the product clear of whole numbers, so it rounds down as the quotient does.
  const scale = MAX_SCORE / (max || 1);
  const top = (max + min || 1) + 0.5 / MAX_SCORE;
  for (let index = 0; index < count; index++) {
    const value = rounded[index];
    if (value >= 0) {
      totals[index] += weight * (((top - value) * scale) | 0);
    }
  }
}
