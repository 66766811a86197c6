import {
  PREFERRED,
  avoids,
  check,
  daemonSet,
  deploy,
  deployment,
  explanationOf,
  fixesOf,
  inputOf,
  joins,
  node,
  nodes,
  object,
  pod,
  priorityClass,
  replicaSet,
  rulesOf,
  spread,
} from './builders';
import { FailOn } from '../../src';
import { checkManifests } from '../../src/analysis/check';
import { withFix } from '../../src/analysis/fixes/apply-fix';

describe('near misses', () => {
  test.each([
    [
      { 'node-role.kubernetes.io/infra': '' },
      { 'node-role.kubernetes.io/infra': 'true' },
      'select node-role.kubernetes.io/infra=true',
    ],
    [
      { 'node-role.kubernetes.io/master': '' },
      { 'node-role.kubernetes.io/control-plane': '' },
      'select node-role.kubernetes.io/control-plane=""',
    ],
    [{ disktpye: 'ssd' }, { disktype: 'ssd' }, 'select disktype=ssd'],
  ])('%j against %j is corrected', (nodeSelector, labels, fix) => {
    expect(fixesOf(deploy(nodes(1, { labels }), [replicaSet('web', { nodeSelector })]))[0]).toContain(fix);
  });

  test('a toleration for the old name of a taint is pointed out', () => {
    const cluster = nodes(1, { taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }] });
    const report = deploy(cluster, [
      replicaSet('web', { tolerations: [{ key: 'node-role.kubernetes.io/master', operator: 'Exists' }] }),
    ]);
    expect(explanationOf(report)).toContain('Its toleration has the key node-role.kubernetes.io/master');
  });
});

test('every reason is given for each group of nodes, with the shortfall in numbers', () => {
  const cluster = [...nodes(5, { labels: { disk: 'ssd' } }), node('odd', { cpu: '1', taints: [{ key: 'k', effect: 'NoSchedule' }] })];
  const report = deploy(cluster, [replicaSet('web', { cpu: '2500m', nodeSelector: { disk: 'ssd' } })]);
  expect(report.findings[0].nodes).toEqual([
    { names: ['n1', 'n2', 'n3'], count: 5, reasons: ['too little cpu (2 free)'] },
    {
      names: ['odd'],
      count: 1,
      reasons: ['taint k:NoSchedule is not tolerated', 'does not match disk=ssd', 'too little cpu (1 free)'],
    },
  ]);
  expect(explanationOf(report)).toContain('500m cpu short');
});

test('bystanders are left out of the smallest conflict', () => {
  const app = [
    replicaSet('cache', { replicas: 2, affinity: avoids('cache') }),
    replicaSet('bystander'),
    replicaSet('backend', { cpu: '1', affinity: avoids('cache') }),
  ];
  expect(explanationOf(deploy(nodes(2), app))).toMatch(/does not fit is (backend with cache|cache with backend)\./);
});

test('pods that wait only for their target are listed under it', () => {
  const report = deploy(nodes(2), [
    replicaSet('edge', { affinity: joins('front') }),
    replicaSet('front', { affinity: joins('db') }),
    replicaSet('db', { cpu: '9' }),
  ]);
  expect(report.findings.map(({ workload, dependents }) => [workload, dependents.sort()])).toEqual([
    ['ReplicaSet/default/db', ['ReplicaSet/default/edge', 'ReplicaSet/default/front']],
  ]);
});

test('many failures of one cause are one finding, whose fix covers them all', () => {
  const app = Array.from({ length: 30 }, (_, index) => replicaSet(`app-${index}`, { cpu: '1' }));
  const report = deploy(nodes(5), app);
  expect([report.findings.length, report.findings[0].sameCause.length, fixesOf(report)[0]]).toEqual([1, 19, 'add 10 nodes like n1']);
});

test('shortages in pools that have nothing in common are separate findings', () => {
  const cluster = ['a', 'b'].map((pool) => node(pool, { labels: { pool } }));
  const { findings } = deploy(
    cluster,
    ['a', 'b'].map((pool) => replicaSet(pool, { replicas: 3, cpu: '1', nodeSelector: { pool } })),
  );
  expect(findings.map(({ fixes }) => fixes[0].description)).toEqual(['add 1 node like a', 'add 1 node like b']);
});

test.each([
  ['too few nodes', nodes(2), [deployment('web', { replicas: 3, affinity: avoids('web') })]],
  ['a taint', nodes(2, { taints: [{ key: 'k', effect: 'NoSchedule' }] }), [deployment('web', { replicas: 2, cpu: '1500m' })]],
  ['an order', nodes(2), [deployment('small', { replicas: 4, cpu: '500m' }), replicaSet('large', { cpu: '2' })]],
])('with any fix for %s applied, the whole check passes', (_, cluster, app) => {
  const input = inputOf(cluster, app);
  const { fixes } = checkManifests(input).report.findings[0];
  expect(fixes.length).toBeGreaterThan(0);
  expect(fixes.map((fix) => checkManifests(withFix(input, fix)).report.passed)).toEqual(fixes.map(() => true));
});

test.each([
  ['selector-misses-pods', [replicaSet('web', { affinity: avoids('wbe') })]],
  ['selector-misses-pods', [replicaSet('web', { topologySpreadConstraints: spread('other') })]],
  [
    'preference-unmet',
    [
      replicaSet('web', {
        affinity: {
          nodeAffinity: { [PREFERRED]: [{ weight: 1, preference: { matchExpressions: [{ key: 'gpu', operator: 'Exists' }] } }] },
        },
      }),
    ],
  ],
  ['daemon-set-without-nodes', [daemonSet('agent', { nodeSelector: { gpu: 'yes' } })]],
  ['millibyte-quantity', [replicaSet('web', { memory: '400m' })]],
  ['unknown-scheduler', [replicaSet('web', { schedulerName: 'volcano' })]],
  ['preempts-pods', [replicaSet('web', { cpu: '2', priorityClassName: 'high' }), priorityClass('high', 1)]],
  [
    'shared-single-node-volume',
    [
      replicaSet('web', { replicas: 2, volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] }),
      object('v1', 'PersistentVolumeClaim', 'data', {
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      }),
    ],
  ],
])('%s is a warning, which fails only on request', (rule, app) => {
  const cluster = [node('n1', { zone: 'a' }), pod('old', { nodeName: 'n1', cpu: '1' })];
  const report = check(cluster, app);
  expect([rulesOf(report), report.passed, check(cluster, app, { failOn: FailOn.WARNING }).passed]).toEqual([[rule], true, false]);
});

test('devices are named as an assumption, though a pod without them is alike in all else', () => {
  const { assumptions } = check(nodes(1), [pod('plain'), pod('device', { resourceClaims: [{ name: 'gpu', resourceClaimName: 'gpu' }] })]);
  expect(assumptions).toContainEqual(expect.stringContaining('resourceClaims'));
});

describe('acceptance', () => {
  const huge = (annotations?) => replicaSet('huge', { cpu: '9', annotations });
  const accept = [{ rule: 'pod-too-large', workload: 'ReplicaSet/default/huge', reason: 'its nodes come in May' }];

  test('an option or an annotation lets a finding pass, and the verdict stands', () => {
    for (const report of [
      check(nodes(1), [huge()], { accept }),
      check(nodes(1), [huge({ 'cdk8s-placement/accept-pod-too-large': 'its nodes come in May' })]),
    ]) {
      expect(report).toMatchObject({
        passed: true,
        verdict: 'unschedulable',
        findings: [],
        accepted: [{ acceptedBecause: 'its nodes come in May' }],
      });
    }
  });

  test("an accepted failure does not hide another workload's deadlock", () => {
    expect(rulesOf(check(nodes(1), [huge(), deployment('web', { cpu: '1500m' })], { accept }))).toEqual(['rollout-deadlock']);
  });

  test('one that matches nothing is a warning', () =>
    expect(rulesOf(check(nodes(1), [replicaSet('web')], { accept }))).toEqual(['unused-acceptance']));
  test('one without a reason is an error', () =>
    expect(() => check(nodes(1), [huge()], { accept: [{ ...accept[0], reason: ' ' }] })).toThrow('gives no reason'));
});

test('no workload at all is never a pass', () => {
  expect(() => check(nodes(1), [priorityClass('high', 1)])).toThrow('no workload');
});
