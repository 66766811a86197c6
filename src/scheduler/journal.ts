export interface Change {
  apply(): void;
  revert(): void;
}

// The commonest changes are classes rather than pairs of closures, since a large run records a million of them.

/** Puts an item into a list or, if `inserts` is false, takes it out. */
class ListChange<T> implements Change {
  public constructor(
    private readonly list: T[],
    private readonly index: number,
    private readonly item: T,
    private readonly inserts: boolean,
  ) {}

  public apply(): void {
    this.change(this.inserts);
  }

  public revert(): void {
    this.change(!this.inserts);
  }

  private change(inserts: boolean): void {
    if (inserts) {
      insertAt(this.list, this.index, this.item);
    } else {
      removeAt(this.list, this.index);
    }
  }
}

/** Every change to a cluster, so that a search can step back, or return to a state without scheduling anew. */
export class Journal {
  private readonly changes: Change[] = [];

  public make(change: Change): void {
    change.apply();
    this.changes.push(change);
  }

  public record(apply: () => void, revert: () => void): void {
    this.make({ apply, revert });
  }

  public set<T, K extends keyof T>(target: T, key: K, value: T[K]): void {
    const before = target[key];
    this.record(
      () => {
        target[key] = value;
      },
      () => {
        target[key] = before;
      },
    );
  }

  public push<T>(list: T[], item: T): void {
    this.insert(list, list.length, item);
  }

  public insert<T>(list: T[], index: number, item: T): void {
    this.make(new ListChange(list, index, item, true));
  }

  /** Undoing it puts the item back in its place, since a search numbers its choices by position. */
  public remove<T>(list: T[], item: T): void {
    this.make(new ListChange(list, lastPositionOf(list, item), item, false));
  }

  public mark(): number {
    return this.changes.length;
  }

  public rollBack(mark: number): void {
    while (this.changes.length > mark) {
      this.changes.pop()!.revert();
    }
  }

  /** Looks at what an action would lead to, and undoes it. */
  public tryOut<T>(action: () => T): T {
    const mark = this.mark();
    const result = action();
    this.rollBack(mark);
    return result;
  }

  public since(mark: number): Change[] {
    return this.changes.slice(mark);
  }

  /** Returns to the state that these lists of changes led to from the mark. What is in place is left so. Returns how many it made anew. */
  public goTo(mark: number, parts: readonly (readonly Change[])[]): number {
    let position = mark;
    let made = 0;
    for (const changes of parts) {
      // A change is made once, on one state, so where the last is in place, all before it are.
      if (changes.length > 0 && this.changes[position + changes.length - 1] !== changes.at(-1)) {
        this.rollBack(position);
        changes.forEach((change) => this.make(change));
        made += changes.length;
      }
      position += changes.length;
    }
    this.rollBack(position);
    return made;
  }
}

// Items nearly always come and go at the end, where lastIndexOf and splice are several times slower than these.
export function lastPositionOf<T>(list: readonly T[], item: T): number {
  let index = list.length - 1;
  while (index >= 0 && list[index] !== item) {
    index--;
  }
  return index;
}

export function removeAt<T>(list: T[], index: number): void {
  if (index === list.length - 1) {
    list.pop();
  } else {
    list.splice(index, 1);
  }
}

export function insertAt<T>(list: T[], index: number, item: T): void {
  if (index === list.length) {
    list.push(item);
  } else {
    list.splice(index, 0, item);
  }
}
