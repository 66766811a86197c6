import { FieldPath } from '../../kubernetes/objects';

/** What is wrong, and where, counted from the value that was looked at. */
export interface Fault {
  readonly path: FieldPath;
  readonly cause: string;
}

/** Says what is wrong with a value, if anything. */
export type Check<T> = (value: T) => string | undefined;

/** A condition between the parts of a value. It runs only once they all have the right shape. */
export type Rule<T> = (value: T) => Iterable<Fault>;

export interface ScalarShape {
  readonly type: 'scalar';
  /** What the checker itself relies on. */
  readonly check: Check<unknown>;
  /** What the API server asks besides. */
  readonly format?: Check<never>;
}

export interface ListShape {
  readonly type: 'list';
  readonly item: Shape;
  readonly rule?: Rule<never>;
}

export interface MapShape {
  readonly type: 'map';
  readonly value: Shape;
  readonly keyFormat?: Check<string>;
  readonly rule?: undefined;
}

export interface StructOptions {
  readonly required?: readonly string[];
  /** Fields that the API server requires, but the checker can do without. */
  readonly expected?: readonly string[];
  /**
   * Valid fields that have no bearing on placement. A struct that lists them may also gain fields in later releases, so there an
   * unknown field is a fault only if it looks like a slip for a checked one. Without this list, every unknown field is a fault.
   */
  readonly unchecked?: readonly string[];
  readonly rule?: Rule<never>;
}

export interface StructShape extends StructOptions {
  readonly type: 'struct';
  readonly fields: ReadonlyMap<string, Shape>;
}

export type Shape = ScalarShape | ListShape | MapShape | StructShape;

export function scalar(check: Check<unknown>, format?: Check<never>): ScalarShape {
  return { type: 'scalar', check, format };
}

export function listOf(item: Shape, rule?: Rule<never>): ListShape {
  return { type: 'list', item, rule };
}

export function mapOf(value: Shape, keyFormat?: Check<string>): MapShape {
  return { type: 'map', value, keyFormat };
}

export function struct(fields: Record<string, Shape>, { required, expected, unchecked, rule }: StructOptions = {}): StructShape {
  return { type: 'struct', fields: new Map(Object.entries(fields)), required, expected, unchecked, rule };
}

/** A struct of which only some fields matter; `others` names the rest, with spaces between. */
export function partOf(fields: Record<string, Shape>, others = '', options: StructOptions = {}): StructShape {
  return struct(fields, { ...options, unchecked: others.split(/\s+/) });
}

export function fault(cause: string, ...path: FieldPath): Fault {
  return { path, cause };
}
