import { InputError } from '../input/input-error';
import { SourceLocation } from '../input/location';
import { Manifest } from '../input/manifest';
import { FieldPath, formatPath } from '../kubernetes/objects';
import { likelyIntent } from '../kubernetes/spelling';

/** The steps to a field, from the last back. A path is made of them only to report. */
interface Trail {
  readonly step: string | number;
  readonly before?: Trail;
}

type Locate = (path?: FieldPath) => SourceLocation;

/** A value that a user wrote, in a file or in code. Reading it as the wrong type throws an error that says where. */
export class Field {
  public static of(manifest: Manifest): Field {
    return new Field(manifest.object, (path) => manifest.locate(path));
  }

  /** The arguments of a call, such as `addPool('general')`. */
  public static inCode(call: string, value: unknown): Field {
    return new Field(value, () => ({ constructPath: call }));
  }

  public constructor(public readonly value: unknown, private readonly locateInRoot: Locate, private readonly trail?: Trail) {}

  public get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  public locate(path: FieldPath = []): SourceLocation {
    return this.locateInRoot([...this.path, ...path]);
  }

  public fail(problem: string): never {
    throw new InputError(`${formatPath(this.path)} ${problem}`.trim(), this.locate());
  }

  public at(...keys: string[]): Field {
    let field: Field = this;
    for (let index = 0; index < keys.length; index++) {
      field = field.child(keys[index], field.mapping()[keys[index]]);
    }
    return field;
  }

  public without(key: string): Field {
    const { [key]: omitted, ...rest } = this.mapping();
    return new Field(rest, this.locateInRoot, this.trail);
  }

  public mapping(): Readonly<Record<string, unknown>> {
    if (this.isSet && (typeof this.value !== 'object' || Array.isArray(this.value))) {
      this.expected('a mapping of keys to values');
    }
    return (this.value ?? {}) as Record<string, unknown>;
  }

  public entries(): [string, Field][] {
    const mapping = this.mapping();
    return Object.keys(mapping).map((key) => [key, this.child(key, mapping[key])]);
  }

  /** The mapping, with each value read. */
  public mapValues<T>(read: (value: Field, key: string) => T): Record<string, T> {
    // A copy has the keys already, so assigning to `__proto__` sets a key too.
    const copy = { ...this.mapping() };
    for (const key in copy) {
      copy[key] = read(this.child(key, copy[key]), key);
    }
    return copy as Record<string, T>;
  }

  public items(): Field[] {
    const items = this.value ?? [];
    return Array.isArray(items) ? items.map((item, index) => this.child(index, item)) : this.expected('a list');
  }

  public string(): string {
    if (typeof this.value === 'number' || typeof this.value === 'boolean') {
      this.fail(`must be a string, but is read as the ${typeof this.value} ${this.value}: put it in quotes`);
    }
    return typeof this.value === 'string' ? this.value : this.expected('a string');
  }

  public strings(): string[] {
    return this.items().map((item) => item.string());
  }

  public count(most: number = Number.MAX_SAFE_INTEGER): number {
    const count = typeof this.value === 'string' && /^\d+$/.test(this.value) ? Number(this.value) : this.value;
    if (typeof count !== 'number' || !Number.isInteger(count) || count < 0) {
      this.expected('a whole number, 0 or more');
    }
    return count <= most ? count : this.fail(`is ${count}, and the limit is ${most}`);
  }

  public flag(): boolean {
    const flag = this.value ?? false;
    return typeof flag === 'boolean' ? flag : this.expected('true or false');
  }

  public ifSet<T>(read: (field: Field) => T): T | undefined {
    return this.isSet ? read(this) : undefined;
  }

  /** For a format of ours, where every key is known. */
  public only(known: readonly string[]): this {
    this.refuseSlips(known);
    const unknown = this.entries().find(([key]) => !known.includes(key));
    unknown?.[1].fail(`is not a known field; the fields here are ${known.join(', ')}`);
    return this;
  }

  /** For a format of others, which may gain keys. */
  public refuseSlips(known: readonly string[]): this {
    for (const key of Object.keys(this.mapping())) {
      const intent = known.includes(key) ? undefined : likelyIntent(key, known);
      if (intent !== undefined) {
        this.at(key).fail(`is not a known field; did you mean ${intent}?`);
      }
    }
    return this;
  }

  public expected(what: string): never {
    return this.fail(this.isSet ? `must be ${what}, but is ${describe(this.value)}` : `is missing; it must be ${what}`);
  }

  private get path(): FieldPath {
    const steps = [];
    for (let trail = this.trail; trail; trail = trail.before) {
      steps.unshift(trail.step);
    }
    return steps;
  }

  private child(step: string | number, value: unknown): Field {
    return new Field(value, this.locateInRoot, { step, before: this.trail });
  }
}

function describe(value: unknown): string {
  if (typeof value === 'object') {
    return Array.isArray(value) ? 'a list' : 'a mapping';
  }
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : String(value);
}
