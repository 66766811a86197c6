import { ApiObject, App, Chart } from 'cdk8s';
import {
  AvoidNodes, CoLocateWith, InfraPlacement, KeepApartFrom, LabelOperator, PinToNodes, PreferNodes, RequireNodes,
  SpreadAcrossNodes, SpreadAcrossZones, TaintEffect, TolerateTaint,
} from '../../../src/constructs';
import { HOSTNAME, INFRA, ZONE, builtInManifests, deployment, named, newChart, plusDeployment, synthesized } from '../../constructs/builders';
import { ApiError, ControlPlane, deploy, rollOut } from '../control-plane';

let cluster: ControlPlane;
let app: App;
let chart: Chart;

beforeAll(async () => { cluster = await ControlPlane.start(); }, 240_000);
afterAll(() => cluster.stop());
beforeEach(async () => {
  await cluster.reset();
  ({ app, chart } = newChart());
});

function node(name: string, labels: object = {}, taints: object[] = []): any {
  const allocatable = { cpu: '4', memory: '16Gi', pods: '110' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { [HOSTNAME]: name, ...labels } },
    spec: { taints },
    status: { allocatable, capacity: allocatable, conditions: [{ type: 'Ready', status: 'True' }] },
  };
}

const apply = (...nodes: any[]) => deploy(cluster, [...nodes, ...synthesized(app)]);
const nodesOf = (name: string, namespace = 'default') => [...cluster.nodesOf(`Deployment/${namespace}/${name}`)].sort();
const zonesOf = (name: string) => nodesOf(name).map((host) => host[0]);
const zoned = (...names: string[]) => names.map((name) => node(name, { [ZONE]: name[0] }));
const web = (replicas: number) => [plusDeployment(chart, 'web', { replicas })];

test('the API server takes every rule on every built-in kind, with strict field validation', async () => {
  const workloads = builtInManifests('all').map((manifest) => new ApiObject(chart, manifest.kind, manifest));
  const [near, far] = ['near', 'far'].map((name) => deployment(chart, name));
  const spreadable = workloads.filter(({ kind }) => kind !== 'DaemonSet');
  new InfraPlacement(chart, 'infra', { workloads });
  new RequireNodes(chart, 'require', { workloads, expressions: [{ key: 'cores', operator: LabelOperator.GT, values: ['4'] }] });
  new PreferNodes(chart, 'prefer', { workloads, labels: { disk: 'ssd' } });
  new AvoidNodes(chart, 'avoid', { workloads, expressions: [{ key: 'spot', operator: LabelOperator.EXISTS }] });
  new PinToNodes(chart, 'pin', { workloads, nodeNames: ['a', 'b'] });
  new TolerateTaint(chart, 'tolerate', { workloads, key: 'slow', value: 'yes', effect: TaintEffect.NO_EXECUTE, tolerationSeconds: 30 });
  new CoLocateWith(chart, 'join', { workloads, target: near });
  new KeepApartFrom(chart, 'apart', { workloads, target: far, soft: true });
  new SpreadAcrossNodes(chart, 'one', { workloads: spreadable });
  new SpreadAcrossNodes(chart, 'even', { workloads: spreadable, maxSkew: 2, soft: true });
  new SpreadAcrossZones(chart, 'zones', { workloads: [chart], minDomains: 2, disruptionBudget: { maxUnavailablePercent: 25 } });
  const objects = synthesized(app);
  expect(objects).toHaveLength(16);
  for (const object of objects) {
    await cluster.create(object, { dryRun: true });
  }
  await expect(cluster.create({ ...objects[0], spec: { ...objects[0].spec, misspelt: 1 } }, { dryRun: true })).rejects.toThrow(ApiError);
});

test('InfraPlacement puts pods on the infra nodes, under both forms of their taint', async () => {
  const workloads = web(2);
  const infra = new InfraPlacement(chart, 'infra', { workloads });
  new SpreadAcrossNodes(chart, 'spread', { workloads });
  await apply(node('worker'), node('infra-1', infra.labels, infra.taints), node('infra-2', infra.labels, [{ key: INFRA, effect: 'NoSchedule' }]));
  expect(nodesOf('web')).toEqual(['infra-1', 'infra-2']);
});

test('soft rules give way where they cannot be met', async () => {
  const workloads = web(3);
  new InfraPlacement(chart, 'infra', { workloads, soft: true });
  new SpreadAcrossNodes(chart, 'spread', { workloads, soft: true });
  new SpreadAcrossZones(chart, 'zones', { workloads, soft: true });
  new CoLocateWith(chart, 'join', { workloads, selector: { matchLabels: { app: 'absent' } }, soft: true });
  await apply(node('only'));
  expect(nodesOf('web')).toEqual(['only', 'only', 'only']);
});

test('three replicas on three nodes finish a rollout under SpreadAcrossNodes, and hang under spread() of cdk8s-plus', async () => {
  new SpreadAcrossNodes(chart, 'spread', { workloads: web(3) });
  plusDeployment(chart, 'stock', { replicas: 3 }).scheduling.spread();
  await apply(node('a'), node('b'), node('c'));
  expect(await rollOut(cluster, named(app, 'web'))).toBe(true);
  expect(nodesOf('web')).toEqual(['a', 'b', 'c']);
  expect(await rollOut(cluster, named(app, 'stock'))).toBe(false);
});

test.each([2, 4])('%d replicas on as many nodes finish a rollout too', async (replicas) => {
  new SpreadAcrossNodes(chart, 'spread', { workloads: web(replicas) });
  await apply(...[...'abcd'].slice(0, replicas).map((name) => node(name)));
  expect(await rollOut(cluster, named(app, 'web'))).toBe(true);
});

test('a fourth replica waits rather than share a node, unless the spread is even', async () => {
  new SpreadAcrossNodes(chart, 'one', { workloads: web(4) });
  new SpreadAcrossNodes(chart, 'even', { workloads: [deployment(chart, 'even', { replicas: 6 })], maxSkew: 1 });
  await apply(node('a'), node('b'), node('c'), node('control', {}, [{ key: 'control-plane', effect: 'NoSchedule' }]));
  expect(nodesOf('web')).toEqual(['a', 'b', 'c']);
  expect(nodesOf('even')).toEqual(['a', 'a', 'b', 'b', 'c', 'c']);
});

test('SpreadAcrossZones is even over the untainted zones, before and after a rollout, and its budget allows one eviction', async () => {
  new SpreadAcrossZones(chart, 'zones', { workloads: web(6), disruptionBudget: { maxUnavailable: 1 } });
  await apply(...zoned('a1', 'a2', 'a3', 'b1', 'c1'), node('d1', { [ZONE]: 'd' }, [{ key: 'other-team', effect: 'NoSchedule' }]));
  expect(zonesOf('web')).toEqual([...'aabbcc']);
  expect(await rollOut(cluster, named(app, 'web'))).toBe(true);
  expect(zonesOf('web')).toEqual([...'aabbcc']);
  const status = async () => (await cluster.get(named(app, 'web-deployment'))).status;
  await cluster.until(async () => (await status()).currentHealthy === 6, 'the budget to count the pods');
  expect(await status()).toMatchObject({ expectedPods: 6, disruptionsAllowed: 1 });
});

test('CoLocateWith follows a target in another namespace, by node and by zone', async () => {
  const target = deployment(new Chart(app, 'data', { namespace: 'data' }), 'cache', { replicas: 1 });
  new PinToNodes(chart, 'pin', { workloads: [target], nodeNames: ['b1'] });
  new CoLocateWith(chart, 'node', { workloads: web(3), target });
  const workloads = [deployment(chart, 'zonal')];
  new CoLocateWith(chart, 'zone', { workloads, selector: { matchLabels: { app: 'cache' } }, namespaces: ['data'], topologyKey: ZONE });
  new SpreadAcrossNodes(chart, 'spread', { workloads });
  await apply(...zoned('a1', 'a2', 'b1', 'b2'));
  expect([nodesOf('cache', 'data'), nodesOf('web'), nodesOf('zonal')]).toEqual([['b1'], ['b1', 'b1', 'b1'], ['b1', 'b2']]);
});

test('KeepApartFrom leaves the target its zone', async () => {
  const target = deployment(chart, 'db', { replicas: 1 });
  new PinToNodes(chart, 'pin', { workloads: [target], nodeNames: ['a1'] });
  new KeepApartFrom(chart, 'apart', { workloads: web(4), target, topologyKey: ZONE });
  await apply(...zoned('a1', 'a2', 'b1'));
  expect(zonesOf('web')).toEqual([...'bbbb']);
});

test('rules on labels and names leave exactly the nodes that meet them', async () => {
  const reach = (name: string, replicas = 4) => [deployment(chart, name, { replicas })];
  new RequireNodes(chart, 'require', { workloads: reach('required'), expressions: [{ key: 'gpu', operator: LabelOperator.IN, values: ['l4', 'a10'] }] });
  new AvoidNodes(chart, 'avoid', { workloads: reach('avoiding'), labels: { gpu: 'l4' } });
  new PinToNodes(chart, 'pin', { workloads: reach('pinned', 2), nodeNames: ['l4', 'plain'] });
  new SpreadAcrossNodes(chart, 'spread', { workloads: [chart] });
  await apply(node('plain'), ...['l4', 'a10', 't4'].map((gpu) => node(gpu, { gpu })));
  expect(['required', 'avoiding', 'pinned'].map((name) => nodesOf(name))).toEqual([['a10', 'l4'], ['a10', 'plain', 't4'], ['l4', 'plain']]);
});

test('the heavier preference wins', async () => {
  const workloads = web(1);
  new PreferNodes(chart, 'arm', { workloads, labels: { arch: 'arm64' }, weight: 90 });
  new AvoidNodes(chart, 'spot', { workloads, labels: { spot: 'true' }, soft: true, weight: 10 });
  await apply(node('amd-1'), node('amd-2'), node('arm', { arch: 'arm64', spot: 'true' }));
  expect(nodesOf('web')).toEqual(['arm']);
});

test('TolerateTaint opens the nodes with that taint, and no others', async () => {
  const workloads = web(4);
  new TolerateTaint(chart, 'spot', { workloads, key: 'spot', value: 'true' });
  new SpreadAcrossNodes(chart, 'spread', { workloads });
  const tainted = (name: string, value: string, effect: string) => node(name, {}, [{ key: 'spot', value, effect }]);
  await apply(tainted('a', 'true', 'NoSchedule'), tainted('b', 'true', 'NoExecute'), tainted('c', 'true', 'PreferNoSchedule'), tainted('d', 'other', 'NoSchedule'));
  expect(nodesOf('web')).toEqual(['a', 'b', 'c']);
});
