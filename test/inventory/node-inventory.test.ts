import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { HOSTNAME, INSTANCE_TYPE, SIZE, ZONE, hostsOf, names, node, podsOf, taintsOf, zones } from './builders';
import { NodeInventory } from '../../src/inventory/node-inventory';

const CONTROL_PLANE = { 'node-role.kubernetes.io/control-plane': '' };
const withPool = (count = 2) => new NodeInventory().addPool('general', { count, allocatable: SIZE });

test('a declared node is ready, with 110 pod slots and the hostname, OS and architecture labels', () => {
  const inventory = new NodeInventory({ kubernetesVersion: '1.31' }).addNode('infra-1', { allocatable: SIZE, zone: 'a' })._resolve();
  expect(inventory.kubernetesVersion).toBe('1.31');
  expect(inventory.nodes).toEqual([{
    name: 'infra-1',
    labels: { [HOSTNAME]: 'infra-1', 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64', [ZONE]: 'a' },
    taints: [],
    unschedulable: false,
    allocatable: { ...SIZE, pods: '110' },
    observed: false,
  }]);
});

test('a pool has count nodes in all, with distinct hostnames, and no zone has two more than another', () => {
  fc.assert(fc.property(fc.integer({ min: 1, max: 40 }), fc.subarray(['a', 'b', 'c', 'd'], { minLength: 1 }), (count, given) => {
    const inventory = new NodeInventory().addPool('general', { count, zones: given, allocatable: SIZE })._resolve();
    const perZone = given.map((zone) => zones(inventory).filter((other) => other === zone).length);
    expect(new Set(inventory.nodes.map(({ labels }) => labels[HOSTNAME])).size).toBe(count);
    expect(Math.max(...perZone) - Math.min(...perZone)).toBeLessThanOrEqual(1);
  }), { seed: 1 });
});

test('a taint is NoSchedule unless it says otherwise, and a cordon brings its own', () => {
  const { nodes } = new NodeInventory().addNode('n', { allocatable: SIZE, taints: [{ key: 'gpu' }], unschedulable: true })._resolve();
  expect(taintsOf(nodes[0])).toEqual(['gpu:NoSchedule', 'node.kubernetes.io/unschedulable:NoSchedule']);
});

test('an autoscaled pool may start from zero, and has a template for each zone', () => {
  const inventory = new NodeInventory().addPool('spot', { autoscale: { max: 9 }, zones: ['a', 'b'], allocatable: SIZE })._resolve();
  expect(inventory.nodes).toEqual([]);
  expect(inventory.autoscaledPools).toMatchObject([{ name: 'spot', min: 0, max: 9, templates: [{ labels: { [ZONE]: 'a' } }, { labels: { [ZONE]: 'b' } }] }]);
});

test('a pool takes its size from an instance type, whichever is declared first', () => {
  const { nodes } = new NodeInventory()
    .addPool('arm', { count: 1, instanceType: 'm7g.xlarge', allocatable: { pods: '20' } })
    .addInstanceType('m7g.xlarge', { allocatable: { ...SIZE, pods: '58' } })
    ._resolve();
  expect(nodes[0]).toMatchObject({ allocatable: { ...SIZE, pods: '20' }, labels: { [INSTANCE_TYPE]: 'm7g.xlarge', 'kubernetes.io/arch': 'arm64' } });
});

test('naming a pool of a dump gives it bounds, and new nodes like its own but for their troubles', () => {
  const taints = [{ key: 'team', effect: 'NoSchedule' }];
  const inventory = new NodeInventory()
    .addObject(node('old', { 'cloud.google.com/gke-nodepool': 'web', [ZONE]: 'a' }, { spec: { taints, unschedulable: true } }))
    .addPool('web', { autoscale: { min: 1, max: 5 } })
    ._resolve();
  expect(names(inventory)).toEqual(['old']);
  expect(inventory.autoscaledPools[0].templates).toMatchObject([{ taints, unschedulable: false, allocatable: SIZE, labels: { [ZONE]: 'a' } }]);
});

test('static pods run on the control plane, and running pods where they are said to', () => {
  const inventory = withPool()
    .addNode('control', { allocatable: SIZE, labels: CONTROL_PLANE })
    .addStaticPod('etcd', { requests: { cpu: '100m' }, hostPorts: [2379] })
    .addRunningPod('web', { owner: 'Deployment/web', nodes: ['general-2', 'general-2'] })
    .addRunningPod('agent', { pools: ['general'] })
    ._resolve();
  expect(hostsOf(inventory)).toEqual(['control', 'general-2', 'general-2', 'general-1', 'general-2']);
  const [etcd, web] = podsOf(inventory);
  expect(etcd.metadata).toMatchObject({ name: 'etcd-control', namespace: 'kube-system', annotations: { 'kubernetes.io/config.mirror': 'true' } });
  expect(etcd.spec.containers[0]).toMatchObject({ resources: { requests: { cpu: '100m' } }, ports: [{ hostPort: 2379 }] });
  expect(web.metadata.ownerReferences).toMatchObject([{ kind: 'ReplicaSet', name: `web-${web.metadata.labels['pod-template-hash']}` }]);
});

test('a DaemonSet runs on the nodes that it selects, tainted ones too', () => {
  const inventory = withPool()
    .addPool('gpu', { count: 1, allocatable: SIZE, labels: { gpu: 'yes' }, taints: [{ key: 'gpu' }] })
    .addDaemonSet('driver', { nodeLabels: { gpu: 'yes' } })
    .addDaemonSet('logs', { spec: { tolerations: [] } })
    ._resolve();
  expect(podsOf(inventory).map(({ metadata }) => metadata.name)).toEqual(['driver-gpu-1', 'logs-general-1', 'logs-general-2']);
});

test('objects and reservations reach the check, and a later change to the argument does not', () => {
  const priority = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'high' }, value: 10, description: null };
  const inventory = withPool().addObject(priority).reserve({ perNode: { cpu: '20%', memory: '1Gi' } });
  priority.value = 0;
  expect(inventory._resolve().objects.map(({ object }) => object)).toEqual([{ ...priority, value: 10, description: undefined }]);
  expect(inventory._resolve().reservations).toEqual([{ nodeLabels: {}, perNode: { cpu: '20%', memory: '1Gi' } }]);
});

test('files and folders merge, and a file that is reached twice is read once', () => {
  const folder = mkdtempSync(join(tmpdir(), 'inventory-'));
  ['a', 'b'].forEach((name) => writeFileSync(join(folder, `${name}.json`), JSON.stringify(node(name))));
  const inventory = NodeInventory.fromFiles([folder, join(folder, 'a.json')], { kubernetesVersion: '1.30' })._resolve();
  rmSync(folder, { recursive: true });
  expect([names(inventory), inventory.kubernetesVersion]).toEqual([['a', 'b'], '1.30']);
});

test.each<[string, () => NodeInventory, RegExp]>([
  ['an empty inventory', () => new NodeInventory(), /the inventory is empty.*addPool/],
  ['a pool of no nodes alone', () => withPool(0), /the inventory is empty/],
  ['a misspelt field', () => withPool().addPool('p', { cuont: 2 } as any), /addPool\('p'\): cuont is not a known field/],
  ['a pool without a count', () => withPool().addPool('p', { allocatable: SIZE }), /count is missing/],
  ['a pool without a size', () => withPool().addPool('p', { count: 1, allocatable: { cpu: '1' } }), /addPool\('p'\): needs a size/],
  ['a bad quantity', () => withPool().addNode('n', { allocatable: { cpu: '4', memory: '16GB' } }), /allocatable.memory must be a quantity.*"16GB"/],
  ['memory without a unit', () => withPool().addNode('n', { allocatable: { cpu: '4', memory: '16' } }), /add a unit/],
  ['a device without a domain', () => withPool().addNode('n', { allocatable: { ...SIZE, gpu: '1' } }), /gpu is not a resource.*nvidia.com\/gpu/],
  ['an unknown effect', () => withPool().addNode('n', { allocatable: SIZE, taints: [{ key: 'a', effect: 'noSchedule' }] }), /one of NoSchedule/],
  ['a count outside the bounds', () => withPool().addPool('p', { count: 5, autoscale: { max: 3 }, allocatable: SIZE }), /within the bounds/],
  ['a pool that is given twice', () => withPool().addPool('general', { count: 1, allocatable: SIZE }), /pool general is a duplicate/],
  ['a node that a pool holds', () => withPool().addNode('general-1', { allocatable: SIZE }), /node general-1 is a duplicate/],
  ['too many nodes', () => withPool(1e9), /the limit is 50000/],
  ['a pod on an unknown node', () => withPool().addRunningPod('web', { nodes: ['general1'] }), /did you mean general-1/],
  ['a slip in a pod\'s spec', () => withPool().addRunningPod('web', { spec: { priorityClasName: 'a' } }), /addRunningPod\('web'\).*priorityClassName/],
  ['a static pod without a control plane', () => withPool().addStaticPod('etcd'), /no node has the label node-role/],
  ['a share above the whole', () => withPool().reserve({ perNode: { cpu: '120%' } }), /from 0% to 100%/],
  ['a version that is none', () => new NodeInventory({ kubernetesVersion: 'latest' }), /such as "1.34"/],
])('%s is an error that says where and why', (_, declare, message) => {
  expect(() => declare()._resolve()).toThrow(message);
});
