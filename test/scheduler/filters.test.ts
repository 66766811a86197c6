import {
  REQUIRED,
  ZONE,
  daemonSet,
  deploy,
  deployment,
  node,
  nodes,
  object,
  pod,
  replicaSet,
  rulesOf,
  statefulSet,
  term,
} from '../analysis/builders';

// The recorded cases hold the filters to the real scheduler. These cover what it cannot show: other releases, and the kubelet.

const messageOf = (cluster, app, version) => deploy(cluster, app, version).workloads[0].message;
const taint = (effect) => ({ taints: [{ key: 'k', value: 'v', effect }] });

test.each([
  ['1.33', '0/1 nodes are available: 1 node(s) had untolerated taint {k: v}.'],
  ['1.34.1', '0/1 nodes are available: 1 node(s) had untolerated taint {k: v}.'],
  ['1.34', '0/1 nodes are available: 1 node(s) had untolerated taint(s).'],
  ['1.40', '0/1 nodes are available: 1 node(s) had untolerated taint(s).'],
])('the message for a taint follows %s', (version, message) => {
  expect(messageOf(nodes(1, taint('NoSchedule')), [deployment('web')], version)).toBe(message);
});

test.each([
  ['1.29', '1 Insufficient cpu'],
  ['1.30', '1 Insufficient cpu, 1 node is filtered out by the prefilter result'],
  ['1.32', "1 Insufficient cpu, 1 node(s) didn't satisfy plugin(s) [NodeAffinity]"],
])("the message for a DaemonSet's pod follows %s", (version, items) => {
  expect(messageOf([node('a'), node('b', { cpu: '8' })], [daemonSet('agent', { cpu: '4' })], version)).toBe(
    `0/2 nodes are available: ${items}.`,
  );
});

test('reasons are sorted as strings, count and all', () => {
  const cluster = nodes(12, (index) => (index < 2 ? taint('NoSchedule') : {}));
  expect(messageOf(cluster, [deployment('web', { cpu: '4' })], '1.34')).toBe(
    '0/12 nodes are available: 10 Insufficient cpu, 2 node(s) had untolerated taint(s).',
  );
});

test('matchLabelKeys in pod affinity is ignored before 1.31', () => {
  const affinity = { podAntiAffinity: { [REQUIRED]: [{ ...term('web'), matchLabelKeys: ['track'] }] } };
  const cluster = [...nodes(1), pod('old', { nodeName: 'n1', labels: { app: 'web', track: 'old' } })];
  const app = [replicaSet('web', { labels: { track: 'new' }, affinity })];
  expect(['1.30', '1.31'].map((version) => deploy(cluster, app, version).verdict)).toEqual(['unschedulable', 'schedulable']);
});

describe('a pod that names its node', () => {
  test.each([
    ['a NoSchedule taint', taint('NoSchedule'), {}, []],
    ['a cordon', { unschedulable: true }, {}, []],
    ['an extended resource that the node does not list', {}, { resources: { limits: { 'example.com/gpu': '1' } } }, []],
    ['a NoExecute taint', taint('NoExecute'), {}, ['untolerated-taint']],
    ['too little cpu', {}, { cpu: '3' }, ['kubelet-refusal']],
    ['a selector that the node misses', {}, { nodeSelector: { disk: 'ssd' } }, ['no-matching-node']],
    ['another OS', { labels: { 'kubernetes.io/os': 'linux' } }, { os: { name: 'windows' } }, ['no-matching-node']],
  ])('meets %s as the kubelet does', (_, nodeProps, podProps, rules) => {
    expect(rulesOf(deploy(nodes(1, nodeProps), [pod('tool', { nodeName: 'n1', ...podProps })]))).toEqual(rules);
  });
});

describe('volumes', () => {
  const claim = (spec = {}) => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...spec });
  const db = (replicas, spec?) =>
    statefulSet('db', { replicas, spec: { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim(spec) }] } });
  const disks = object('storage.k8s.io/v1', 'StorageClass', 'disks', {
    provisioner: 'disk.example.com',
    volumeBindingMode: 'WaitForFirstConsumer',
  });

  test('a class that nobody declared is an assumption', () => {
    const report = deploy(nodes(1), [db(1, { storageClassName: 'fast' })]);
    expect([report.passed, report.assumptions]).toEqual([
      true,
      expect.arrayContaining([expect.stringContaining('StorageClass fast is not declared')]),
    ]);
  });

  test('a claim without a class stays unbound where the cluster has classes but no default', () => {
    expect(messageOf([...nodes(1), disks], [db(1)], '1.34')).toBe(
      '0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.',
    );
  });

  test("a CSINode's attach limit holds", () => {
    const csiNode = object('storage.k8s.io/v1', 'CSINode', 'n1', {
      spec: { drivers: [{ name: 'disk.example.com', nodeID: 'n1', allocatable: { count: 2 } }] },
    });
    const [result] = deploy([...nodes(1), disks, csiNode], [db(3, { storageClassName: 'disks' })]).workloads;
    expect(result).toMatchObject({ placed: 2, message: '0/1 nodes are available: 1 node(s) exceed max volume count.' });
  });

  test("a volume's zone label confines its pod", () => {
    const volume = {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: 'pv', labels: { [ZONE]: 'b' } },
      spec: { capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'] },
    };
    expect(messageOf([node('n1', { zone: 'a' }), volume], [db(1, { volumeName: 'pv' })], '1.34')).toBe(
      '0/1 nodes are available: 1 node(s) had no available volume zone.',
    );
  });

  test('two pods cannot attach one inline disk on a node', () => {
    const volumes = [{ name: 'data', gcePersistentDisk: { pdName: 'disk' } }];
    expect(messageOf(nodes(1), [replicaSet('web', { replicas: 2, volumes })], '1.34')).toBe(
      '0/1 nodes are available: 1 node(s) had no available disk.',
    );
  });
});

test('a gated pod is never tried', () => {
  expect(rulesOf(deploy(nodes(1), [pod('tool', { schedulingGates: [{ name: 'example.com/queue' }] })]))).toEqual(['scheduling-gated']);
});
