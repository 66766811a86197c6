import { DedicatedPoolDeclaration } from './cluster-nodes';
import { Declarations } from './declarations';
import { Field } from './field';
import { readInstanceType, readNode, readPool, readReservation } from './formats/declared-nodes';
import { Inventory } from './model';
import { readName, readPoolName, readVersion } from './node-fields';
import { InstanceTypeProps, NodeProps, PodLoadProps, PoolProps, ReservationProps, RunningPodProps } from './props';

/** Properties of a `NodeInventory`. */
export interface NodeInventoryProps {
  /**
   * The cluster's release, such as `1.34` or `1.31.2`.
   *
   * @default - the one that its files state, else its nodes' kubelet version, else the newest known
   */
  readonly kubernetesVersion?: string;
}

/** A target cluster: its nodes, and all else that exists before the manifests are applied. */
export class NodeInventory {
  /**
   * Reads files and folders into one inventory: `kubectl get` dumps, `kubectl describe nodes` text, static pod manifests,
   * eksctl configurations, MachineSets, Karpenter NodePools, EC2's instance types and the short form.
   */
  public static fromFiles(paths: string[], props: NodeInventoryProps = {}): NodeInventory {
    return new NodeInventory(props).addFiles(paths);
  }

  private readonly declarations = new Declarations();
  private readonly kubernetesVersion?: string;

  public constructor(props: NodeInventoryProps = {}) {
    this.kubernetesVersion = Field.inCode('new NodeInventory()', props).only(['kubernetesVersion']).at('kubernetesVersion').ifSet(readVersion);
  }

  /** Adds what these files and folders hold, in any format that `fromFiles` reads. */
  public addFiles(paths: string[]): NodeInventory {
    readers().readFiles(Field.inCode('NodeInventory', { paths }).at('paths').strings(), this.declarations);
    return this;
  }

  /** Adds a pool of alike nodes. Where a dump holds nodes of a pool with this name, they are part of it and may stand for its size. */
  public addPool(name: string, props: PoolProps): NodeInventory {
    this.declarations.pools.push(readPool(...argumentsOf('addPool', name, props, readPoolName)));
    return this;
  }

  /** Adds one node. */
  public addNode(name: string, props: NodeProps): NodeInventory {
    this.declarations.pools.push(readNode(...argumentsOf('addNode', name, props)));
    return this;
  }

  /** States the size of an instance type, for the pools that name it. */
  public addInstanceType(name: string, props: InstanceTypeProps): NodeInventory {
    this.declarations.instanceTypes.push(readInstanceType(...argumentsOf('addInstanceType', name, props, readPoolName)));
    return this;
  }

  /** Adds a DaemonSet that already runs, and that new nodes pay for too. It tolerates every taint, unless `spec` has tolerations. */
  public addDaemonSet(name: string, props: PodLoadProps = {}): NodeInventory {
    this.declarations.objects.push(readers().readDaemonSet(...argumentsOf('addDaemonSet', name, props)));
    return this;
  }

  /** Adds pods that already run. */
  public addRunningPod(name: string, props: RunningPodProps = {}): NodeInventory {
    this.declarations.pods.push(readers().readPod(...argumentsOf('addRunningPod', name, props)));
    return this;
  }

  /** Adds a pod that kubelets run from a file, and that no drain moves: by default, on each control-plane node. */
  public addStaticPod(name: string, props: RunningPodProps = {}): NodeInventory {
    this.declarations.pods.push(readers().readPod(...argumentsOf('addStaticPod', name, props), { isStatic: true }));
    return this;
  }

  /** Holds capacity back for other teams. */
  public reserve(props: ReservationProps): NodeInventory {
    this.declarations.reservations.push(readReservation(Field.inCode('NodeInventory.reserve()', props)));
    return this;
  }

  /** Adds an object that the cluster already has, such as a PriorityClass, RuntimeClass, StorageClass, Namespace or ResourceQuota. */
  public addObject(manifest: { [field: string]: any }): NodeInventory {
    const source = Field.inCode('NodeInventory.addObject()', manifest);
    const document = { value: JSON.parse(JSON.stringify(source.mapping())), locate: () => source.locate() };
    readers().tidy([document], 0);
    readers().readDocument(document, this.declarations);
    return this;
  }

  /**
   * The cluster, with these pools joined. It changes nothing here.
   *
   * @internal
   */
  public _resolve(dedicatedPools: readonly DedicatedPoolDeclaration[] = []): Inventory {
    const inventory = readers().resolveDeclarations(this.declarations, dedicatedPools);
    return { ...inventory, kubernetesVersion: this.kubernetesVersion ?? inventory.kubernetesVersion };
  }
}

function argumentsOf(method: string, name: string, props: unknown, readKey: (field: Field) => string = readName): [string, Field] {
  const call = `NodeInventory.${method}('${name}')`;
  return [readKey(Field.inCode(call, { name }).at('name')), Field.inCode(call, props)];
}

// An app that only places workloads need not wait for the parsers and the validation to load.
function readers(): typeof import('./readers') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./readers');
}
