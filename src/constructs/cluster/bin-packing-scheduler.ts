import { Construct, IConstruct } from 'constructs';
import { addSchedulerObjects } from './scheduler-objects';
import { Field } from '../../inventory/field';
import { readName, readResources, readVersion } from '../../inventory/node-fields';
import { parseVersion } from '../../kubernetes/version';
import { describePlacer } from '../core/placer';
import { PodRule } from '../core/pod-rule';
import { Placement } from '../placement';

/** Properties of `BinPackingScheduler`. */
export interface BinPackingSchedulerProps {
  /** The cluster's release, such as `1.34.3`, which the image must match. Without a patch number, the image is the `.0` release. */
  readonly kubernetesVersion: string;
  /**
   * The workloads that it schedules: cdk8s-plus workloads, API objects, an `Include` or a `Helm`, or a scope such as a `Chart`.
   *
   * @default - none yet; see `addWorkloads`
   */
  readonly workloads?: IConstruct[];
  /**
   * The name of the scheduler, of its lease and of its objects.
   *
   * @default 'bin-packing-scheduler'
   */
  readonly name?: string;
  /**
   * The namespace that it runs in, which must exist.
   *
   * @default 'kube-system'
   * @jsii suppress reserved-word
   */
  readonly namespace?: string;
  /**
   * The image, such as a mirror's copy.
   *
   * @default - Kubernetes' own kube-scheduler image of that release
   */
  readonly image?: string;
  /**
   * How many copies run. One leads, and the others stand by.
   *
   * @default 2
   */
  readonly replicas?: number;
  /**
   * The resources whose use it packs by, each with a weight from 1 to 100.
   *
   * @default { cpu: 1, memory: 1 }
   */
  readonly resourceWeights?: { [resource: string]: number };
}

/** Runs a second kube-scheduler that fills the fullest node first, so that an autoscaler can remove the others, and opts workloads in. */
export class BinPackingScheduler extends Placement {
  /** What pods give as their `schedulerName`. */
  public readonly schedulerName: string;
  /** The scheduler's own Deployment. Name it in a rule, such as `InfraPlacement`, to place it; rules on a whole scope leave it alone. */
  public readonly deployment: IConstruct;

  public constructor(scope: Construct, id: string, props: BinPackingSchedulerProps) {
    super(scope, id);
    const source = Field.inCode(describePlacer(this), props)
      .only(['kubernetesVersion', 'workloads', 'name', 'namespace', 'image', 'replicas', 'resourceWeights']);
    const { minor, patch } = parseVersion(readVersion(source.at('kubernetesVersion')))!;
    this.schedulerName = this._arguments.labelValue('name', source.at('name').ifSet(readName) ?? 'bin-packing-scheduler');
    if (['default-scheduler', 'kube-scheduler'].includes(this.schedulerName)) {
      source.at('name').fail('belongs to the cluster\'s own scheduler, and the two would compete; choose another');
    }
    const weights = readResources(source.at('resourceWeights'), (weight) => weight.count(100) || weight.expected('from 1 to 100'));
    this.deployment = addSchedulerObjects(this, {
      name: this.schedulerName,
      namespace: source.at('namespace').ifSet(readName) ?? 'kube-system',
      image: source.at('image').ifSet((image) => image.string()) ?? `registry.k8s.io/kube-scheduler:v1.${minor}.${Number.isFinite(patch) ? patch : 0}`,
      replicas: this._arguments.wholeNumber('replicas', props.replicas ?? 2, 1),
      weights: Object.keys(weights).length > 0 ? weights : { cpu: 1, memory: 1 },
    });
    // It cannot schedule itself, and an app's rules are not meant for it.
    Placement.exempt(this.deployment);
    Placement.exempt(this.deployment, [this]);
    if (source.at('workloads').items().length > 0) {
      this.addWorkloads(props.workloads!);
    }
  }

  /** @internal */
  public _ruleFor(): PodRule {
    return { schedulerName: this.schedulerName };
  }
}
