import { cached } from '../../kubernetes/collections';
import { valueAt } from '../../kubernetes/objects';
import { hasLabels, requirementsOf } from '../../kubernetes/selectors';
import { Container, Labels, PodSpec, Requirement } from '../../kubernetes/types';
import { isInlineDisk } from '../../scheduler/plugins/volume-restrictions';
import { PodShape, PodType, podShapeOf, podTypeOf } from '../../scheduler/pod-type';
import { Admission, admit } from '../../workloads/admission';
import { priorityOf } from '../../workloads/admission/classes';
import { withDaemonTolerations, withDefaultTolerations, withPodDefaults } from '../../workloads/admission/defaults';
import { Quotas } from '../../workloads/admission/resource-quota';
import { Context } from '../../workloads/context';
import { PodSource } from '../../workloads/kinds/pod-source';
import { LivePod } from '../../workloads/live-pods';
import { DEFAULT_PROFILE, DEFAULT_SCHEDULER, Profile, findProfiles } from '../../workloads/profiles';

/** Folds templates and running pods into as few pod types as tell them apart. */
export class TypeRegistry {
  public readonly types: PodType[] = [];
  public readonly profiles: ReadonlyMap<string, Profile>;
  private readonly shapes = new Map<string, PodShape>();
  private readonly typesByShape = new Map<PodShape, Map<string, PodType>>();

  public constructor(
    private readonly context: Context,
    private readonly quotas: Quotas,
    private readonly imagesMatter: boolean,
  ) {
    this.profiles = findProfiles(context);
  }

  public shapeOfTemplate({ template, namespace, controller }: PodSource): PodShape {
    const written = template.spec ?? {};
    const spec = this.whatMatters(controller === 'DaemonSet' ? withDaemonTolerations(written) : written);
    return this.shapeOf('template', spec, namespace, () => admit(spec, namespace, this.quotas, this.context));
  }

  /** A running pod is past admission. Its node is no rule of its own, and nor is the affinity that a DaemonSet gave it. */
  public shapeOfLivePod(pod: LivePod, { namespace, controller }: PodSource): PodShape {
    const affinity = controller === 'DaemonSet' ? { ...pod.spec.affinity, nodeAffinity: undefined } : pod.spec.affinity;
    const spec = { ...this.whatMatters(pod.spec), nodeName: undefined, affinity };
    return this.shapeOf('live', spec, namespace, () => {
      const priority = spec.priority ?? priorityOf(spec, this.context.catalog)?.priority ?? 0;
      return { spec: { ...withDefaultTolerations(withPodDefaults(spec, this.context.version)), priority } };
    });
  }

  public typeOf(shape: PodShape, source: PodSource, labels: Labels, hasClaims: boolean): PodType {
    const { namespace } = source;
    const siblings = this.siblingsOf(source, labels);
    return cached(
      cached(this.typesByShape, shape, () => new Map<string, PodType>()),
      JSON.stringify([labels, siblings, hasClaims]),
      () => {
        const type = podTypeOf(shape, this.types.length, namespace, labels, siblings, this.context.version);
        this.types.push(type);
        return type;
      },
    );
  }

  private shapeOf(origin: string, spec: PodSpec, namespace: string, admitted: () => Admission): PodShape {
    return cached(this.shapes, JSON.stringify([origin, namespace, spec]), () => {
      const admission = admitted();
      const profile = this.profiles.get(spec.schedulerName ?? DEFAULT_SCHEDULER) ?? DEFAULT_PROFILE;
      return podShapeOf(admission, this.quotas.chargesOf(admission.spec, namespace), profile, this.context.version);
    });
  }

  /** The selector by which the scheduler spreads a pod that has no constraints: its controller's, or its Services'. */
  private siblingsOf({ controller, selector, revisionLabel, namespace }: PodSource, labels: Labels): Requirement[] {
    if (controller === 'Job' || controller === 'Pod') {
      return this.context.catalog
        .inNamespace('Service', namespace)
        .map(({ object }) => valueAt<Labels>(object, ['spec', 'selector']))
        .filter((wanted) => hasLabels(labels, wanted))
        .flatMap((matchLabels) => requirementsOf({ matchLabels }));
    }
    const revision = controller === 'Deployment' && revisionLabel ? { [revisionLabel]: labels[revisionLabel] } : {};
    return controller === 'DaemonSet'
      ? []
      : [...requirementsOf(selector ?? { matchLabels: labels }), ...requirementsOf({ matchLabels: revision })];
  }

  /** Leaves out all that differs between alike pods, such as commands and environment values. */
  private whatMatters(spec: PodSpec): PodSpec {
    const container = ({ name, image, resources, ports, restartPolicy }: Container): Container => ({
      name,
      image: this.imagesMatter ? image : undefined,
      resources,
      ports: ports?.filter(({ hostPort }) => hostPort || spec.hostNetwork),
      restartPolicy,
    });
    return {
      containers: spec.containers?.map(container),
      initContainers: spec.initContainers?.map(container),
      volumes: spec.volumes?.filter(isInlineDisk),
      resources: spec.resources,
      overhead: spec.overhead,
      nodeName: spec.nodeName || undefined,
      nodeSelector: spec.nodeSelector,
      affinity: spec.affinity,
      tolerations: spec.tolerations,
      topologySpreadConstraints: spec.topologySpreadConstraints,
      hostNetwork: spec.hostNetwork,
      priority: spec.priority,
      priorityClassName: spec.priorityClassName,
      preemptionPolicy: spec.preemptionPolicy,
      runtimeClassName: spec.runtimeClassName,
      schedulerName: spec.schedulerName || undefined,
      schedulingGates: spec.schedulingGates,
      activeDeadlineSeconds: spec.activeDeadlineSeconds,
      os: spec.os,
    };
  }
}

export function usesClaims(spec: PodSpec | undefined): boolean {
  return spec?.volumes?.some(({ persistentVolumeClaim, ephemeral }) => persistentVolumeClaim || ephemeral) ?? false;
}
