import { IConstruct } from 'constructs';
import { Placer, describePlacer } from './placer';
import { isLabelKey, isLabelValue } from '../../kubernetes/labels';
import { requirementsOf } from '../../kubernetes/selectors';
import { Labels, Requirement } from '../../kubernetes/types';

const VALUE_COUNTS: Readonly<Record<string, readonly [fewest: number, most: number, wanted: string]>> = {
  In: [1, Infinity, 'at least one value'],
  NotIn: [1, Infinity, 'at least one value'],
  Exists: [0, 0, 'no values'],
  DoesNotExist: [0, 0, 'no values'],
  Gt: [1, 1, 'one whole number, as a string'],
  Lt: [1, 1, 'one whole number, as a string'],
};

/** The operators that a label selector takes; node selectors also compare numbers. */
export const SET_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

function show(value: unknown): string {
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

/** Checks a construct's arguments. Each method gives back a valid value, or throws an error that names the construct. */
export class Arguments {
  public constructor(private readonly construct: Pick<Placer, 'node' | '_location'>) {}

  public reject(cause: string): never {
    throw new Error(`${describePlacer(this.construct)}: ${cause}`);
  }

  public wholeNumber(name: string, value: number, least: number, most = 2 ** 31 - 1): number {
    if (!Number.isInteger(value) || value < least || value > most) {
      this.reject(`${name} is ${show(value)}; give a whole number from ${least}${most < 2 ** 31 - 1 ? ` to ${most}` : ''}`);
    }
    return value;
  }

  public list<T>(name: string, items: readonly T[] | undefined): readonly T[] {
    return Array.isArray(items) && items.length > 0 ? [...items] : this.reject(`${name} must be a list with at least one item`);
  }

  public inThisApp(name: string, construct: IConstruct): IConstruct {
    if (construct?.node?.root !== this.construct.node.root) {
      this.reject(`${name} is not a construct of this app; pass the construct itself, such as a Deployment or a Chart`);
    }
    return construct;
  }

  public constructs(name: string, constructs: readonly IConstruct[] | undefined): IConstruct[] {
    return this.list(name, constructs).map((construct, index) => this.inThisApp(`${name}[${index}]`, construct));
  }

  /** The weight of a soft rule; undefined for a hard one. */
  public weight({ soft, weight }: { readonly soft?: boolean; readonly weight?: number }): number | undefined {
    if (soft !== undefined && typeof soft !== 'boolean') {
      this.reject(`soft is ${show(soft)}; give true or false`);
    }
    if (!soft && weight !== undefined) {
      this.reject('a hard rule has no weight; add soft: true, or remove weight');
    }
    return soft ? this.wholeNumber('weight', weight ?? 100, 1, 100) : undefined;
  }

  public labelKey(name: string, key: string): string {
    if (typeof key !== 'string' || !isLabelKey(key)) {
      this.reject(`${name} is ${show(key)}; give a label key such as "example.com/tier": an optional DNS name and "/", then up to 63 letters, digits, "-", "_" or "."`);
    }
    return key;
  }

  public labelValue(name: string, value: string): string {
    if (typeof value !== 'string' || !isLabelValue(value)) {
      this.reject(`${name} is ${show(value)}; give a string of up to 63 letters, digits, "-", "_" or ".", that begins and ends with a letter or digit`);
    }
    return value;
  }

  public labels(name: string, labels: Labels = {}): Labels {
    const entries = Object.entries(labels).map(([key, value]) => [this.labelKey(`a key of ${name}`, key), this.labelValue(`${name}.${key}`, value)]);
    return Object.fromEntries(entries);
  }

  public requirements(name: string, requirements: readonly Requirement[] = [], operators = Object.keys(VALUE_COUNTS)): Requirement[] {
    return requirements.map(({ key, operator, values = [] }, index) => {
      const at = `${name}[${index}]`;
      if (!operators.includes(operator)) {
        this.reject(`${at}.operator is ${show(operator)}; here it can be ${operators.join(', ')}`);
      }
      const [fewest, most, wanted] = VALUE_COUNTS[operator];
      if (!Array.isArray(values) || values.length < fewest || values.length > most || (most === 1 && !/^\d+$/.test(values[0]))) {
        this.reject(`${at} has the operator ${operator}, which takes ${wanted}`);
      }
      const checked = [...new Set(values.map((value) => this.labelValue(`a value of ${at}`, value)))].sort();
      return { key: this.labelKey(`${at}.key`, key), operator, ...(most > 0 ? { values: checked } : {}) };
    });
  }

  public nodeRequirements(props: { readonly labels?: Labels; readonly expressions?: readonly Requirement[] }, operators?: string[]): Requirement[] {
    const labelled = requirementsOf({ matchLabels: this.labels('labels', props.labels) }).sort((a, b) => (a.key < b.key ? -1 : 1));
    const all = [...labelled, ...this.requirements('expressions', props.expressions, operators)];
    return all.length > 0 ? all : this.reject('give at least one of labels and expressions, to say which nodes are meant');
  }
}
