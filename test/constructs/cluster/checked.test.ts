import { Chart } from 'cdk8s';
import { BinPackingScheduler, DedicatedNodePool, KarpenterNodePool, NodeInventory, SchedulabilityCheck } from '../../../src';
import { SIZE, node } from '../../inventory/builders';
import { deployment, newChart } from '../builders';

const MARK = { dedicated: 'gpu' };
const TAINTED = { spec: { taints: [{ key: 'dedicated', value: 'gpu', effect: 'NoSchedule' }] } };
const general = () => new NodeInventory().addPool('general', { count: 1, allocatable: SIZE });
const dumpWith = (...nodes: object[]) => [node('web'), ...nodes].reduce((inventory: NodeInventory, object) => inventory.addObject(object), new NodeInventory());

function rulesBroken(inventory: NodeInventory, poolProps: object = {}, extend: (chart: Chart, pool: DedicatedNodePool) => unknown = () => {}) {
  const { app, chart } = newChart();
  const nodes = { count: 2, allocatable: SIZE };
  extend(chart, new DedicatedNodePool(chart, 'gpu', { name: 'gpu', workloads: [deployment(chart, 'trainer')], nodes, ...poolProps }));
  return new SchedulabilityCheck(app, 'check', { inventory }).report().findings.map(({ rule }) => rule);
}

test('a pool passes where it is declared, dumped, planned or autoscaled', () => {
  expect(rulesBroken(general())).toEqual([]);
  expect(rulesBroken(dumpWith(node('live', MARK, TAINTED)))).toEqual([]);
  expect(rulesBroken(dumpWith(), { planned: true })).toEqual([]);
  expect(rulesBroken(dumpWith(), { nodes: { autoscale: { max: 2 }, allocatable: SIZE } })).toEqual([]);
});

test('the objects that provision a pool are no workloads', () => {
  const provision = (chart: Chart, { nodeSetup }: DedicatedNodePool) => new KarpenterNodePool(chart, 'nodes', { nodeSetup, nodeClassRef: { name: 'default' } });
  expect(rulesBroken(general(), {}, provision)).toEqual([]);
});

test('a dump without the pool, a node without the taint and an outsider that tolerates it are findings', () => {
  expect(rulesBroken(dumpWith())).toContain('pool-empty');
  expect(rulesBroken(dumpWith(node('live', MARK)))).toContain('pool-node-untainted');
  expect(rulesBroken(general(), {}, (chart) => deployment(chart, 'outsider', { pod: { tolerations: [{ operator: 'Exists' }] } }))).toContain('pool-intruder');
});

test('packed pods leave a node free for a large one, which spread pods may not', () => {
  const verdictOf = (packs: boolean) => {
    const { app, chart } = newChart();
    const requesting = (cpu: string) => ({ containers: [{ name: 'main', image: 'example.com/app:1', resources: { requests: { cpu } } }] });
    const workloads = [deployment(chart, 'small', { replicas: 2, pod: requesting('1') }), deployment(chart, 'large', { replicas: 1, pod: requesting('3500m') })];
    new BinPackingScheduler(chart, 'packer', { kubernetesVersion: '1.34', replicas: 1, workloads: packs ? workloads : [] });
    const inventory = new NodeInventory().addPool('general', { count: 2, allocatable: SIZE });
    return new SchedulabilityCheck(app, 'check', { inventory }).report().verdict;
  };
  expect([verdictOf(true), verdictOf(false)]).toEqual(['schedulable', 'order-dependent']);
});
