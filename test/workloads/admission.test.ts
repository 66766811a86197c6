import {
  autoscaler,
  deploy,
  deployment,
  explanationOf,
  limitRange,
  node,
  nodes,
  object,
  pod,
  quota,
  rulesOf,
  statefulSet,
} from '../analysis/builders';

const container = (name, cpu, more = {}) => ({ name, image: 'example.com/app:1', resources: { requests: { cpu } }, ...more });
const requestedCpu = (spec, version?, more: object[] = []) =>
  deploy([node('big', { cpu: '64' })], [deployment('web', spec), ...more], version).pools[0].usage[0].requested;

describe('what a pod requests', () => {
  const initContainers = [container('early', '1'), container('sidecar', '2', { restartPolicy: 'Always' }), container('late', '3')];

  test('an init container counts with the sidecars listed before it', () =>
    expect(requestedCpu({ cpu: '1', initContainers })).toBe(5000));
  test('before 1.29 a sidecar is an ordinary init container', () =>
    expect(requestedCpu({ cpu: '1', initContainers }, '1.28')).toBe(3000));
  test('an explicit zero is not replaced by the limit', () =>
    expect(requestedCpu({ resources: { requests: { cpu: '0' }, limits: { cpu: '2' } } })).toBe(0));

  test("a container's own limit beats a LimitRange's default request", () => {
    expect(requestedCpu({ resources: { limits: { cpu: '2' } } }, undefined, [limitRange({ defaultRequest: { cpu: '1' } })])).toBe(
      2000,
    );
  });

  test('a LimitRange with only a maximum makes it the request', () =>
    expect(requestedCpu({}, undefined, [limitRange({ max: { cpu: '3' } })])).toBe(3000));

  test('pod-level requests replace the total from 1.34', () => {
    const app = deployment('web', { cpu: '1' });
    Object.assign(app.spec.template.spec, { resources: { requests: { cpu: '4' } } });
    expect(
      ['1.33', '1.34'].map((version) => deploy([node('big', { cpu: '64' })], [app], version).pools[0].usage[0].requested),
    ).toEqual([1000, 4000]);
  });

  test("a RuntimeClass's overhead is added", () => {
    const kata = object('node.k8s.io/v1', 'RuntimeClass', 'kata', { handler: 'kata', overhead: { podFixed: { cpu: '250m' } } });
    expect(requestedCpu({ cpu: '1', runtimeClassName: 'kata' }, undefined, [kata])).toBe(1250);
  });
});

describe('quotas', () => {
  test('fractions of a byte add up exactly', () => {
    expect(deploy(nodes(1), [deployment('web', { replicas: 10, memory: '0.1Gi' }), quota({ 'requests.memory': '1Gi' })]).verdict).toBe(
      'schedulable',
    );
  });

  test('a quota on cpu refuses a container that states none', () => {
    expect(rulesOf(deploy(nodes(1), [deployment('web'), quota({ cpu: '4' })]))).toEqual(['invalid-resources']);
  });

  test('running pods count, and a scope leaves others out', () => {
    const cluster = [...nodes(1), pod('old', { nodeName: 'n1' })];
    expect(deploy(cluster, [deployment('web', { replicas: 2 }), quota({ pods: '2' })]).workloads[0].placed).toBe(1);
    expect(
      deploy(cluster, [deployment('web', { replicas: 2 }), quota({ pods: '2' }, { scopes: ['NotBestEffort'] })]).workloads[0].placed,
    ).toBe(2);
  });

  test("a StatefulSet's claims count against storage", () => {
    const volumeClaimTemplates = [
      { metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Gi' } } } },
    ];
    const report = deploy(nodes(1), [
      statefulSet('db', { replicas: 3, spec: { volumeClaimTemplates } }),
      quota({ 'requests.storage': '25Gi' }),
    ]);
    expect([report.workloads[0].placed, rulesOf(report)]).toEqual([2, ['quota-exceeded']]);
  });
});

describe("OpenShift's namespace node selector", () => {
  const cluster = [node('a', { labels: { tier: 'a' }, cpu: '1' }), node('b', { labels: { tier: 'b' }, cpu: '4' })];
  const namespace = (selector) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'default', annotations: { 'openshift.io/node-selector': selector } },
  });
  const scheduler = object('config.openshift.io/v1', 'Scheduler', 'cluster', { spec: { defaultNodeSelector: 'tier=a' } });

  test('it narrows the pod', () =>
    expect(rulesOf(deploy([...cluster, namespace('tier=a')], [deployment('web', { cpu: '2' })]))).toEqual(['pod-too-large']));

  test('a conflict is refused', () => {
    expect(rulesOf(deploy([...cluster, namespace('tier=a')], [deployment('web', { nodeSelector: { tier: 'b' } })]))).toEqual([
      'node-selector-conflict',
    ]);
  });

  test("an empty annotation cancels the cluster's default", () => {
    const verdicts = [[scheduler], [scheduler, namespace('')]].map(
      (more) => deploy([...cluster, ...more], [deployment('web', { cpu: '2' })]).verdict,
    );
    expect(verdicts).toEqual(['unschedulable', 'schedulable']);
  });
});

test.each([
  ['priorityClassName', 'unknown-priority-class'],
  ['runtimeClassName', 'unknown-runtime-class'],
])('an unknown %s says how to declare it', (field, rule) => {
  const report = deploy(nodes(1), [deployment('web', { [field]: 'gold' })]);
  expect([report.verdict, report.proved, rulesOf(report)]).toEqual(['unschedulable', true, [rule]]);
  expect(explanationOf(report)).toContain('inventory.addObject()');
});

test('the system priority classes are built in', () => {
  expect(deploy(nodes(1), [deployment('web', { priorityClassName: 'system-cluster-critical' })]).passed).toBe(true);
});

test("an autoscaler's minimum sets the replicas, unless they are zero", () => {
  const desired = (replicas) => deploy(nodes(1), [deployment('web', { replicas }), autoscaler('web', 3, 5)]).workloads[0].desired;
  expect([undefined, 0, 4, 9].map(desired)).toEqual([3, 0, 4, 5]);
});

test("an autoscaler's minimum counts towards the limit on pods", () => {
  expect(() => deploy(nodes(1), [deployment('web'), autoscaler('web', 2 ** 30, 2 ** 30)])).toThrow(/app.yaml:1: .*autoscaler.*limit of 500000/);
});
