import { CLUSTER_WIDE_KINDS, Manifest } from '../input';
import { cached, groupBy } from '../kubernetes/collections';
import { NAMESPACE_NAME_LABEL } from '../kubernetes/labels';
import { groupOf, nameOf, namespaceOf } from '../kubernetes/objects';
import { Labels } from '../kubernetes/types';

// Custom resources reuse these kinds' names: Knative has a Service, for one.
const GROUPS = {
  ConfigMap: '',
  CSINode: 'storage.k8s.io',
  HorizontalPodAutoscaler: 'autoscaling',
  LimitRange: '',
  Namespace: '',
  PersistentVolume: '',
  PersistentVolumeClaim: '',
  PodDisruptionBudget: 'policy',
  PriorityClass: 'scheduling.k8s.io',
  ResourceQuota: '',
  RuntimeClass: 'node.k8s.io',
  ScaledObject: 'keda.sh',
  Scheduler: 'config.openshift.io',
  Service: '',
  StorageClass: 'storage.k8s.io',
};

export type CatalogKind = keyof typeof GROUPS;

/** The objects around the workloads, once the manifests are applied over the inventory. */
export class Catalog {
  private readonly applied = new Map<string, Map<string, Manifest>>();
  private readonly existing = new Map<string, Map<string, Manifest>>();
  private readonly byNamespace = new Map<string, Map<string, Manifest[]>>();
  private readonly namespaceLabels = new Map<string, Labels>();

  public constructor(inventoryObjects: readonly Manifest[], manifests: readonly Manifest[]) {
    register(this.existing, inventoryObjects);
    register(this.applied, inventoryObjects);
    register(this.applied, manifests);
  }

  public all(kind: CatalogKind): Manifest[] {
    return [...this.applied.get(kind)?.values() ?? []];
  }

  public inNamespace(kind: CatalogKind, namespace: string): readonly Manifest[] {
    return cached(this.byNamespace, kind, () => groupBy(this.all(kind), ({ object }) => namespaceOf(object))).get(namespace) ?? [];
  }

  public find(kind: CatalogKind, name: string, namespace = ''): Manifest | undefined {
    return this.applied.get(kind)?.get(`${namespace}/${name}`);
  }

  /** The object as the cluster has it, before the manifests. */
  public findExisting(kind: CatalogKind, name: string, namespace = ''): Manifest | undefined {
    return this.existing.get(kind)?.get(`${namespace}/${name}`);
  }

  public inventoryHas(kind: CatalogKind): boolean {
    return this.existing.has(kind);
  }

  public labelsOfNamespace(name: string): Labels {
    return cached(this.namespaceLabels, name, () => ({ ...this.metadataOfNamespace(name, 'labels'), [NAMESPACE_NAME_LABEL]: name }));
  }

  /** An apply keeps the labels and annotations that others have set. */
  public metadataOfNamespace(name: string, field: 'labels' | 'annotations'): Labels {
    return { ...this.findExisting('Namespace', name)?.object.metadata?.[field], ...this.find('Namespace', name)?.object.metadata?.[field] };
  }
}

function register(index: Map<string, Map<string, Manifest>>, manifests: readonly Manifest[]): void {
  for (const manifest of manifests) {
    const { object } = manifest;
    if (Object.hasOwn(GROUPS, object.kind) && GROUPS[object.kind as CatalogKind] === groupOf(object)) {
      const namespace = CLUSTER_WIDE_KINDS.has(object.kind) ? '' : namespaceOf(object);
      cached(index, object.kind, () => new Map<string, Manifest>()).set(`${namespace}/${nameOf(object)}`, manifest);
    }
  }
}
