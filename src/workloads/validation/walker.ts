import { show } from './scalars';
import { Fault, ListShape, MapShape, ScalarShape, Shape, StructShape } from './shape';
import { unknownFieldFault } from './unknown-fields';
import { isRecord } from '../../input/document';

const MOST_FAULTS = 100;

/** `strict` is what the API server would refuse. `lenient` is only what the checker cannot read, for objects that a server has accepted. */
export type Strictness = 'strict' | 'lenient';

export function faultsOf(value: unknown, shape: Shape, strictness: Strictness): Fault[] {
  const walker = new Walker(shape, strictness === 'strict');
  walker.visit(value, shape);
  return walker.faults;
}

class Walker {
  public readonly faults: Fault[] = [];
  private readonly path: (string | number)[] = [];

  public constructor(private readonly root: Shape, private readonly strict: boolean) {}

  public visit(value: unknown, shape: Shape): void {
    if (shape.type === 'scalar') {
      this.report(this.faultOfScalar(value, shape));
      return;
    }
    const faultsBefore = this.faults.length;
    if (shape.type === 'list') {
      this.visitList(value, shape);
    } else if (!isRecord(value)) {
      this.report(`must be a map${describeFields(shape)}, not ${describeMisfit(value)}`);
    } else if (shape.type === 'map') {
      this.visitMap(value, shape);
    } else {
      this.visitStruct(value, shape);
    }
    if (this.strict && shape.rule && this.faults.length === faultsBefore) {
      for (const { cause, path } of shape.rule(value as never)) {
        this.report(cause, path);
      }
    }
  }

  private faultOfScalar(value: unknown, { check, format }: ScalarShape): string | undefined {
    return check(value) ?? (this.strict ? format?.(value as never) : undefined);
  }

  private visitPart(step: string | number, value: unknown, shape: Shape): void {
    const isSoundScalar = shape.type === 'scalar' && this.faultOfScalar(value, shape) === undefined;
    if (!isSoundScalar && this.faults.length < MOST_FAULTS) {
      this.path.push(step);
      this.visit(value, shape);
      this.path.pop();
    }
  }

  private visitList(value: unknown, { item }: ListShape): void {
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) {
        this.visitPart(index, value[index], item);
      }
    } else {
      this.report(`must be a list, with "- " before each item, not ${describeMisfit(value)}`);
    }
  }

  private visitMap(entries: Record<string, unknown>, shape: MapShape): void {
    for (const key in entries) {
      const keyFault = this.strict ? shape.keyFormat?.(key) : undefined;
      if (keyFault) {
        this.report(keyFault, [key]);
      } else if (entries[key] !== undefined) {
        this.visitPart(key, entries[key], shape.value);
      }
    }
  }

  private visitStruct(fields: Record<string, unknown>, shape: StructShape): void {
    let hasSlip = false;
    for (const key in fields) {
      const fieldShape = shape.fields.get(key);
      if (fields[key] === undefined) {
        continue;
      }
      if (fieldShape) {
        this.visitPart(key, fields[key], fieldShape);
      } else if (this.strict && this.faults.length < MOST_FAULTS) {
        const cause = unknownFieldFault(key, shape, this.root, this.path);
        hasSlip ||= cause !== undefined;
        this.report(cause, [key]);
      }
    }
    // A field is most likely missing because of the slip, which has been reported.
    if (!hasSlip) {
      this.requireFields(fields, shape.required);
      this.requireFields(fields, this.strict ? shape.expected : undefined);
    }
  }

  private requireFields(fields: Record<string, unknown>, names: readonly string[] | undefined): void {
    for (let index = 0; names !== undefined && index < names.length; index++) {
      if (fields[names[index]] === undefined) {
        this.report('is required', [names[index]]);
      }
    }
  }

  private report(cause: string | undefined, below?: Fault['path']): void {
    if (cause !== undefined && this.faults.length < MOST_FAULTS) {
      this.faults.push({ path: [...this.path, ...below ?? []], cause });
    }
  }
}

function describeFields(shape: MapShape | StructShape): string {
  return shape.type === 'struct' && !shape.unchecked ? ` of ${[...shape.fields.keys()].join(', ')}` : '';
}

// Text in the place of a whole structure may be anything, secrets included.
function describeMisfit(value: unknown): string {
  return typeof value === 'string' ? 'text' : show(value);
}
