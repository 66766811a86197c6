import { Taint } from '../../kubernetes/types';
import { Claim } from '../../workloads/claims';
import { Candidates, NodeTest } from '../candidates';
import { Cluster } from '../cluster';
import { ClusterNode } from '../cluster-node';
import { Pod } from '../pod';
import { PodSet } from '../pod-sets';
import { HostPort, PodType, Spread, Term } from '../pod-type';
import { Tally } from '../tallies';

export const MAX_SCORE = 100;

/** One reason why a node turns a pod away. `reason` is kube-scheduler's own wording. */
export type Obstacle = { readonly reason: string } & (
  | { readonly kind: 'cordon' | 'node-name' | 'selector' | 'os' | 'disk' | 'volume-count' }
  | { readonly kind: 'taint'; readonly taint: Taint }
  | { readonly kind: 'port'; readonly port: HostPort; readonly holder: Pod }
  | { readonly kind: 'resource'; readonly resource: string; readonly free: number }
  | { readonly kind: 'claim-in-use' | 'volume-elsewhere' | 'no-volume'; readonly claim: Claim }
  | { readonly kind: 'spread-label' | 'spread'; readonly spread: Spread }
  | { readonly kind: 'affinity' | 'anti-affinity' | 'repelled'; readonly term: Term; readonly pods: PodSet }
);

/** A filter that looks only at the node object, so its answer holds for a whole run. */
export interface FixedFilter {
  passes(type: PodType, node: ClusterNode): boolean;
  explain(type: PodType, node: ClusterNode, cluster: Cluster): Obstacle[];
}

export function passesAll(tests: readonly NodeTest[], node: number): boolean {
  for (let index = 0; index < tests.length; index++) {
    if (!tests[index].passes(node)) {
      return false;
    }
  }
  return true;
}

/** A filter made for one pod type, whose answer changes as pods come and go. */
export interface Filter extends NodeTest {
  /** The scheduler's message shows all of its reasons, not only the first. */
  readonly reportsAll?: boolean;
  explain(node: number): Obstacle[];
}

/** A filter whose answer also depends on other nodes, or on the pod's own claims. */
export interface WideFilter extends Filter {
  /** Does the work for one pod that is hoisted out of the loop over nodes. Returns the tests that `passes` comes to for it, which may be none. */
  prepare(pod: Pod): readonly NodeTest[];
}

/** A score, from 0 to 100, that depends only on the node and its pods. */
export interface LocalScore {
  score(node: number): number;
}

/** A score that is scaled against those of the other candidates. */
export interface RelativeScore {
  addTo(candidates: Candidates, weight: number): void;
}

/** An amount for each pod in a node's domain, and a base. A node without the label gets neither. */
export interface PerPod {
  readonly tally: Tally;
  readonly perPod: number;
  readonly base: number;
}

export function amountAt({ tally, perPod, base }: PerPod, node: number): number {
  const domain = tally.domainOf[node];
  return domain < 0 ? 0 : tally.counts[domain] * perPod + base;
}

export function addPerPod({ nodes, raw, count }: Candidates, part: PerPod): void {
  for (let index = 0; index < count; index++) {
    raw[index] += amountAt(part, nodes[index]);
  }
}

/** Scales numbers so that the largest among the candidates is 100. A negative weight makes it a penalty. */
export function addScaledToLargest(values: ArrayLike<number>, { nodes, totals, count }: Candidates, weight: number): void {
  let largest = 0;
  for (let index = 0; index < count; index++) {
    largest = Math.max(largest, values[nodes[index]]);
  }
  for (let index = 0; largest > 0 && index < count; index++) {
    totals[index] += weight * Math.floor((MAX_SCORE * values[nodes[index]]) / largest);
  }
}
