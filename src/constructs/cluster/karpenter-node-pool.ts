import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { clusterWideObject } from './cluster-wide';
import { domainOf, kubeletMaySet } from './kubelet-labels';
import { NodeSetup } from './node-setup';
import { identityOf, propsOf, requireNodeSetup } from './provisioner-props';
import { PoolDeclaration } from '../../inventory/declarations';
import { Field } from '../../inventory/field';
import { amountOf, readName, readResources } from '../../inventory/node-fields';
import { CAPACITY_TYPE_LABEL } from '../../inventory/well-known';
import { ARCH_LABEL, HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, ZONE_LABEL } from '../../kubernetes/labels';
import { Requirement, ResourceList } from '../../kubernetes/types';
import { isAtLeast, parseVersion } from '../../kubernetes/version';
import { Arguments } from '../core/arguments';
import { callSiteOf } from '../core/call-site';
import { LabelExpression } from '../labels';

// Karpenter sets these itself, once the node has registered.
const SYNCED_DOMAIN = /(^|\.)(node-restriction\.kubernetes\.io|kops\.k8s\.io)$/;

/** The node class that a Karpenter pool launches from. */
export interface KarpenterNodeClassRef {
  /** Its name. */
  readonly name: string;
  /**
   * Its API group.
   *
   * @default 'karpenter.k8s.aws'
   */
  readonly group?: string;
  /**
   * Its kind.
   *
   * @default 'EC2NodeClass'
   */
  readonly kind?: string;
}

/** Properties of `KarpenterNodePool`. */
export interface KarpenterNodePoolProps {
  /** The labels and taints, and the zones and instance type if they are declared: a `DedicatedNodePool`'s `nodeSetup`, for one. */
  readonly nodeSetup: NodeSetup;
  /** The node class. */
  readonly nodeClassRef: KarpenterNodeClassRef;
  /**
   * What to launch. Each replaces the default for its key.
   *
   * @default - on-demand nodes in the declared zones, of the declared instance type or else amd64
   */
  readonly requirements?: LabelExpression[];
  /**
   * Caps on the pool's summed resources.
   *
   * @default - the cores of the most nodes that are declared, if their `allocatable` is; else none
   */
  readonly limits?: { [resource: string]: string };
  /**
   * The release of Karpenter. Labels such as `node-role.kubernetes.io/infra` need 1.9 or later.
   *
   * @default '1.0'
   */
  readonly karpenterVersion?: string;
}

/** A Karpenter `NodePool` whose nodes have a placement's labels and taints. */
export class KarpenterNodePool extends Construct {
  /** The `NodePool`, for patches such as a disruption policy. */
  public readonly apiObject: ApiObject;

  public constructor(scope: Construct, id: string, props: KarpenterNodePoolProps) {
    super(scope, id);
    const location = callSiteOf(new.target);
    const source = propsOf(this, location, props).only(['nodeSetup', 'nodeClassRef', 'requirements', 'limits', 'karpenterVersion']);
    const { name, _labels: labels, _taints: taints, _pool: pool } = requireNodeSetup(source);
    Object.keys(labels).forEach((key) => refuseLabel(key, source));
    const given = new Arguments(identityOf(this, location)).requirements('requirements', props.requirements);
    const defaults = defaultRequirements(pool, given).filter(({ key }) => !(key in labels) && !given.some((other) => other.key === key));
    const nodeClass = source.at('nodeClassRef').only(['name', 'group', 'kind']);
    const { group = 'karpenter.k8s.aws', kind = 'EC2NodeClass' } = nodeClass.mapping();
    this.apiObject = clusterWideObject(this, 'Resource', {
      apiVersion: 'karpenter.sh/v1',
      kind: 'NodePool',
      metadata: { name },
      spec: {
        template: {
          metadata: { labels },
          spec: { nodeClassRef: { group, kind, name: readName(nodeClass.at('name')) }, requirements: [...defaults, ...given], taints },
        },
        limits: source.at('limits').ifSet(readResources) ?? defaultLimits(pool),
      },
    });
  }
}

function refuseLabel(key: string, props: Field): void {
  const stated = props.at('karpenterVersion');
  const version = parseVersion(stated.ifSet((field) => field.string()) ?? '1.0') ?? stated.expected('a release such as "1.9"');
  if (key === HOSTNAME_LABEL || (/(^|\.)karpenter\.sh$/.test(domainOf(key)) && key !== CAPACITY_TYPE_LABEL)) {
    props.fail(`Karpenter keeps the label ${key} to itself; mark the pool with another`);
  }
  if (!kubeletMaySet(key) && !SYNCED_DOMAIN.test(domainOf(key)) && !isAtLeast(version, 9)) {
    props.fail(`Karpenter sets the label ${key} only from release 1.9. Give karpenterVersion if yours is that new, `
      + 'or mark the pool with a label under node-restriction.kubernetes.io/.');
  }
}

/** They hold Karpenter to the nodes that the inventory is told of. */
function defaultRequirements(pool: PoolDeclaration | undefined, given: readonly Requirement[]): Requirement[] {
  const types = pool?.instanceTypes ?? [];
  const namesTypes = types.length > 0 || given.some(({ key }) => key === INSTANCE_TYPE_LABEL);
  const allowed: [string, readonly string[]][] = [
    [CAPACITY_TYPE_LABEL, ['on-demand']],
    [ARCH_LABEL, namesTypes ? [] : ['amd64']],
    [INSTANCE_TYPE_LABEL, types],
    [ZONE_LABEL, [...new Set(pool?.zones)]],
  ];
  return allowed.filter(([, values]) => values.length > 0).map(([key, values]) => ({ key, operator: 'In', values }));
}

// Limits count whole machines, which have a little more than is allocatable.
function defaultLimits(pool: PoolDeclaration | undefined): ResourceList | undefined {
  const cores = Math.ceil(amountOf(pool?.allocatable ?? {}, 'cpu') / 1000);
  return pool && cores > 0 ? { cpu: `${cores * (pool.autoscale?.max ?? pool.count)}` } : undefined;
}
