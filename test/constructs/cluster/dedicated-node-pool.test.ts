import { Chart } from 'cdk8s';
import { DedicatedNodePool, DedicatedNodePoolProps, NodeInventory } from '../../../src/constructs/cluster';
import { resolveInventory } from '../../../src/constructs/cluster/resolve-inventory';
import { selectsNode } from '../../../src/kubernetes/selectors';
import { isTolerated } from '../../../src/kubernetes/taints';
import { SIZE, ZONE, names, node, taintsOf, zones } from '../../inventory/builders';
import { PREFERRED, deployment, newChart, plusDeployment, podSpecOf } from '../builders';

const MARK = { dedicated: 'gpu' };
const declared = () => new NodeInventory().addPool('general', { count: 1, allocatable: SIZE });
const dumpOf = (...nodes: object[]) => nodes.reduce((inventory: NodeInventory, object) => inventory.addObject(object), new NodeInventory());

function joined(inventory: NodeInventory, props: Partial<DedicatedNodePoolProps> = {}) {
  const { app, chart } = newChart();
  new DedicatedNodePool(chart, 'gpu', { name: 'gpu', nodes: { count: 2, zones: ['a', 'b'], allocatable: SIZE }, ...props });
  return resolveInventory(inventory, [app]);
}

test('members select the pool\'s nodes and tolerate its taint, and others do neither', () => {
  const { app, chart } = newChart();
  const pool = new DedicatedNodePool(chart, 'gpu', { name: 'gpu', workloads: [plusDeployment(chart, 'trainer')] });
  pool.addWorkloads([deployment(chart, 'late')]);
  deployment(chart, 'web');
  expect([pool.labels, pool.taints]).toEqual([MARK, [{ key: 'dedicated', value: 'gpu', effect: 'NoSchedule' }]]);
  for (const spec of ['trainer', 'late'].map((name) => podSpecOf(app, name))) {
    expect([MARK, {}].map((labels) => selectsNode(spec, { name: 'n', labels }))).toEqual([true, false]);
    expect(['gpu', 'other'].map((value) => isTolerated({ key: 'dedicated', value, effect: 'NoSchedule' }, spec.tolerations))).toEqual([true, false]);
  }
  expect(Object.keys(podSpecOf(app, 'web'))).toEqual(['containers']);
});

test('a soft pool is tolerated, and only preferred', () => {
  const { app, chart } = newChart();
  new DedicatedNodePool(chart, 'gpu', { name: 'gpu', workloads: [deployment(chart, 'trainer')], soft: true, weight: 40 });
  const spec = podSpecOf(app, 'trainer');
  expect(selectsNode(spec, { name: 'n', labels: {} })).toBe(true);
  expect(spec).toMatchObject({ tolerations: [{ key: 'dedicated' }], affinity: { nodeAffinity: { [PREFERRED]: [{ weight: 40 }] } } });
});

test('its nodes join a declared inventory with its labels and taints, and the inventory stays as it was', () => {
  const inventory = declared();
  const { nodes, dedicatedPools } = joined(inventory);
  expect(nodes.slice(1)).toMatchObject([{ name: 'gpu-1', pool: 'gpu', labels: MARK }, { name: 'gpu-2', labels: { [ZONE]: 'b' } }]);
  expect(taintsOf(nodes[1])).toEqual(['dedicated=gpu:NoSchedule']);
  expect(dedicatedPools).toMatchObject([{ name: 'gpu', labels: MARK, mayBeEmpty: false, location: { constructPath: 'chart/gpu' } }]);
  expect(names(inventory._resolve())).toEqual(['general-1']);
});

test('nodes that the inventory declares itself are not counted twice', () => {
  expect(names(joined(declared().addPool('gpu', { count: 2, allocatable: SIZE, labels: MARK })))).toEqual(['general-1', 'gpu-1', 'gpu-2']);
});

test('a dump says which nodes exist, and a node without the taint is not given it', () => {
  const inventory = joined(dumpOf(node('web'), node('live', MARK)));
  expect(names(inventory)).toEqual(['web', 'live']);
  expect(inventory.nodes[1].taints).toEqual([]);
  expect(names(joined(dumpOf(node('web'))))).toEqual(['web']);
});

test('a planned pool tops a dump up, in the zones that lack a node', () => {
  const inventory = joined(dumpOf(node('live', { ...MARK, [ZONE]: 'a' })), { planned: true });
  expect([zones(inventory), inventory.dedicatedPools[0].mayBeEmpty]).toEqual([['a', 'b'], true]);
});

test('an autoscaled pool may be empty in a dump, and its templates are marked', () => {
  const inventory = joined(dumpOf(node('web')), { nodes: { autoscale: { max: 4 }, allocatable: SIZE } });
  expect(names(inventory)).toEqual(['web']);
  expect(inventory).toMatchObject({ dedicatedPools: [{ mayBeEmpty: true }], autoscaledPools: [{ max: 4, templates: [{ labels: MARK, taints: [{ value: 'gpu' }] }] }] });
});

test('a pool that the inventory autoscales already is not added again', () => {
  const inventory = joined(declared().addPool('karpenter', { autoscale: { max: 4 }, allocatable: SIZE, labels: MARK }));
  expect([names(inventory), inventory.autoscaledPools.length, inventory.dedicatedPools[0].mayBeEmpty]).toEqual([['general-1'], 1, true]);
});

test('a check sees the pools that are declared in its charts or have members there', () => {
  const { app, chart } = newChart();
  const [platform, staging] = ['platform', 'staging'].map((id) => new Chart(app, id));
  new DedicatedNodePool(platform, 'gpu', { name: 'gpu', workloads: [deployment(chart, 'trainer')] });
  expect([chart, platform, staging].map((scope) => resolveInventory(declared(), [scope]).dedicatedPools.length)).toEqual([1, 1, 0]);
});

test('equal declarations are one pool, and different ones an error', () => {
  const { app, chart } = newChart();
  const declare = (id: string, count: number) => new DedicatedNodePool(chart, id, { name: 'gpu', nodes: { count, allocatable: SIZE } });
  declare('a', 1);
  declare('b', 1);
  expect(names(resolveInventory(declared(), [app]))).toEqual(['general-1', 'gpu-1']);
  declare('c', 2);
  expect(() => resolveInventory(declared(), [app])).toThrow(/"chart\/c".*"chart\/a".*both declare the pool gpu/);
});

test.each<[object, RegExp]>([
  [{ name: 'GPU pool' }, /name must be a name/],
  [{ labels: {} }, /members could not select/],
  [{ taints: [{ key: 'gpu', effect: 'PreferNoSchedule' }] }, /keeps nobody out/],
  [{ nodes: { count: -1 } }, /nodes.count must be a whole number/],
  [{ nodes: { count: 1, labels: { dedicated: 'other' } } }, /contradicts the label that marks the pool/],
  [{ workload: [] }, /did you mean workloads/],
])('%j is an error that names the construct', (props, message) => {
  expect(() => joined(declared(), props)).toThrow(new RegExp(`^DedicatedNodePool "chart/gpu".*${message.source}`));
});
