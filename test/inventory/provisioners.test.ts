import { HEADER, INSTANCE_TYPE, SIZE, ZONE, names, node, read, taintsOf, zones } from './builders';

function ec2Type(name: string, cores: number, memoryMiB: number, [interfaces, addresses]: number[], more = {}) {
  return {
    InstanceType: name,
    VCpuInfo: { DefaultVCpus: cores },
    MemoryInfo: { SizeInMiB: memoryMiB },
    NetworkInfo: { MaximumNetworkInterfaces: interfaces, Ipv4AddressesPerInterface: addresses },
    ...more,
  };
}

const EC2 = {
  InstanceTypes: [
    ec2Type('m5.large', 2, 8192, [3, 10]),
    ec2Type('c5.4xlarge', 16, 32768, [8, 30]),
    ec2Type('t2.small', 1, 2048, [3, 4]),
    ec2Type('c7g.large', 2, 4096, [3, 10], { ProcessorInfo: { SupportedArchitectures: ['arm64'] } }),
    ec2Type('g5.xlarge', 4, 16384, [4, 15], { GpuInfo: { Gpus: [{ Name: 'A10G', Manufacturer: 'NVIDIA', Count: 1 }] } }),
  ],
};

describe('eksctl', () => {
  const config = (groups: object) => ({ apiVersion: 'eksctl.io/v1alpha5', kind: 'ClusterConfig', metadata: { name: 'prod', region: 'eu-west-1', version: '1.31' }, ...groups });
  const managed = (group: object) => config({ managedNodeGroups: [{ name: 'web', ...group }] });

  test('a bare group is two m5.large nodes, sized by the EKS formula', () => {
    const inventory = read(managed({}), EC2);
    expect([names(inventory), zones(inventory), inventory.kubernetesVersion]).toEqual([['web-1', 'web-2'], ['eu-west-1a', 'eu-west-1b'], '1.31']);
    // 8192 less 7.5% is 7577; less 11 x 29 + 255, and 100.
    expect(inventory.nodes[0].allocatable).toMatchObject({ cpu: '1930m', memory: '6903Mi', pods: '29' });
    expect(inventory.nodes[0].labels).toMatchObject({ 'eks.amazonaws.com/nodegroup': 'web', 'eks.amazonaws.com/capacityType': 'ON_DEMAND' });
    expect(inventory.assumptions.join()).toMatch(/is an estimate.*assumed to span the zones/);
  });

  test('only a managed group has its pods capped, and maxPodsPerNode overrides both', () => {
    const group = { desiredCapacity: 1, instanceType: 'c5.4xlarge' };
    const groups = { nodeGroups: [{ name: 'a', ...group }], managedNodeGroups: [{ name: 'b', ...group }, { name: 'c', ...group, maxPodsPerNode: 40 }] };
    expect(read(config(groups), EC2).nodes.map(({ allocatable }) => [allocatable.cpu, allocatable.pods])).toEqual([['15890m', '234'], ['15890m', '110'], ['15890m', 40]]);
  });

  test('a group with room to grow is autoscaled, from zero too, and has its GPUs', () => {
    const { nodes, autoscaledPools } = read(managed({ minSize: 0, maxSize: 4, instanceType: 'g5.xlarge', availabilityZones: ['z'] }), EC2);
    expect(nodes).toEqual([]);
    expect(autoscaledPools).toMatchObject([{ min: 0, max: 4, templates: [{ allocatable: { 'nvidia.com/gpu': 1 }, labels: { [ZONE]: 'z' } }] }]);
  });

  test('taints may be a map of value:Effect', () => {
    const { nodes } = read(config({ nodeGroups: [{ name: 'a', taints: { db: 'true:NoSchedule', bare: 'NoExecute' } }] }), EC2);
    expect(taintsOf(nodes[0])).toEqual(['db=true:NoSchedule', 'bare:NoExecute']);
  });

  test('a group of mixed types has the least of each resource, and no type label', () => {
    const [{ allocatable, labels }] = read(managed({ instanceTypes: ['g5.xlarge', 'm5.large'] }), EC2).nodes;
    expect(allocatable).toMatchObject({ 'cpu': '1930m', 'nvidia.com/gpu': 0 });
    expect(labels[INSTANCE_TYPE]).toBeUndefined();
  });

  test('the user\'s size beats a node\'s, and a node\'s beats the estimate', () => {
    const seen = node('seen', { [INSTANCE_TYPE]: 'm5.large' });
    const stated = { ...HEADER, instanceTypes: [{ name: 'm5.large', allocatable: { cpu: '1', memory: '1Gi' } }] };
    expect(read(managed({}), EC2, seen).nodes[1].allocatable.cpu).toBe(SIZE.cpu);
    expect(read(managed({}), EC2, seen, stated).nodes[1].allocatable.cpu).toBe('1');
  });

  test('a group that a dump holds is not counted twice, and needs no size', () => {
    const inventory = read(managed({ desiredCapacity: 3 }), node('live', { 'eks.amazonaws.com/nodegroup': 'web' }));
    expect(names(inventory)).toEqual(['live']);
    expect(inventory.assumptions[0]).toMatch(/declared with 3 nodes.*checked with 1/);
  });

  test('all unknown types are named at once, with the ways to add them', () => {
    const groups = { managedNodeGroups: [{ name: 'a', instanceType: 'r7i.large' }, { name: 'b', instanceType: 'r7i.xlarge' }] };
    expect(() => read(config(groups))).toThrow(/^1.yaml:\d+: .*describe-instance-types .*r7i.large r7i.xlarge.*addInstanceType.*instanceTypes:/s);
  });

  test.each([
    [{ desiredCapacity: 5, maxSize: 3 }, /minSize \(5\) <= desiredCapacity \(5\) <= maxSize \(3\)/],
    [{ desiredCapcity: 5 }, /did you mean desiredCapacity/],
    [{ instanceSelector: { vCPUs: 2 } }, /--dry-run/],
  ])('%j is refused', (group, message) => {
    expect(() => read(managed(group), EC2)).toThrow(message);
  });
});

describe('MachineSets', () => {
  const name = 'prod-x7k2p-infra-a';
  const machineSet = (provider: object, replicas?: number) => ({
    apiVersion: 'machine.openshift.io/v1beta1',
    kind: 'MachineSet',
    metadata: { name },
    spec: {
      replicas,
      template: {
        metadata: { labels: { 'machine-only': 'yes' } },
        spec: { metadata: { labels: { 'node-role.kubernetes.io/infra': '' } }, taints: [{ key: 'infra', effect: 'NoSchedule' }], providerSpec: { value: provider } },
      },
    },
  });
  const onAws = { instanceType: 'm5.large', placement: { region: 'us-east-1', availabilityZone: 'us-east-1a' } };

  test('a node gets the node labels, the worker role and OpenShift\'s reservation, and none of the machine\'s labels', () => {
    const { nodes } = read(machineSet(onAws), EC2);
    expect(nodes).toMatchObject([{
      labels: { 'node-role.kubernetes.io/infra': '', 'node-role.kubernetes.io/worker': '', [ZONE]: 'us-east-1a' },
      taints: [{ key: 'infra' }],
      allocatable: { cpu: '1500m', memory: '6453Mi', pods: '250' },
    }]);
    expect(nodes[0].labels['machine-only']).toBeUndefined();
  });

  test('vSphere states the size itself, and Azure numbers its zones', () => {
    expect(read(machineSet({ numCPUs: 4, memoryMiB: 16384 }, 2)).nodes.map(({ allocatable }) => allocatable.cpu)).toEqual(['3500m', '3500m']);
    const sizes = { ...HEADER, instanceTypes: [{ name: 'Standard_D4s_v3', allocatable: SIZE }] };
    expect(zones(read(machineSet({ vmSize: 'Standard_D4s_v3', location: 'eastus', zone: '2' }), sizes))).toEqual(['eastus-2']);
  });

  test('a MachineAutoscaler in another file gives the bounds', () => {
    const spec = { minReplicas: 2, maxReplicas: 6, scaleTargetRef: { name } };
    const inventory = read({ apiVersion: 'autoscaling.openshift.io/v1beta1', kind: 'MachineAutoscaler', metadata: { name }, spec }, machineSet(onAws), EC2);
    expect([inventory.nodes.length, inventory.autoscaledPools]).toMatchObject([2, [{ min: 2, max: 6 }]]);
  });

  test('its nodes in a dump are not counted twice, in a condensed one either', () => {
    const live = node('live', {}, { annotations: { 'machine.openshift.io/machine': `openshift-machine-api/${name}-bcdfg` } });
    expect(names(read(machineSet(onAws), live))).toEqual(['live']);
    expect(names(read(machineSet(onAws), { ...HEADER, observed: true, pools: [{ name: 'infra-a', count: 1, allocatable: SIZE }] }))).toEqual(['infra-a-1']);
  });
});

describe('Karpenter', () => {
  const nodePool = (requirements: [string, string, ...string[]][], more = {}) => ({
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: 'apps' },
    spec: {
      template: {
        metadata: { labels: { intent: 'apps' } },
        spec: {
          nodeClassRef: { name: 'default' },
          taints: [{ key: 'apps', effect: 'NoSchedule' }],
          startupTaints: [{ key: 'starting', effect: 'NoExecute' }],
          requirements: requirements.map(([key, operator, ...values]) => ({ key, operator, values })),
        },
      },
      ...more,
    },
  });
  const onDemand: [string, string, string] = ['karpenter.sh/capacity-type', 'In', 'on-demand'];
  const labelsOf = (key: string, ...files: object[]) => read(...files, EC2).autoscaledPools[0].templates.map(({ labels }) => labels[key]);

  test('a pool starts empty, and may launch the known types that meet its requirements, smallest first', () => {
    const pool = nodePool([
      onDemand,
      ['kubernetes.io/arch', 'In', 'amd64'],
      ['karpenter.k8s.aws/instance-category', 'NotIn', 'g'],
      ['karpenter.k8s.aws/instance-generation', 'Gte', '5'],
    ], { limits: { cpu: '1k' } });
    const { nodes, autoscaledPools: [{ min, limits, templates }] } = read(pool, EC2);
    expect([nodes, min, limits, labelsOf(INSTANCE_TYPE, pool)]).toEqual([[], 0, { cpu: '1k' }, ['m5.large', 'c5.4xlarge']]);
    expect(templates[0].labels).toMatchObject({ 'intent': 'apps', 'karpenter.sh/nodepool': 'apps' });
    expect(taintsOf(templates[0])).toEqual(['apps:NoSchedule']);
  });

  test('a node may get any listed zone or value, and either capacity type where none is listed', () => {
    const oneType: [string, string, string] = [INSTANCE_TYPE, 'In', 'm5.large'];
    expect(labelsOf(ZONE, nodePool([oneType, onDemand, [ZONE, 'In', 'a', 'b']]))).toEqual(['a', 'b']);
    expect(labelsOf('spread', nodePool([oneType, onDemand, ['spread', 'In', '1', '2']]))).toEqual(['1', '2']);
    expect(labelsOf(onDemand[0], nodePool([oneType]))).toEqual(['on-demand', 'spot']);
    expect(labelsOf(ZONE, nodePool([oneType, onDemand]), node('n', { [ZONE]: 'seen' }))).toEqual(['seen']);
  });

  test('the node class sets the pod limit and the disk', () => {
    const spec = { kubelet: { maxPods: 12 }, blockDeviceMappings: [{ ebs: { volumeSize: '100Gi' } }] };
    const inventory = read([nodePool([]), { apiVersion: 'karpenter.k8s.aws/v1', kind: 'EC2NodeClass', metadata: { name: 'default' }, spec }], EC2);
    expect(inventory.autoscaledPools[0].templates[0].allocatable).toMatchObject({ 'pods': 12, 'ephemeral-storage': `${89 * 1024}Mi` });
  });

  test('a stated size tells the cores of its type, and a label left open is an assumption', () => {
    const sizes = { ...HEADER, instanceTypes: [{ name: 'r6i.xlarge', allocatable: { ...SIZE, cpu: '3920m' } }] };
    const { autoscaledPools, assumptions } = read(nodePool([onDemand, ['karpenter.k8s.aws/instance-cpu', 'In', '4'], ['team', 'Exists']]), sizes);
    expect(autoscaledPools[0].templates).toHaveLength(1);
    expect(assumptions).toContainEqual(expect.stringContaining('any value of team'));
  });

  test('an Azure size is known by its name\'s family', () => {
    const sizes = { ...HEADER, instanceTypes: ['Standard_D4s_v5', 'Standard_E4s_v5'].map((name) => ({ name, allocatable: SIZE })) };
    expect(labelsOf(INSTANCE_TYPE, nodePool([onDemand, ['karpenter.azure.com/sku-family', 'In', 'D']]), sizes)).toEqual(['Standard_D4s_v5']);
  });

  test.each([{ kind: 'Nodepool' }, { apiVersion: 'karpenter.io/v1' }])('a pool with the slip %j is not skipped', (slip) => {
    expect(() => read({ ...nodePool([]), ...slip }, node('n'))).toThrow(/did you mean karpenter.sh\/NodePool/);
  });

  test('a pool with no known candidate is an error that shows its requirements and what to add', () => {
    expect(() => read(nodePool([['karpenter.k8s.aws/instance-category', 'In', 'r']]), EC2))
      .toThrow(/^1.yaml:1: NodePool apps needs .*instance-category=r\. None of the 5 types.*describe-instance-types/s);
  });
});
