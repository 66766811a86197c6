import { load } from 'js-yaml';
import { KarpenterNodePool, NodeSetup, NodeSetupProps, OpenShiftMachineSet } from '../../../src/constructs/cluster';
import { LabelOperator } from '../../../src/constructs/labels';
import { HEADER, SIZE, ZONE, read, taintsOf, zones } from '../../inventory/builders';
import { INFRA, newChart, synthesized } from '../builders';

const RESTRICTED = 'node-restriction.kubernetes.io/pool';
const TYPES = { ...HEADER, instanceTypes: [{ name: 'g5.xlarge', allocatable: SIZE }] };
const EKS = { clusterName: 'prod', region: 'eu-west-1' };
const taints = [{ key: 'dedicated', value: 'gpu' }, { key: 'dedicated', value: 'gpu', effect: 'PreferNoSchedule' }];
const nodes = { autoscale: { max: 5 }, zones: ['a', 'b'], instanceType: 'g5.xlarge', allocatable: { 'cpu': '3920m', 'nvidia.com/gpu': '1' } };
const setupOf = (props: Partial<NodeSetupProps> = {}) => new NodeSetup({ name: 'gpu', labels: { dedicated: 'gpu', fast: 'yes' }, taints, nodes, ...props });

test('an eksctl group reads back as the pool that was declared', () => {
  const [pool] = read(setupOf().eksctl(EKS).config, TYPES).autoscaledPools;
  expect(pool).toMatchObject({ name: 'gpu', min: 0, max: 5, templates: ['a', 'b'].map((zone) => ({ labels: { dedicated: 'gpu', fast: 'yes', [ZONE]: zone } })) });
  expect(taintsOf(pool.templates[0])).toEqual(['dedicated=gpu:NoSchedule', 'dedicated=gpu:PreferNoSchedule']);
});

test('an autoscaled eksctl group has the tags to grow from zero, and a fixed one has none', () => {
  const [group] = (load(setupOf().eksctl(EKS).config) as any).managedNodeGroups;
  expect(group.propagateASGTags).toBe(true);
  expect(group.tags).toEqual({
    'k8s.io/cluster-autoscaler/enabled': 'true',
    'k8s.io/cluster-autoscaler/prod': 'owned',
    'k8s.io/cluster-autoscaler/node-template/label/dedicated': 'gpu',
    'k8s.io/cluster-autoscaler/node-template/label/fast': 'yes',
    'k8s.io/cluster-autoscaler/node-template/taint/dedicated': 'gpu:NoSchedule',
    'k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu': '1',
  });
  const fixed = setupOf({ nodes: { count: 2, instanceType: 'g5.xlarge' } }).eksctl({ ...EKS, managed: false });
  expect((load(fixed.config) as any).nodeGroups).toEqual([expect.not.objectContaining({ tags: expect.anything() })]);
});

test('eksctl needs an instance type', () => {
  expect(() => setupOf({ nodes: undefined }).eksctl(EKS)).toThrow(/NodeSetup "gpu".eksctl\(\): .*instanceType/);
});

test('kubeadm takes its flags as a list from 1.31, and as a map before', () => {
  const argumentsOf = (kubernetesVersion: string) => (load(setupOf().kubeadm({ kubernetesVersion }).config) as any).nodeRegistration.kubeletExtraArgs;
  expect(['1.31', '1.30'].map(argumentsOf)).toEqual([[{ name: 'node-labels', value: 'dedicated=gpu,fast=yes' }], { 'node-labels': 'dedicated=gpu,fast=yes' }]);
});

test('k3s gets lists of labels and taints, and needs no second step for ordinary labels', () => {
  const { config, afterJoin } = setupOf().k3s();
  expect(load(config)).toEqual({ 'node-label': ['dedicated=gpu', 'fast=yes'], 'node-taint': ['dedicated=gpu:NoSchedule', 'dedicated=gpu:PreferNoSchedule'] });
  expect(afterJoin).toBeUndefined();
});

test.each([INFRA, RESTRICTED, 'kubernetes.io/role', 'kops.k8s.io/group'])('no kubelet is asked for the label %s: a later step sets it', (key) => {
  const setup = setupOf({ labels: { [key]: 'x', 'node.kubernetes.io/tier': 'a' } });
  for (const { config, afterJoin } of [setup.eksctl(EKS), setup.kubeadm(), setup.k3s()]) {
    expect(JSON.stringify(load(config))).not.toContain(key);
    expect(JSON.stringify(load(config))).toContain('node.kubernetes.io/tier');
    expect(afterJoin).toMatch(new RegExp(`kubectl label .*${key}`));
  }
});

test('the kubectl script waits, then taints, then labels, and takes no name that is not one', () => {
  expect(setupOf().kubectl({ nodeNames: ['n1', 'n2'] })).toMatch(/set -- n1 n2\n.*kubectl get.*kubectl taint.*--overwrite.*kubectl label.*--overwrite/s);
  expect(() => setupOf().kubectl({ nodeNames: ['n1; reboot'] })).toThrow(/nodeNames\[0\] must be a name/);
});

describe('KarpenterNodePool', () => {
  function nodePoolOf(props: object) {
    const { app, chart } = newChart('shop');
    new KarpenterNodePool(chart, 'pool', { nodeSetup: setupOf(), nodeClassRef: { name: 'default' }, ...props });
    return synthesized(app)[0];
  }

  test('belongs to no namespace, and reads back as the pool that was declared', () => {
    const nodePool = nodePoolOf({});
    const [{ templates, limits }] = read(nodePool, TYPES).autoscaledPools;
    expect(nodePool.metadata).toEqual({ name: 'gpu' });
    expect(limits).toEqual({ cpu: '20' });
    expect(templates).toMatchObject(['a', 'b'].map((zone) => ({ labels: { 'dedicated': 'gpu', 'karpenter.sh/capacity-type': 'on-demand', [ZONE]: zone } })));
    expect(taintsOf(templates[0])).toContain('dedicated=gpu:NoSchedule');
  });

  test('a requirement replaces the default for its key', () => {
    const spot = { key: 'karpenter.sh/capacity-type', operator: LabelOperator.IN, values: ['spot'] };
    expect(nodePoolOf({ requirements: [spot] }).spec.template.spec.requirements.filter(({ key }: any) => key === spot.key)).toEqual([spot]);
  });

  test('sets a role only from the release that keeps it from the kubelet', () => {
    const labelsOf = (key: string, karpenterVersion?: string) => nodePoolOf({ nodeSetup: setupOf({ labels: { [key]: '' } }), karpenterVersion }).spec.template.metadata.labels;
    expect([labelsOf(INFRA, '1.9'), labelsOf(RESTRICTED)]).toEqual([{ [INFRA]: '' }, { [RESTRICTED]: '' }]);
    expect(() => labelsOf(INFRA)).toThrow(/^KarpenterNodePool "chart\/pool".*only from release 1.9/);
    expect(() => labelsOf('karpenter.sh/nodepool', '1.9')).toThrow(/keeps the label/);
  });
});

describe('OpenShiftMachineSet', () => {
  function setsOf(nodeSetup: NodeSetup, given: (string | undefined)[]) {
    const { app, chart } = newChart();
    for (const zone of given) {
      const providerSpec = { instanceType: 'g5.xlarge', placement: { availabilityZone: zone } };
      new OpenShiftMachineSet(chart, `set-${zone}`, { nodeSetup, infrastructureId: 'prod-x7k2p', zone, providerSpec });
    }
    return synthesized(app);
  }

  test('gives each zone its share of the nodes, with their role and taints', () => {
    const sets = setsOf(setupOf({ name: 'infra', labels: { [INFRA]: '' }, nodes: { count: 3, zones: ['a', 'b'] } }), ['a', 'b']);
    const inventory = read(sets, TYPES);
    expect(zones(inventory)).toEqual(['a', 'a', 'b']);
    expect(inventory.nodes[0]).toMatchObject({ pool: 'prod-x7k2p-infra-a', labels: { [INFRA]: '' }, taints: [{ key: 'dedicated' }, {}] });
    expect(sets[0].spec.template.metadata.labels).toMatchObject({ ...sets[0].spec.selector.matchLabels, 'machine.openshift.io/cluster-api-machine-role': 'infra' });
  });

  test('leaves the replicas of an autoscaled pool to a MachineAutoscaler', () => {
    const [set, autoscaler] = setsOf(setupOf(), ['b']);
    expect(set.spec.replicas).toBeUndefined();
    expect(autoscaler.spec).toMatchObject({ minReplicas: 0, maxReplicas: 2, scaleTargetRef: { kind: 'MachineSet', name: set.metadata.name } });
  });

  test('needs its zone where the pool has several', () => {
    expect(() => setsOf(setupOf(), [undefined])).toThrow(/^OpenShiftMachineSet .*zone is missing; it must be one of the pool's zones, a, b/);
  });
});
