import { NodeTest } from '../candidates';
import { Tally } from '../tallies';

/** A small integer, unlike Infinity, so that the loop over nodes compares no doubles. */
export const UNLIMITED = 2 ** 30 - 1;

/** Passes the nodes whose domain holds from `least` to `most` of some pods. Affinity, anti-affinity and spread all come to this. */
export class DomainLimit implements NodeTest {
  private readonly domainOf: Int32Array;
  private readonly counts: Int32Array;

  public constructor(
    public readonly tally: Tally,
    public least: number,
    public most: number,
    private readonly passesWithoutLabel: boolean,
  ) {
    this.domainOf = tally.domainOf;
    this.counts = tally.counts;
  }

  public passes(node: number): boolean {
    const domain = this.domainOf[node];
    return domain < 0 ? this.passesWithoutLabel : this.counts[domain] >= this.least && this.counts[domain] <= this.most;
  }
}
