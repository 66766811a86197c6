/** The value under a key, made on first use. */
export function cached<K, V>(cache: { get(key: K): V | undefined; set(key: K, value: V): unknown }, key: K, make: () => V): V {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) {
      group.push(item);
    } else {
      groups.set(key, [item]);
    }
  }
  return groups;
}

/** The first item for each key. */
export function distinctBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return [...items].filter((item) => seen.size < seen.add(keyOf(item)).size);
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function sumOf<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let sum = 0;
  for (const item of items) {
    sum += amountOf(item);
  }
  return sum;
}

/** The largest amount, or -Infinity if there is none. Unlike `Math.max(...)`, it takes lists of any length. */
export function maxOf<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let max = -Infinity;
  for (const item of items) {
    max = Math.max(max, amountOf(item));
  }
  return max;
}

export function minOf<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  return -maxOf(items, (item) => -amountOf(item));
}

export function compareRanks(left: readonly number[], right: readonly number[]): number {
  for (let index = 0; index < left.length; index++) {
    if (left[index] !== right[index]) {
      return left[index] < right[index] ? -1 : 1;
    }
  }
  return 0;
}

/** A stable sort, rising by the first rank, then the second, and so on. */
export function sortedBy<T>(items: Iterable<T>, ranksOf: (item: T) => readonly number[]): T[] {
  return [...items].map((item) => ({ item, ranks: ranksOf(item) })).sort((a, b) => compareRanks(a.ranks, b.ranks)).map(({ item }) => item);
}

/** How many numbers of a rising list are less than this one. */
export function countBelow(rising: ArrayLike<number>, number: number): number {
  let low = 0;
  for (let high = rising.length; low < high;) {
    const middle = (low + high) >> 1;
    if (rising[middle] < number) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

export function range(length: number): number[] {
  const numbers = [];
  for (let index = 0; index < length; index++) {
    numbers.push(index);
  }
  return numbers;
}
