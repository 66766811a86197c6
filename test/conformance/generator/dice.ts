import { Random } from '../../../src/kubernetes/random';

export class Dice extends Random {
  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  maybe<T>(percent: number, value: T): T | undefined {
    return this.chance(percent) ? value : undefined;
  }

  /** From `least` to `most` different items. */
  some<T>(items: readonly T[], least: number, most: number): T[] {
    return this.shuffled(items).slice(0, this.between(least, most));
  }

  /** From `least` to `most` new things. */
  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }
}
