import { MAX_SCORE, RelativeScore, addPerPod } from './plugin';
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
    for (const { topology, tally, spread } of counts) {
      const domains = topology.key === HOSTNAME_LABEL ? scoredNodes : domainsAmong(candidates, topology);
      addPerPod(candidates, tally, Math.log(domains + 2), spread.constraint.maxSkew - 1);
    }
    addLeastCrowdedFirst(candidates, weight, scoredNodes === count);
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

function addLeastCrowdedFirst({ raw, totals, count }: Candidates, weight: number, allAreScored: boolean): void {
  let min = -UNSCORED;
  let max = 0;
  for (let index = 0; index < count; index++) {
    const value = (raw[index] + 0.5) | 0;
    max = value > max ? value : max;
    min = value < min && value >= 0 ? value : min;
  }
  if (min === max && allAreScored) {
    return;
  }
  // A division is the dearest step here. The added half keeps the product clear of whole numbers, so it rounds down as the quotient does.
  const scale = MAX_SCORE / (max || 1);
  const top = (max + min || 1) + 0.5 / MAX_SCORE;
  for (let index = 0; index < count; index++) {
    const value = (raw[index] + 0.5) | 0;
    if (value >= 0) {
      totals[index] += weight * (((top - value) * scale) | 0);
    }
  }
}
