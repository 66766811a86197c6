import { Yaml } from 'cdk8s';
import { eksctlClusterConfig } from './eksctl-config';
import { kubectlScript } from './kubectl-script';
import { labelArguments, splitLabels } from './kubelet-labels';
import { PoolDeclaration } from '../../inventory/declarations';
import { Field } from '../../inventory/field';
import { readMarkedPool } from '../../inventory/formats/declared-nodes';
import { readLabelValue, readLabels, readName, readPoolName, readTaints, readVersion } from '../../inventory/node-fields';
import { NodeTaint, PoolProps } from '../../inventory/props';
import { EKSCTL_GROUP_LABEL } from '../../inventory/well-known';
import { formatTaint } from '../../kubernetes/taints';
import { Labels, Taint } from '../../kubernetes/types';
import { isAtLeast, parseVersion } from '../../kubernetes/version';

/** Properties of `NodeSetup`. */
export interface NodeSetupProps {
  /** The name of the group of nodes, such as `infra`. */
  readonly name: string;
  /** The labels that its nodes must have. */
  readonly labels: { [key: string]: string };
  /**
   * The taints that they must have.
   *
   * @default - none
   */
  readonly taints?: NodeTaint[];
  /**
   * How many nodes there are, where, and of which type, for the provisioners that need to know.
   *
   * @default - unknown
   */
  readonly nodes?: PoolProps;
}

/** A provisioner's configuration. Neither part is a Kubernetes object, so keep them out of `dist/`. */
export interface NodeSetupFiles {
  /** The configuration, as YAML. It holds no label that a kubelet may not give itself. */
  readonly config: string;
  /**
   * A shell script that sets the other labels, such as `node-role.kubernetes.io/*`. An administrator runs it for each new node.
   *
   * @default - the kubelet may set every label
   */
  readonly afterJoin?: string;
}

/** Options of `NodeSetup.eksctl`. */
export interface EksctlOptions {
  /** The EKS cluster's name. */
  readonly clusterName: string;
  /** Its region. */
  readonly region: string;
  /**
   * Whether EKS manages the node group.
   *
   * @default true
   */
  readonly managed?: boolean;
}

/** Options of `NodeSetup.kubeadm`. */
export interface KubeadmOptions {
  /**
   * The release of kubeadm, which decides between the formats `v1beta3` and, from 1.31, `v1beta4`.
   *
   * @default - 1.31 or later
   */
  readonly kubernetesVersion?: string;
  /**
   * The `discovery` section, which says how the node finds the cluster.
   *
   * @default - the kubeconfig file /etc/kubernetes/discovery.conf, so that no token is written here
   */
  readonly discovery?: { [field: string]: any };
}

/** Options of `NodeSetup.kubectl`. */
export interface KubectlOptions {
  /**
   * The nodes to mark.
   *
   * @default - the `nodeNames` of the pool's nodes, or else the script's arguments
   */
  readonly nodeNames?: string[];
  /**
   * How long to wait for each node to register.
   *
   * @default 300
   */
  readonly timeoutSeconds?: number;
}

/** The node side of a placement: labels and taints, in the form that each way of making nodes takes. */
export class NodeSetup {
  /** The name of the group of nodes. */
  public readonly name: string;
  /** @internal */
  public readonly _labels: Labels;
  /** @internal */
  public readonly _taints: readonly Taint[];
  /** @internal */
  public readonly _pool?: PoolDeclaration;

  public constructor(props: NodeSetupProps) {
    const source = Field.inCode('new NodeSetup()', props).only(['name', 'labels', 'taints', 'nodes']);
    const labels = readLabels(source.at('labels'));
    const taints = readTaints(source.at('taints'), 'NoSchedule');
    this.name = readName(source.at('name'));
    this._pool = source.at('nodes').ifSet((nodes) => readMarkedPool(this.name, nodes, labels, taints));
    this._labels = this._pool?.labels ?? labels;
    this._taints = this._pool?.taints ?? taints;
  }

  /** A `ClusterConfig` for `eksctl create nodegroup -f`. An autoscaled pool gets the tags that let it grow from zero. */
  public eksctl(options: EksctlOptions): NodeSetupFiles {
    const source = this.argumentsOf('eksctl', options).only(['clusterName', 'region', 'managed']);
    const instanceType = this._pool?.instanceTypes[0]
      ?? source.fail('eksctl needs the number and the type of the nodes: give the pool nodes, such as { count: 2, instanceType: "m5.large" }');
    const config = eksctlClusterConfig({
      clusterName: readPoolName(source.at('clusterName')),
      region: readLabelValue(source.at('region')),
      managed: options.managed ?? true,
      instanceType,
      labels: splitLabels(this._labels).kubelet,
      pool: this._pool!,
    });
    return this.filesOf(config, `${EKSCTL_GROUP_LABEL}=${this.name}`);
  }

  /** A `JoinConfiguration` for `kubeadm join --config`. */
  public kubeadm(options: KubeadmOptions = {}): NodeSetupFiles {
    const version = this.argumentsOf('kubeadm', options).only(['kubernetesVersion', 'discovery']).at('kubernetesVersion').ifSet(readVersion);
    const takesList = version === undefined || isAtLeast(parseVersion(version)!, 31);
    const value = labelArguments(splitLabels(this._labels).kubelet).join(',');
    const kubeletExtraArgs = takesList ? [{ name: 'node-labels', value }] : { 'node-labels': value };
    return this.filesOf({
      apiVersion: `kubeadm.k8s.io/${takesList ? 'v1beta4' : 'v1beta3'}`,
      kind: 'JoinConfiguration',
      discovery: options.discovery ?? { file: { kubeConfigPath: '/etc/kubernetes/discovery.conf' } },
      nodeRegistration: { ...(value ? { kubeletExtraArgs } : {}), taints: this._taints },
    });
  }

  /** The labels and taints for `/etc/rancher/k3s/config.yaml`, which k3s applies when the node first registers. */
  public k3s(): NodeSetupFiles {
    const lists = { 'node-label': labelArguments(splitLabels(this._labels).kubelet), 'node-taint': this._taints.map(formatTaint) };
    return this.filesOf(Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)));
  }

  /** A shell script that waits for each node to register, then taints and labels it. It is safe to run again. */
  public kubectl(options: KubectlOptions = {}): string {
    const source = this.argumentsOf('kubectl', options).only(['nodeNames', 'timeoutSeconds']);
    const nodeNames = source.at('nodeNames').items().map(readName);
    return kubectlScript({
      labels: this._labels,
      taints: this._taints,
      nodeNames: nodeNames.length > 0 ? nodeNames : this._pool?.nodeNames,
      timeoutSeconds: source.at('timeoutSeconds').ifSet((seconds) => seconds.count()),
    });
  }

  private argumentsOf(method: string, options: unknown): Field {
    return Field.inCode(`NodeSetup "${this.name}".${method}()`, options);
  }

  private filesOf(config: object, selector?: string): NodeSetupFiles {
    const { administrator: labels } = splitLabels(this._labels);
    if (Object.keys(labels).length === 0) {
      return { config: Yaml.stringify(config) };
    }
    const note = [
      '# A kubelet may not give itself these labels, and members cannot use a node without them.',
      '# An administrator must set them on each new node, an autoscaled one too:',
      `#   kubectl label nodes ${selector === undefined ? 'NODE' : `--selector ${selector}`} --overwrite ${labelArguments(labels).join(' ')}`,
    ];
    return { config: [...note, Yaml.stringify(config)].join('\n'), afterJoin: kubectlScript({ labels, taints: [], selector }) };
  }
}
