import { Scenario, Variant } from './scenario';
import { groupBy } from '../../kubernetes/collections';
import { Pod, isRunning } from '../../scheduler/pod';
import { Workload } from '../../workloads/workload';
import { Eviction } from '../report';
import { movablePodsOn, podsEvictedBy, secondsTolerated } from '../simulation/evictions';
import { Simulation } from '../simulation/simulation';

export type SideEffect = 'bare-pod-lost' | 'empty-dir-lost' | 'stateful-set-waits' | 'never-evicted' | 'neighbour-stranded';

/** What a what-if does besides deciding its verdict, as the worst of all its runs. */
export class Impact {
  public readonly outages = new Set<string>();
  public readonly evictions = new Map<string, Eviction>();
  /** By rule and workload, with the first event that showed it. */
  public readonly sideEffects = new Map<string, { readonly rule: SideEffect; readonly workload: Workload; readonly when: string }>();

  public constructor(private readonly scenario: Scenario) {}

  /** Call it just before the event. */
  public noteEvent(simulation: Simulation, variant: Variant): void {
    const { kind, eviction } = this.scenario;
    const struck = variant.nodes.flatMap((node) => {
      if (kind === 'taint') {
        return eviction ? podsEvictedBy(simulation, node, eviction.taint) : [];
      }
      return movablePodsOn(simulation, node);
    });
    for (const [workload, pods] of groupBy(struck.filter(isRunning), (pod) => pod.workload)) {
      if (eviction) {
        const seconds = eviction.afterSeconds + secondsTolerated(pods[0], eviction.taint);
        const most = Math.max(pods.length, this.evictions.get(workload.id)?.pods ?? 0);
        this.evictions.set(workload.id, {
          workload: workload.id,
          pods: most,
          afterSeconds: Number.isFinite(seconds) ? seconds : undefined,
        });
      }
      if (workload.own && pods.length >= workload.replicas && workload.source.controller !== 'DaemonSet') {
        this.outages.add(workload.id);
      }
      this.sideEffectsOn(pods[0]).forEach((rule) => this.add(rule, workload, variant));
    }
  }

  public add(rule: SideEffect, workload: Workload, { when }: Variant): void {
    const key = `${rule} ${workload.id}`;
    this.sideEffects.set(key, this.sideEffects.get(key) ?? { rule, workload, when });
  }

  private sideEffectsOn(pod: Pod): SideEffect[] {
    const { kind, eviction } = this.scenario;
    const {
      own,
      source: { controller, template },
    } = pod.workload;
    const holds: Partial<Record<SideEffect, boolean | undefined>> = {
      'bare-pod-lost': controller === 'Pod' && (own || kind === 'drain'),
      'empty-dir-lost':
        own && kind === 'drain' && template.spec?.volumes?.some(({ emptyDir }) => emptyDir && emptyDir.medium !== 'Memory'),
      'stateful-set-waits': own && kind === 'lose' && controller === 'StatefulSet',
      'never-evicted': own && kind === 'lose' && !Number.isFinite(secondsTolerated(pod, eviction!.taint)),
    };
    return (Object.keys(holds) as SideEffect[]).filter((rule) => holds[rule]);
  }
}
