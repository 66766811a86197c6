import { PodFactory, Templated, daemonTest } from './pod-factory';
import { TypeRegistry, usesClaims } from './type-registry';
import { Manifest } from '../../input';
import { cached, groupBy } from '../../kubernetes/collections';
import { nameOf } from '../../kubernetes/objects';
import { Labels } from '../../kubernetes/types';
import { ClusterNode } from '../../scheduler/cluster-node';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodShape, PodType } from '../../scheduler/pod-type';
import { Context } from '../../workloads/context';
import { PodSource } from '../../workloads/kinds/pod-source';
import { LivePod, isUpToDate, ownerCandidates, sourceOfLivePod } from '../../workloads/live-pods';
import { Workload, replicaRanges, replicasWithin } from '../../workloads/workload';

export interface Declared {
  readonly manifest: Manifest;
  readonly source: PodSource;
}

export interface Resident {
  readonly pod: Pod;
  readonly node: number;
  readonly terminating: boolean;
}

export function canRollOut({ controller, strategy }: PodSource): boolean {
  return ['Deployment', 'StatefulSet', 'DaemonSet'].includes(controller) && strategy?.type !== 'OnDelete';
}

function isTerminating({ manifest }: LivePod): boolean {
  return manifest.object.metadata?.deletionTimestamp !== undefined;
}

/** Sorts the manifests' workloads and the inventory's pods into workloads, and works out which pods stay where they are. */
export class Population {
  /** In the order of the manifests. */
  public readonly own: Templated[];
  /** Workloads of the inventory that come with their template, such as its DaemonSets. */
  public readonly neighbours: Templated[];
  public readonly residents: Resident[] = [];
  private readonly liveTypes = new Map<LivePod, PodType>();
  private readonly ranges: ReturnType<typeof replicaRanges>;

  public constructor(
    sources: { readonly own: readonly Declared[]; readonly neighbours: readonly Declared[] },
    livePods: readonly LivePod[],
    private readonly nodes: ReadonlyMap<string, { readonly index: number; readonly node: ClusterNode }>,
    private readonly registry: TypeRegistry,
    private readonly factory: PodFactory,
    context: Context,
  ) {
    const ownerIdOf = ({ source }: Declared): string => `${source.owner.kind}/${source.namespace}/${source.owner.name}`;
    const ownIds = new Set(livePods.length + sources.neighbours.length === 0 ? [] : sources.own.map(ownerIdOf));
    const byOwner = groupBy(livePods, (pod) => ownerCandidates(pod).find((id) => ownIds.has(id)) ?? pod.ownerId);
    const take = (declared: Declared): LivePod[] => {
      const id = byOwner.size === 0 ? '' : ownerIdOf(declared);
      const pods = byOwner.get(id) ?? [];
      byOwner.delete(id);
      return pods;
    };
    this.ranges = replicaRanges(context);
    this.own = sources.own.map((declared) =>
      this.addOwn(
        declared,
        take(declared).filter((pod) => !isTerminating(pod)),
      ),
    );
    this.neighbours = sources.neighbours
      .filter((declared) => !ownIds.has(ownerIdOf(declared)))
      .map((declared) => {
        const workload = this.templated(declared, registry.shapeOfTemplate(declared.source), false, declared.source.replicas);
        take(declared).forEach((pod) => this.addResident(workload, pod, this.typeOfLivePod(pod, workload.source)));
        return workload;
      });
    byOwner.forEach((pods) => this.addStranger(pods));
  }

  private templated({ manifest, source }: Declared, shape: PodShape, own: boolean, replicas: number, revision = source.id): Templated {
    const hasClaims = usesClaims(source.template.spec) || (source.claimTemplates?.length ?? 0) > 0;
    const written = source.template.metadata?.labels ?? {};
    const labelsAt = (value: string): Labels => (source.revisionLabel ? { ...written, [source.revisionLabel]: value } : written);
    const type = this.registry.typeOf(shape, source, labelsAt(revision), hasClaims);
    const nextType =
      own && canRollOut(source) ? this.registry.typeOf(shape, source, labelsAt(`next ${source.id}`), hasClaims) : undefined;
    const peakReplicas = replicas > 0 ? this.ranges.get(source.id)?.max : undefined;
    return { id: source.id, manifest, source, own, replicas, peakReplicas, type, nextType };
  }

  private addOwn(declared: Declared, pods: readonly LivePod[]): Templated {
    const { source } = declared;
    const shape = this.registry.shapeOfTemplate(source);
    const replicas = replicasWithin(source.replicas, pods.length, this.ranges.get(source.id));
    if (pods.length === 0) {
      return this.templated(declared, shape, true, replicas);
    }
    const current = this.upToDate(pods, source, shape);
    const revision = [...current][0]?.labels[source.revisionLabel ?? ''];
    const workload = this.templated(declared, shape, true, replicas, revision);
    for (const pod of this.staying(workload, pods, current)) {
      const summarised = pod.isSummary && current.has(pod);
      this.addResident(
        workload,
        pod,
        summarised ? workload.type : this.typeOfLivePod(pod, source),
        canRollOut(source) && !current.has(pod),
      );
    }
    return workload;
  }

  private upToDate(pods: readonly LivePod[], source: PodSource, wanted: PodShape): Set<LivePod> {
    const answers = new Map<PodType, boolean>();
    return new Set(
      pods.filter((pod) => {
        const running = this.typeOfLivePod(pod, source);
        return (
          (wanted.spec.nodeName ?? pod.nodeName) === pod.nodeName &&
          cached(answers, running, () =>
            pod.isSummary
              ? ['cpu', 'memory'].every((resource) => running.requests.get(resource) === wanted.requests.get(resource))
              : isUpToDate(pod, running.spec, source, wanted.spec),
          )
        );
      }),
    );
  }

  /** The running pods that the controller does not simply delete. */
  private staying(workload: Templated, pods: readonly LivePod[], current: ReadonlySet<LivePod>): readonly LivePod[] {
    const { controller, firstOrdinal = 0 } = workload.source;
    switch (controller) {
      case 'Job':
      case 'Pod':
        return [...current];
      case 'StatefulSet':
        return pods.filter((pod) => ordinalOf(pod) >= firstOrdinal && ordinalOf(pod) < firstOrdinal + workload.replicas);
      case 'DaemonSet': {
        const isWanted = daemonTest(workload);
        return pods.filter((pod) => current.has(pod) || isWanted(this.nodes.get(pod.nodeName)!.node));
      }
      default:
        return [...current, ...pods.filter((pod) => !current.has(pod))].slice(0, workload.replicas);
    }
  }

  private addStranger(pods: readonly LivePod[]): void {
    const source = sourceOfLivePod(pods[0]);
    const replicas = pods.filter((pod) => !isTerminating(pod)).length;
    const workload = { id: source.id, manifest: pods[0].manifest, source, own: false, replicas, isStatic: pods[0].isStatic };
    pods.forEach((pod) => this.addResident(workload, pod, this.typeOfLivePod(pod, source)));
  }

  private typeOfLivePod(pod: LivePod, source: PodSource): PodType {
    return cached(this.liveTypes, pod, () =>
      this.registry.typeOf(this.registry.shapeOfLivePod(pod, source), source, pod.labels, usesClaims(pod.spec)),
    );
  }

  private addResident(workload: Workload, live: LivePod, type: PodType, outdated = false): void {
    const { controller } = workload.source;
    const node = this.nodes.get(live.nodeName)!.index;
    const slot = { ordinal: controller === 'StatefulSet' ? ordinalOf(live) : 0, pin: controller === 'DaemonSet' ? node : NO_NODE };
    this.residents.push({ pod: this.factory.live(workload, type, slot, live.spec, outdated), node, terminating: isTerminating(live) });
  }
}

function ordinalOf({ manifest }: LivePod): number {
  return Number(/-(\d+)$/.exec(nameOf(manifest.object))?.[1] ?? 0);
}
