/** A seeded generator (xorshift32), so that the same input always gives the same report. */
export class Random {
  private state: number;

  public constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) || 1;
    this.below(1);
  }

  /** A whole number from 0 up to, but without, `limit`. */
  public below(limit: number): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((this.state >>> 0) / 2 ** 32) * limit);
  }

  public pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  public shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }
}
