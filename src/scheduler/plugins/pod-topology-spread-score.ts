import { Candidates, MAX_SCORE, RelativeScore } from './plugin';
import { SpreadCount, hasKeys, keysRequiredBy, spreadCounts } from './pod-topology-spread';
import { HOSTNAME_LABEL } from '../../kubernetes/labels';
import { Cluster } from '../cluster';
import { NO_DOMAIN, Topology } from '../node-index';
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
    const { nodes, raw, totals, count } = candidates;
    const { scored, counts } = this;
    let scoredNodes = count;
    raw.fill(0, 0, count);
    for (let index = 0; scored !== undefined && index < count; index++) {
      if (scored[nodes[index]] === 0) {
        raw[index] = UNSCORED;
        scoredNodes--;
      }
    }
    for (const spreadCount of counts) {
      const domains = spreadCount.topology.key === HOSTNAME_LABEL ? scoredNodes : domainsAmong(candidates, spreadCount.topology);
      addCrowding(candidates, spreadCount, Math.log(domains + 2));
    }
    let min = 2 ** 30;
    let max = 0;
    for (let index = 0; index < count; index++) {
      const value = (raw[index] + 0.5) | 0;
      if (value > max) {
        max = value;
      }
      if (value < min && value >= 0) {
        min = value;
      }
    }
    for (let index = 0; (min < max || scoredNodes < count) && index < count; index++) {
      const value = (raw[index] + 0.5) | 0;
      totals[index] += weight * (value < 0 ? 0 : max === 0 ? MAX_SCORE : ((MAX_SCORE * (max + min - value)) / max) | 0);
    }
  }
}

/** Nodes without the label count as one more domain. */
function domainsAmong({ nodes, raw, count }: Candidates, { domainOf, values, everyNodeHasOne }: Topology): number {
  const seen = new Set<number>();
  const most = values.length + (everyNodeHasOne ? 0 : 1);
  for (let index = 0; index < count && seen.size < most; index++) {
    if (raw[index] >= 0) {
      seen.add(domainOf[nodes[index]]);
    }
  }
  return seen.size;
}

function addCrowding({ nodes, raw, count }: Candidates, { spread, tally: { domainOf, counts } }: SpreadCount, perPod: number): void {
  const base = spread.constraint.maxSkew - 1;
  for (let index = 0; index < count; index++) {
    const domain = domainOf[nodes[index]];
    if (domain !== NO_DOMAIN) {
      raw[index] += counts[domain] * perPod + base;
    }
  }
}
