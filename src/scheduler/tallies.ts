import { NO_DOMAIN, NodeMask, Topology } from './node-index';
import { Pod } from './pod';
import { PodSet } from './pod-sets';
import { cached } from '../kubernetes/collections';

/** How many pods of a set each domain holds, kept current as pods come and go. */
export interface Tally {
  readonly domainOf: Int32Array;
  readonly counts: Int32Array;
  /** Set for topology spread, which counts only on eligible nodes, and no pod that is terminating. */
  readonly eligible?: Uint8Array;
  total: number;
}

export class Tallies {
  /** Their memory, in counts. */
  public size = 0;
  private readonly tallies = new Map<string, Tally>();
  private readonly byType: (Tally[] | undefined)[];


  public constructor(private readonly podsOfType: readonly (readonly Pod[])[]) {
    this.byType = new Array(podsOfType.length);
  }

  public of(set: PodSet, { key, domainOf, values }: Topology, eligible?: NodeMask): Tally {
    return cached(this.tallies, `${set.id} ${eligible?.id} ${key}`, () => {
      const tally = { domainOf, counts: new Int32Array(values.length), eligible: eligible?.has, total: 0 };
      this.size += values.length;
      for (const { index } of set.types) {
        (this.byType[index] ??= []).push(tally);
        for (const pod of this.podsOfType[index]) {
          count(tally, pod, 1);
        }
      }
      return tally;
    });
  }

  public update(pod: Pod, change: number): void {
    const tallies = this.byType[pod.type.index];
    for (let index = 0; tallies !== undefined && index < tallies.length; index++) {
      count(tallies[index], pod, change);
    }
  }
}

function count(tally: Tally, { node, terminating }: Pod, change: number): void {
  const domain = tally.domainOf[node];
  if (domain !== NO_DOMAIN && (tally.eligible === undefined || (!terminating && tally.eligible[node] === 1))) {
    tally.counts[domain] += change;
    tally.total += change;
  }
}

/** Zero for a node that lacks the topology's label. */
export function countAt({ domainOf, counts }: Tally, node: number): number {
  const domain = domainOf[node];
  return domain === NO_DOMAIN ? 0 : counts[domain];
}
