export interface Change {
  readonly apply: () => void;
  readonly revert: () => void;
}

/** Every change to a cluster, so that a search can step back, or return to a state without scheduling anew. */
export class Journal {
  private readonly changes: Change[] = [];

  public record(apply: () => void, revert: () => void): void {
    apply();
    this.changes.push({ apply, revert });
  }

  public set<T, K extends keyof T>(target: T, key: K, value: T[K]): void {
    const before = target[key];
    this.record(() => { target[key] = value; }, () => { target[key] = before; });
  }

  public push<T>(list: T[], item: T): void {
    this.record(() => list.push(item), () => list.pop());
  }

  public insert<T>(list: T[], index: number, item: T): void {
    this.record(() => insertAt(list, index, item), () => removeAt(list, index));
  }

  /** Undoing it puts the item back in its place, since a search numbers its choices by position. */
  public remove<T>(list: T[], item: T): void {
    const index = list.lastIndexOf(item);
    this.record(() => removeAt(list, index), () => insertAt(list, index, item));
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

  /** Returns to the state that these changes led to from the mark. Those that are still in place are left so. */
  public goTo(mark: number, changes: readonly Change[]): void {
    let shared = 0;
    while (shared < changes.length && this.changes[mark + shared] === changes[shared]) {
      shared++;
    }
    this.rollBack(mark + shared);
    for (const change of changes.slice(shared)) {
      change.apply();
      this.changes.push(change);
    }
  }
}

// Nearly always at the end, where splice is several times slower.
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
