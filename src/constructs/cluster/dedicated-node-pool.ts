import { Construct, IConstruct } from 'constructs';
import { NodeSetup } from './node-setup';
import { DedicatedPoolDeclaration } from '../../inventory/cluster-nodes';
import { Field } from '../../inventory/field';
import { readMarkedPool } from '../../inventory/formats/declared-nodes';
import { readLabelValue, readLabels, readName, readTaints } from '../../inventory/node-fields';
import { NodeTaint, PoolProps } from '../../inventory/props';
import { requirementsOf } from '../../kubernetes/selectors';
import { blockingTaints, tolerationOf } from '../../kubernetes/taints';
import { describePlacer } from '../core/placer';
import { PodRule, nodeRule } from '../core/pod-rule';
import { Placement } from '../placement';

const DEDICATED_NODE_POOL = Symbol.for('cdk8s-placement.DedicatedNodePool');
const DEFAULT_KEY = 'dedicated';

/** Properties of `DedicatedNodePool`. */
export interface DedicatedNodePoolProps {
  /** The pool's name, such as `gpu`. */
  readonly name: string;
  /**
   * The pool's members: cdk8s-plus workloads, API objects, an `Include` or a `Helm`, or a scope such as a `Chart`.
   *
   * @default - none yet; see `addWorkloads`
   */
  readonly workloads?: IConstruct[];
  /**
   * The labels that mark the pool's nodes, and that members select.
   *
   * @default - `dedicated=NAME`
   */
  readonly labels?: { [key: string]: string };
  /**
   * The taints that keep other pods out, and that members tolerate.
   *
   * @default - `dedicated=NAME:NoSchedule`
   */
  readonly taints?: NodeTaint[];
  /**
   * The pool's nodes, which join a declared inventory. Those that an inventory already holds are not counted twice.
   *
   * @default - the inventory must hold them
   */
  readonly nodes?: PoolProps;
  /**
   * The nodes are yet to be made, so a dump need not hold them, and `nodes` are added to it.
   *
   * @default false
   */
  readonly planned?: boolean;
  /**
   * An autoscaler that the inventory declares makes the nodes, so there may be none at rest.
   *
   * @default - true if `nodes` has `autoscale`
   */
  readonly autoscaled?: boolean;
  /**
   * Members only prefer the pool, and run elsewhere when it is full. Others still stay out.
   *
   * @default false
   */
  readonly soft?: boolean;
  /**
   * How much that preference counts against others, from 1 to 100. It needs `soft: true`.
   *
   * @default 100
   */
  readonly weight?: number;
}

/** Nodes that only some workloads may use. One declaration gives the members their selector and tolerations, and the nodes their labels and taints. */
export class DedicatedNodePool extends Placement {
  /** @internal */
  public static _isPool(construct: IConstruct): construct is DedicatedNodePool {
    return DEDICATED_NODE_POOL in construct;
  }

  /** The pool's name. */
  public readonly name: string;
  /** The labels that mark its nodes. */
  public readonly labels: { [key: string]: string };
  /** The taints that keep other pods off them. */
  public readonly taints: NodeTaint[];
  /** The node side, for provisioners and for `kubectl`. */
  public readonly nodeSetup: NodeSetup;
  /** @internal */
  public readonly _declaration: DedicatedPoolDeclaration;
  private readonly weight?: number;
  private readonly workloads: IConstruct[] = [];

  public constructor(scope: Construct, id: string, props: DedicatedNodePoolProps) {
    super(scope, id);
    Object.defineProperty(this, DEDICATED_NODE_POOL, { value: true });
    const source = Field.inCode(describePlacer(this), props)
      .only(['name', 'workloads', 'labels', 'taints', 'nodes', 'planned', 'autoscaled', 'soft', 'weight']);
    const name = readName(source.at('name'));
    const labels = source.at('labels').ifSet(readLabels) ?? { [DEFAULT_KEY]: readLabelValue(source.at('name')) };
    const taints = source.at('taints').ifSet((field) => readTaints(field, 'NoSchedule')) ?? [{ key: DEFAULT_KEY, value: name, effect: 'NoSchedule' }];
    if (Object.keys(labels).length === 0) {
      source.at('labels').fail('is empty, so members could not select the pool; give a label, or leave it out');
    }
    if (blockingTaints(taints).length === 0) {
      source.at('taints').fail('keeps nobody out; give a NoSchedule or NoExecute taint, or use RequireNodes for nodes that are shared');
    }
    this.name = name;
    this.labels = { ...labels };
    this.taints = [...taints];
    this.weight = this._arguments.weight(props);
    const nodes = source.at('nodes').ifSet((field) => readMarkedPool(name, field, labels, taints));
    this.nodeSetup = new NodeSetup({ name, labels, taints, nodes: props.nodes });
    const mayBeEmpty = source.at('planned').flag() || source.at('autoscaled').flag() || nodes?.autoscale !== undefined;
    this._declaration = { name, labels, taints, mayBeEmpty, nodes, location: this._location };
    if (source.at('workloads').items().length > 0) {
      this.addWorkloads(props.workloads!);
    }
  }

  /** Makes more workloads members of the pool. */
  public addWorkloads(workloads: IConstruct[]): void {
    super.addWorkloads(workloads);
    workloads.forEach((workload) => this.workloads.push(workload));
  }

  /**
   * Whether the pool is declared in one of these scopes, or has a member there.
   *
   * @internal
   */
  public _concerns(scopes: readonly IConstruct[]): boolean {
    const overlap = (a: IConstruct, b: IConstruct): boolean => a.node.scopes.includes(b) || b.node.scopes.includes(a);
    return [this, ...this.workloads].some((construct) => scopes.some((scope) => overlap(construct, scope)));
  }

  /** @internal */
  public _ruleFor(): PodRule {
    const { labels, taints } = this._declaration;
    return { ...nodeRule(requirementsOf({ matchLabels: labels }), this.weight), tolerations: taints.map(tolerationOf) };
  }
}
