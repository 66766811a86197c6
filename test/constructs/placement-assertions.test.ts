import { ZONE, deployment, newChart } from './builders';
import { CoLocateWith, NodeInventory, PinToNodes, PlacementAssertions, RequireNodes, SchedulabilityCheck, SpreadAcrossNodes } from '../../src';

function shop(cacheReplicas = 2) {
  const { app, chart } = newChart();
  const cache = deployment(chart, 'cache', { replicas: cacheReplicas });
  const [front, db] = ['front', 'db'].map((name) => deployment(chart, name));
  new RequireNodes(chart, 'ssd', { workloads: [cache], labels: { disk: 'ssd' } });
  new SpreadAcrossNodes(chart, 'spread', { workloads: [cache] });
  new CoLocateWith(chart, 'join', { workloads: [front], target: cache });
  new PinToNodes(chart, 'pin', { workloads: [db], nodeNames: ['slow'] });
  const allocatable = { cpu: '4', memory: '16Gi' };
  const inventory = new NodeInventory()
    .addPool('fast', { count: 2, zones: ['a', 'b'], allocatable, labels: { disk: 'ssd' } })
    .addNode('slow', { zone: 'a', allocatable });
  const check = new SchedulabilityCheck(app, 'prod', { inventory });
  return { cache, front, db, check, placement: PlacementAssertions.of(check) };
}

test('assertions that hold return', () => {
  const { cache, front, db, placement } = shop();
  placement.passes();
  placement.runsOnlyOn(cache, { disk: 'ssd' });
  placement.neverRunsOn(db, { disk: 'ssd' });
  placement.hasAtMostPerNode(cache, 1);
  placement.spansZones(cache, 2);
  placement.isCoLocatedWith(front, cache);
  placement.isApartFrom(db, cache);
  expect(placement.nodesOf(db)).toEqual(['slow', 'slow', 'slow']);
});

test('assertions that do not hold say why', () => {
  const { cache, front, db, placement } = shop();
  expect(() => placement.runsOnlyOn(db, { disk: 'ssd' })).toThrow('Deployment/default/db can land on slow, without disk=ssd');
  expect(() => placement.neverRunsOn(front, { disk: 'ssd' })).toThrow(/can land on fast.*with disk=ssd/);
  expect(() => placement.hasAtMostPerNode(db, 2)).toThrow(/more than 2 of its pods on slow/);
  expect(() => placement.spansZones(db, 2)).toThrow(/spans 1 zones \(a\), and not 2/);
  expect(() => placement.isCoLocatedWith(db, cache)).toThrow(/is on slow, with no pod of Deployment\/default\/cache/);
  expect(() => placement.isApartFrom(db, cache, ZONE)).toThrow(/with a pod of Deployment\/default\/cache in the same/);
  expect(() => placement.hasFinding('too-few-nodes')).toThrow(/found: none/);
});

test('a workload with a waiting pod passes no assertion on its nodes', () => {
  const { cache, db, check, placement } = shop(3);
  const [{ rule }] = check.report().findings;
  placement.hasFinding(rule, cache);
  expect(() => placement.hasFinding(rule, db)).toThrow(/there is no finding/);
  expect(() => placement.hasAtMostPerNode(cache, 1)).toThrow(/only 2 of the 3 pods/);
  expect(() => placement.passes()).toThrow(/cache/);
});
