import {
  autoscaler,
  avoids,
  check,
  daemonSet,
  deploy,
  deployment,
  nodes,
  pod,
  rolling,
  rulesOf,
  statefulSet,
} from '../analysis/builders';

const running = (nodeName, props = {}) =>
  pod(`web-5d8f7c9b6d-${nodeName}`, {
    nodeName,
    owner: ['ReplicaSet', 'web-5d8f7c9b6d'],
    labels: { 'app': 'web', 'pod-template-hash': '5d8f7c9b6d' },
    cpu: '1500m',
    ...props,
  });
const busy = [...nodes(2), running('n1'), running('n2')];
const cpuInUse = (report) => report.pools[0].usage[0].requested;

test('a full cluster passes against its own manifests, and its pods count once', () => {
  const report = check(busy, [deployment('web', { replicas: 2, cpu: '1500m', spec: { strategy: rolling(0, 1) } })]);
  expect([report.passed, report.workloads[0].placed, cpuInUse(report)]).toEqual([true, 2, 3000]);
});

test('pods are never matched by their labels', () => {
  const strangers = [...nodes(1), running('n1', { owner: ['ReplicaSet', 'other-5d8f7c9b6d'] })];
  expect(deploy(strangers, [deployment('web', { cpu: '1500m' })]).verdict).toBe('unschedulable');
});

test('changed requests roll out from where the pods are', () => {
  const verdictWith = (strategy) => deploy(busy, [deployment('web', { replicas: 2, cpu: '1600m', spec: { strategy } })]).verdict;
  expect([verdictWith(undefined), verdictWith(rolling(0, 1))]).toEqual(['unschedulable', 'schedulable']);
});

test('a changed rule rolls out too', () => {
  expect(deploy(busy, [deployment('web', { replicas: 2, cpu: '1500m', affinity: avoids('web') })]).verdict).toBe('unschedulable');
});

test('an injected sidecar is no change, and keeps its room', () => {
  const injected = running('n1');
  injected.spec.containers.push({ name: 'proxy', image: 'example.com/proxy:1', resources: { requests: { cpu: '100m' } } });
  const report = deploy([...nodes(1), injected], [deployment('web', { cpu: '1500m' })]);
  expect([report.verdict, cpuInUse(report)]).toEqual(['schedulable', 1600]);
});

test('fewer replicas free their room, unless an autoscaler keeps them', () => {
  const app = deployment('web', { replicas: 1, cpu: '1500m' });
  expect([cpuInUse(deploy(busy, [app])), cpuInUse(deploy(busy, [app, autoscaler('web', 1, 5)]))]).toEqual([1500, 3000]);
});

test('finished pods hold nothing', () => {
  expect(
    deploy([...nodes(1), pod('done', { nodeName: 'n1', cpu: '2', phase: 'Succeeded' })], [deployment('web', { cpu: '2' })]).passed,
  ).toBe(true);
});

test("a StatefulSet's, a DaemonSet's and a bare pod are recognised", () => {
  const cluster = [
    ...nodes(1),
    pod('db-0', { nodeName: 'n1', owner: ['StatefulSet', 'db'], labels: { app: 'db' }, cpu: '600m' }),
    pod('agent-x', { nodeName: 'n1', owner: ['DaemonSet', 'agent'], labels: { app: 'agent' }, cpu: '600m' }),
    pod('tool', { nodeName: 'n1', cpu: '600m' }),
  ];
  const report = check(cluster, [
    statefulSet('db', { cpu: '600m' }),
    daemonSet('agent', { cpu: '600m' }),
    pod('tool', { cpu: '600m' }),
  ]);
  expect([rulesOf(report), cpuInUse(report)]).toEqual([[], 1800]);
});

test('a running pod shows that its class and its claim exist', () => {
  const spec = { priorityClassName: 'gold', volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }], cpu: '100m' };
  expect(rulesOf(check([...nodes(1), running('n1', { ...spec, priority: 7 })], [deployment('web', spec)]))).toEqual([]);
});
