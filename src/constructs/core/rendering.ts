import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { AppView, Placer, Workload } from './placer';
import { Registry, addTo, apiObjectsIn } from './registry';
import { renderUnplaced } from './wrapping';
import { cached, groupBy } from '../../kubernetes/collections';
import { idOf } from '../../kubernetes/objects';
import { matchesAll, requirementsOf } from '../../kubernetes/selectors';
import { KubeObject, LabelSelector } from '../../kubernetes/types';
import { Lookup, PodSet } from '../../workloads/kinds/kind';
import { Placed, place } from '../merge/place';

/** The workloads of a namespace, and those whose pods have each label value. */
interface NamespaceIndex {
  readonly all: Workload[];
  readonly byValue: ReadonlyMap<string, Workload[]>;
}

/** The app at one moment. Each object is rendered at most once, and only if it is asked for. */
export class Rendering implements AppView {
  private readonly unplaced = new Map<ApiObject, KubeObject>();
  private readonly workloads = new Map<ApiObject, Workload[] | string>();
  private readonly placedObjects = new Map<ApiObject, Placed>();
  private readonly objectsByScope = new Map<IConstruct, ApiObject[]>();
  private readonly workloadsByScope = new Map<IConstruct, Workload[]>();
  private readonly placers = new Map<ApiObject, Placer[]>();
  private readonly indexes = new Map<string, NamespaceIndex>();
  private objectsByKind?: Map<string, ApiObject[]>;
  private workloadsByNamespace?: Map<string, Workload[]>;

  public constructor(private readonly root: IConstruct, public readonly registry: Registry) {}

  /** To be called after a construct has added or removed objects that are no workloads. */
  public forgetTree(): void {
    this.objectsByScope.clear();
    this.objectsByKind = undefined;
  }

  public objectsIn(construct: IConstruct): readonly ApiObject[] {
    return cached(this.objectsByScope, construct, () => apiObjectsIn(construct));
  }

  /** The object's workloads, or why they cannot be known. */
  public workloadsOf(object: ApiObject): Workload[] | string {
    return cached(this.workloads, object, () => {
      const json = this.json(object);
      const sets = this.registry.table.podSetsOf(json, this.lookupFrom(object));
      if (typeof sets === 'string') {
        return sets;
      }
      const owner = sets[0]?.templateFrom;
      return owner ? `its pod template is that of ${owner}, which takes the rules for it` : sets.map((pods) => ({ object, json, pods }));
    });
  }

  public workloadsIn(construct: IConstruct): Workload[] {
    return cached(this.workloadsByScope, construct, () => (
      this.objectsIn(construct).filter((object) => this.registry.reaches(construct, object)).flatMap((object) => this.known(object))
    ));
  }

  public placersOf(object: ApiObject): Placer[] {
    return cached(this.placers, object, () => this.registry.placersOf(object));
  }

  public workloadsSelected(selector: LabelSelector, namespace: string, neighbour: ApiObject): Workload[] {
    const { all, byValue } = this.indexOf(namespace);
    const lists = Object.values(selector.matchLabels ?? {}).map((value) => byValue.get(value) ?? []);
    const requirements = requirementsOf(selector);
    return lists.reduce((fewest, list) => (list.length < fewest.length ? list : fewest), all).filter(({ object, pods }) => (
      matchesAll(requirements, pods.template.metadata?.labels ?? {}) && this.registry.mayShareCluster(object, neighbour)
    ));
  }

  public objectsOfKind(kind: string): { object: ApiObject; json: KubeObject }[] {
    if (!this.objectsByKind) {
      this.objectsByKind = new Map();
      this.objectsIn(this.root).forEach((object) => addTo(this.objectsByKind!, object.kind, object));
    }
    return (this.objectsByKind.get(kind) ?? []).map((object) => ({ object, json: this.json(object) }));
  }

  public placed(object: ApiObject): Placed {
    return cached(this.placedObjects, object, () => {
      const kind = this.registry.kindOf(object);
      const placers = kind ? this.placersOf(object) : [];
      return place(this.json(object), placers.length > 0 ? this.known(object) : [], placers, this, kind);
    });
  }

  public placedPods({ object, pods }: Workload): PodSet {
    const sets = this.registry.table.podSetsOf(this.placed(object).json, this.lookupFrom(object));
    return (typeof sets === 'string' ? undefined : sets.find(({ id }) => id === pods.id)) ?? pods;
  }

  private json(object: ApiObject): KubeObject {
    return cached(this.unplaced, object, () => renderUnplaced(object));
  }

  private known(object: ApiObject): Workload[] {
    const workloads = this.registry.kindOf(object) ? this.workloadsOf(object) : [];
    return typeof workloads === 'string' ? [] : workloads;
  }

  private lookupFrom(neighbour: ApiObject): Lookup {
    return (id) => {
      const found = this.objectsOfKind(id.slice(0, id.indexOf('/'))).filter(({ json }) => idOf(json) === id);
      return (found.find(({ object }) => object.chart === neighbour.chart) ?? found[0])?.json;
    };
  }

  private indexOf(namespace: string): NamespaceIndex {
    return cached(this.indexes, namespace, () => {
      this.workloadsByNamespace ??= groupBy(this.objectsIn(this.root).flatMap((object) => this.known(object)), ({ pods }) => pods.namespace);
      const all = this.workloadsByNamespace.get(namespace) ?? [];
      const byValue = new Map<string, Workload[]>();
      for (const workload of all) {
        new Set(Object.values(workload.pods.template.metadata?.labels ?? {})).forEach((value) => addTo(byValue, value, workload));
      }
      return { all, byValue };
    });
  }
}
