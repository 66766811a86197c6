import { ApiObject, Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Placer } from './placer';
import { CustomKind } from '../../workloads/kinds';
import { Kind } from '../../workloads/kinds/kind';
import { KindTable } from '../../workloads/kinds/table';

export function apiObjectsIn(construct: IConstruct): ApiObject[] {
  return construct.node.findAll().filter((child): child is ApiObject => ApiObject.isApiObject(child));
}

export function addTo<K, V>(lists: Map<K, V[]>, key: K, ...values: V[]): void {
  const list = lists.get(key);
  if (list) {
    list.push(...values);
  } else {
    lists.set(key, values);
  }
}

/** Whether a construct stands for this one object, as a cdk8s-plus workload does, and not for a scope. */
export function isNameFor(construct: IConstruct, object: ApiObject): boolean {
  const child = construct === object || Chart.isChart(construct) ? undefined : construct.node.defaultChild;
  return construct === object || (child !== undefined && isNameFor(child, object));
}

/** What an app's constructs have declared: which rule names which construct, and who is exempt. */
export class Registry {
  public table = new KindTable();
  public readonly customKinds: CustomKind[] = [];
  /** For each check, whether it covers an object. */
  public readonly clusters: ((object: ApiObject) => boolean)[] = [];
  private readonly placersByWorkload = new Map<IConstruct, Placer[]>();
  private readonly exemptFromScopes = new Set<IConstruct>();
  private readonly exemptFromRules = new Map<IConstruct, IConstruct[]>();

  public addKinds(kinds: readonly CustomKind[]): void {
    this.table = new KindTable([...this.customKinds, ...kinds]);
    this.customKinds.push(...kinds);
  }

  public addWorkload(workload: IConstruct, placer: Placer): void {
    addTo(this.placersByWorkload, workload, placer);
  }

  public exempt(workload: IConstruct, rules: readonly IConstruct[] | undefined): void {
    if (rules) {
      addTo(this.exemptFromRules, workload, ...rules);
    } else {
      this.exemptFromScopes.add(workload);
    }
  }

  public kindOf({ apiVersion, kind, name }: ApiObject): Kind | undefined {
    return this.table.kindOf({ apiVersion, kind, metadata: { name } });
  }

  /** A DaemonSet is meant for every node, so only a rule that names it, or a file of nothing but DaemonSets, reaches it. */
  public reaches(construct: IConstruct, object: ApiObject): boolean {
    if (object.kind !== 'DaemonSet' || isNameFor(construct, object)) {
      return true;
    }
    const isInclude = 'apiObjects' in construct && !Chart.isChart(construct);
    return isInclude && apiObjectsIn(construct).every((other) => other.kind === 'DaemonSet' || !this.kindOf(other));
  }

  /** The constructs whose rules apply to an object, in the order of their paths. */
  public placersOf(object: ApiObject): Placer[] {
    const named: Placer[] = [];
    const scoped: Placer[] = [];
    const refused: IConstruct[] = [];
    let isExempt = false;
    for (let construct: IConstruct | undefined = object; construct; construct = construct.node.scope) {
      const placers = this.placersByWorkload.get(construct);
      if (placers && isNameFor(construct, object)) {
        named.push(...placers);
      } else if (placers && !isExempt && this.reaches(construct, object)) {
        scoped.push(...placers);
      }
      isExempt ||= this.exemptFromScopes.has(construct);
      refused.push(...this.exemptFromRules.get(construct) ?? []);
    }
    const allowed = scoped.filter((placer) => !refused.some((rule) => placer.node.scopes.includes(rule)));
    return [...new Set([...named, ...allowed])].sort((a, b) => (a.node.path < b.node.path ? -1 : 1));
  }

  /** False only where the checks show that the two objects go to different clusters. */
  public mayShareCluster(a: ApiObject, b: ApiObject): boolean {
    const { clusters } = this;
    return !clusters.some((covers) => covers(a)) || !clusters.some((covers) => covers(b)) || clusters.some((covers) => covers(a) && covers(b));
  }
}
