import { isDeepStrictEqual } from 'node:util';
import { FieldPath, valueAt, withValueAt } from '../../kubernetes/objects';
import { KubeObject } from '../../kubernetes/types';
import { PlacementField, PodSet } from '../../workloads/kinds/kind';
import { Placer, describePlacer } from '../core/placer';
import { PodRule } from '../core/pod-rule';

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

/** A value, and the construct that asks for it; none if the workload had it already. */
export interface Asked<T> {
  readonly value: T;
  readonly by?: Placer;
}

export interface Origin {
  readonly path: FieldPath;
  readonly placer: Placer;
}

/** A rule that cannot be merged. */
export class MergeFault extends Error {
  public constructor(public readonly placer: Placer, cause: string) {
    super(cause);
  }
}

const FIELD_NAMES: Record<PlacementField, string> = {
  nodeSelector: 'a node selector',
  nodeAffinity: 'node affinity',
  podAffinity: 'pod affinity',
  podAntiAffinity: 'pod anti-affinity',
  tolerations: 'tolerations',
  topologySpreadConstraints: 'topology spread',
  schedulerName: 'a scheduler name',
  rollingUpdate: 'a rolling update',
};

/** A copy with sorted keys, as cdk8s writes them. Nothing is shared, which YAML would write as an alias. */
export function canonical<T>(value: T): T {
  if (typeof value !== 'object' || value === null) {
    return value;
  }
  if (Array.isArray(value)) {
    return value.map(canonical) as T;
  }
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value).sort()) {
    const field = (value as Record<string, unknown>)[key];
    if (field !== undefined) {
      copy[key] = canonical(field);
    }
  }
  return copy as T;
}

export function authorOf({ by }: Asked<unknown>): string {
  return by ? describePlacer(by) : 'the workload itself';
}

/** One set of pods while the rules are written into its object. The object that it starts from is never changed. */
export class Draft {
  public readonly origins: Origin[] = [];

  public constructor(
    public json: KubeObject,
    public readonly pods: PodSet,
    private readonly rules: readonly { readonly rule: PodRule; readonly by: Placer }[],
  ) {}

  /** One part of every rule, in an order that depends only on the values. */
  public asked<T>(part: (rule: PodRule) => readonly T[] | undefined): Required<Asked<T>>[] {
    const all: Required<Asked<T>>[] = [];
    this.rules.forEach(({ rule, by }) => part(rule)?.forEach((value) => all.push({ value, by })));
    if (all.length < 2) {
      return all;
    }
    const byText = new Map(all.reverse().map((item) => [JSON.stringify(canonical(item.value)), item]));
    return [...byText.keys()].sort().map((text) => byText.get(text)!);
  }

  public read<T>(field: PlacementField, ...rest: FieldPath): T | undefined {
    const path = this.pods.writable[field];
    return path && valueAt<T>(this.withImplied(path), path.concat(rest));
  }

  public write(by: Placer, field: PlacementField, rest: FieldPath, value: unknown): void {
    const path = this.pods.writable[field];
    if (!path) {
      throw new MergeFault(by, `${this.json.kind} has no field for ${FIELD_NAMES[field]}, which this rule needs. `
        + 'Use a rule that the kind can express, or leave the workload out with Placement.exempt().');
    }
    const origin = { path: path.concat(rest), placer: by };
    this.json = withValueAt(this.withImplied(path), origin.path, canonical(value));
    this.origins.push(origin);
  }

  /** Adds an item to a list that lacks it. */
  public append(by: Placer, field: PlacementField, rest: FieldPath, item: unknown): void {
    const items = this.read<unknown[]>(field, ...rest) ?? [];
    if (!items.some((other) => isDeepStrictEqual(canonical(other), canonical(item)))) {
      this.write(by, field, [...rest, items.length], item);
    }
  }

  private withImplied(field: FieldPath): KubeObject {
    const implied = this.pods.implied?.find(({ path }) => path.every((step, index) => step === field[index]));
    return implied && valueAt(this.json, implied.path) === undefined ? withValueAt(this.json, implied.path, canonical(implied.value)) : this.json;
  }
}
