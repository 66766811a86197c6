import {
  HOST,
  REQUIRED,
  ZONE,
  autoscaler,
  avoids,
  budget,
  check,
  daemonSet,
  deployment,
  explanationOf,
  fixesOf,
  inputOf,
  manifestsOf,
  node,
  nodes,
  object,
  pod,
  quota,
  replicaSet,
  rolling,
  rulesOf,
  spread,
  statefulSet,
  term,
} from './builders';
import { NodeInventory } from '../../src';
import { checkManifests } from '../../src/analysis/check';
import { headroomOf } from '../../src/analysis/headroom';

const verdictsOf = (cluster, app, whatIfs = {}) => check(cluster, app, { whatIfs }).scenarios.map(({ verdict }) => verdict);
const only = (whatIfs) => ({ whatIfs: { rollouts: false, ...whatIfs } });
const threeZones = nodes(6, (index) => ({ zone: 'abc'[index % 3] }));

describe('rollouts', () => {
  test.each([
    [undefined, 'unschedulable'],
    [rolling(0, 1), 'schedulable'],
    [rolling(1, 1), 'schedulable'],
    [{ type: 'Recreate' }, 'schedulable'],
  ])('one replica on each node with the strategy %j is %s', (strategy, verdict) => {
    expect(verdictsOf(nodes(3), [deployment('web', { replicas: 3, affinity: avoids('web'), spec: { strategy } })])).toEqual([verdict]);
  });

  test('from four replicas the default strategy lets one go', () => {
    expect(verdictsOf(nodes(4), [deployment('web', { replicas: 4, affinity: avoids('web') })])).toEqual(['schedulable']);
  });

  test("matchLabelKeys lets a new pod share an old one's node", () => {
    const affinity = { podAntiAffinity: { [REQUIRED]: [{ ...term('web'), matchLabelKeys: ['pod-template-hash'] }] } };
    expect(verdictsOf(nodes(3), [deployment('web', { replicas: 3, affinity })])).toEqual(['schedulable']);
  });

  test('a DaemonSet that surges meets its own host port', () => {
    const agent = (updateStrategy) => [daemonSet('agent', { ports: [{ containerPort: 80, hostPort: 80 }], spec: { updateStrategy } })];
    expect([undefined, rolling(1, 0)].flatMap((strategy) => verdictsOf(nodes(2), agent(strategy)))).toEqual([
      'schedulable',
      'unschedulable',
    ]);
  });

  test('a deadlock fails the check, though the first deployment fits', () => {
    const report = check(nodes(1), [deployment('web', { cpu: '1500m' })]);
    expect([report.verdict, report.passed, rulesOf(report)]).toEqual(['schedulable', false, ['rollout-deadlock']]);
  });

  test("all at once, one workload's surge can take the room that another gave up", () => {
    const app = [
      deployment('a', { cpu: '1200m', spec: { strategy: rolling(0, 1) } }),
      deployment('b', { cpu: '1', spec: { strategy: rolling(1, 0) } }),
    ];
    const cluster = [node('n1', { cpu: '1200m' }), node('n2', { cpu: '1' }), node('n3', { cpu: '1' })];
    const { scenarios } = check(cluster, app, { whatIfs: { rolloutAllAtOnce: true } });
    expect(scenarios.map(({ target, verdict }) => [target, verdict === 'schedulable'])).toEqual([
      ['Deployment/default/a', true],
      ['Deployment/default/b', true],
      ['all', false],
    ]);
  });
});

describe('drains', () => {
  test('each of many alike nodes is one scenario, and a blocked budget on any one of them is found', () => {
    const report = check(nodes(150), [replicaSet('web'), budget('web', { minAvailable: 1 })], only({ drainEachNode: true }));
    expect(report.scenarios).toMatchObject([
      { kind: 'drain', target: 'n1', verdict: 'unschedulable', alike: { length: 149 } },
      { target: 'all', verdict: 'unschedulable' },
    ]);
    expect(explanationOf(report)).toContain('PodDisruptionBudget web');
  });

  test('a named node among alike ones may or may not hold the pod', () => {
    expect(verdictsOf(nodes(150), [replicaSet('web'), budget('web', { minAvailable: 1 })], { drain: ['n7'] })).toEqual([
      'order-dependent',
    ]);
  });

  test('drains in turn can fail where each alone does not', () => {
    // The first drain sends a pod to the spare node for good, and the second needs that node empty.
    const cluster = [
      node('n1', { labels: { home: 'a' } }),
      node('n2', { labels: { home: 'b' }, cpu: '3' }),
      node('spare', { cpu: '3' }),
    ];
    const likes = (home) => ({
      nodeAffinity: {
        preferredDuringSchedulingIgnoredDuringExecution: [
          { weight: 100, preference: { matchExpressions: [{ key: 'home', operator: 'In', values: [home] }] } },
        ],
      },
    });
    const app = [replicaSet('a', { cpu: '2', affinity: likes('a') }), replicaSet('b', { cpu: '3', affinity: likes('b') })];
    expect(verdictsOf(cluster, app, { drainEachNode: true })).toEqual(['schedulable', 'schedulable', 'schedulable', 'unschedulable']);
  });

  test('two budgets on a pod block it', () => {
    const app = [
      replicaSet('web', { replicas: 4 }),
      budget('web', { maxUnavailable: 2 }),
      budget('web', { minAvailable: 1 }, 'second'),
    ];
    expect(explanationOf(check(nodes(2), app, only({ drain: ['n1'] })))).toContain('more than one budget');
  });

  test('bare pods and emptyDir give warnings, and leave the verdict alone', () => {
    const here = {
      affinity: {
        nodeAffinity: {
          preferredDuringSchedulingIgnoredDuringExecution: [
            { weight: 100, preference: { matchExpressions: [{ key: HOST, operator: 'In', values: ['n1'] }] } },
          ],
        },
      },
    };
    const report = check(
      nodes(2),
      [pod('tool', here), replicaSet('web', { ...here, volumes: [{ name: 'tmp', emptyDir: {} }] })],
      only({ drain: ['n1'] }),
    );
    expect([report.passed, report.scenarios[0].verdict, rulesOf(report).sort()]).toEqual([
      true,
      'schedulable',
      ['bare-pod-lost', 'empty-dir-lost'],
    ]);
  });

  test('an unknown node is an input error that suggests the right one', () => {
    expect(() => check([node('worker-1')], [replicaSet('web')], only({ drain: ['wroker-1'] }))).toThrow('did you mean "worker-1"');
  });
});

describe('losses', () => {
  test('a lost zone still counts as a spread domain, and the fix says so', () => {
    const report = check(
      threeZones,
      [replicaSet('web', { replicas: 3, topologySpreadConstraints: spread('web') })],
      only({ loseAnyZone: true }),
    );
    expect(report.scenarios.map(({ target, verdict }) => `${target} ${verdict}`)).toEqual([
      'a unschedulable',
      'b unschedulable',
      'c unschedulable',
    ]);
    expect([rulesOf(report), fixesOf(report)[0]]).toEqual([['loss-strands-pods'], expect.stringContaining('nodeTaintsPolicy: Honor')]);
  });

  test('a zonal disk stays behind, and a regional one does not', () => {
    const volumeClaimTemplates = [
      {
        metadata: { name: 'data' },
        spec: { storageClassName: 'disks', accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      },
    ];
    const db = statefulSet('db', {
      replicas: 3,
      topologySpreadConstraints: spread('db', ZONE, { nodeTaintsPolicy: 'Honor' }),
      spec: { volumeClaimTemplates },
    });
    const disks = (parameters) =>
      object('storage.k8s.io/v1', 'StorageClass', 'disks', {
        provisioner: 'example.com/disk',
        volumeBindingMode: 'WaitForFirstConsumer',
        parameters,
      });
    const rules = [{}, { 'replication-type': 'regional-pd' }].map((parameters) =>
      rulesOf(check([...threeZones, disks(parameters)], [db], only({ loseAnyZone: true }))),
    );
    expect(rules).toEqual([['loss-strands-pods', 'stateful-set-waits'], ['stateful-set-waits']]);
  });

  test.each([
    ['1.31', undefined, 340],
    ['1.32', undefined, 350],
    ['1.34', 10, 310],
  ])('on %s with the grace period %p, eviction takes %p s', (kubernetesVersion, grace, seconds) => {
    const { scenarios } = check(nodes(2), [replicaSet('web')], {
      kubernetesVersion,
      ...only({ loseAnyNode: true, nodeMonitorGraceSeconds: grace }),
    });
    expect(scenarios).toMatchObject([
      { verdict: 'schedulable', outages: ['ReplicaSet/default/web'], evictions: [{ pods: 1, afterSeconds: seconds }] },
    ]);
  });

  test('a NoExecute taint evicts whoever does not tolerate it, and NoSchedule nobody', () => {
    const app = [
      replicaSet('web'),
      replicaSet('slow', { tolerations: [{ key: 'k', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 60 }] }),
      replicaSet('stays', { tolerations: [{ key: 'k', operator: 'Exists' }] }),
    ];
    const [execute, schedule] = check(
      nodes(1),
      app,
      only({ taint: ['k:NoExecute', 'k:NoSchedule'].map((taint) => ({ node: 'n1', taint })) }),
    ).scenarios;
    expect(Object.fromEntries(execute.evictions!.map(({ workload, afterSeconds }) => [workload, afterSeconds]))).toEqual({
      'ReplicaSet/default/web': 0,
      'ReplicaSet/default/slow': 60,
    });
    expect([execute.verdict, schedule.verdict, schedule.evictions]).toEqual(['unschedulable', 'schedulable', undefined]);
  });
});

test('at peak all autoscalers are at their maximum together', () => {
  const app = ['a', 'b'].flatMap((name) => [deployment(name, { cpu: '500m' }), autoscaler(name, 1, 3)]);
  expect(verdictsOf(nodes(1), app, { rollouts: false, peak: true, scale: { 'Deployment/default/a': 3 } })).toEqual([
    'schedulable',
    'unschedulable',
  ]);
});

describe('autoscaled pools', () => {
  function checkPool(pool, app, whatIfs = {}) {
    const inventory = new NodeInventory();
    inventory.addPool('pool', { allocatable: { cpu: '4', memory: '16Gi', pods: '10' }, ...pool });
    return checkManifests({ inventory: inventory._resolve(), manifests: manifestsOf(app), options: only(whatIfs) }).report;
  }

  test('31 pods on nodes of 10 slots need a fourth node', () => {
    const report = checkPool({ count: 3, autoscale: { min: 0, max: 6 } }, [replicaSet('web', { replicas: 31 })]);
    expect([report.verdict, report.autoscaling]).toEqual([
      'schedulable',
      [{ pool: 'pool', present: 3, atRest: 4, atPeak: 4, removable: [] }],
    ]);
  });

  test('from zero, each new node pays for the DaemonSets', () => {
    const report = checkPool({ count: 0, autoscale: { min: 0, max: 6 } }, [replicaSet('web', { replicas: 28 }), daemonSet('agent')]);
    expect([report.autoscaling[0].atRest, report.workloads[1].desired]).toEqual([4, 4]);
  });

  test('a node that only the autoscaler adds is drained too', () => {
    const report = checkPool({ count: 0, autoscale: { max: 3 } }, [replicaSet('web'), budget('web', { minAvailable: 1 })], {
      drainEachNode: true,
    });
    expect(rulesOf(report)).toEqual(['drain-blocked']);
  });

  test('no pool grows in a lost zone', () => {
    const report = checkPool(
      { count: 0, zones: ['a', 'b'], autoscale: { max: 9 } },
      [replicaSet('web', { nodeSelector: { [ZONE]: 'a' } })],
      { loseAnyZone: true },
    );
    expect(report.scenarios.map(({ target, verdict }) => `${target} ${verdict}`)).toEqual(['a unschedulable', 'b schedulable']);
  });

  test('the maximum holds', () => {
    expect(checkPool({ count: 0, autoscale: { min: 0, max: 3 } }, [replicaSet('web', { replicas: 31 })]).workloads[0].placed).toBe(30);
  });

  test('the peak is counted by zone, and spare nodes are named', () => {
    const app = [deployment('web', { topologySpreadConstraints: spread('web') }), autoscaler('web', 2, 50)];
    const { autoscaling } = checkPool({ count: 4, zones: ['a', 'b'], autoscale: { min: 2, max: 10 } }, app);
    expect(autoscaling.map(({ zone, atRest, atPeak, removable }) => [zone, atRest, atPeak, removable.length])).toEqual([
      ['a', 1, 3, 1],
      ['b', 1, 3, 1],
    ]);
  });
});

test.each([
  [{ cpu: '600m' }, [], 5, 'cpu'],
  [{ affinity: avoids('web') }, [], 1, 'nodes that anti-affinity allows'],
  [{}, [quota({ pods: '4' })], 3, 'pods in ResourceQuota budget'],
])('headroom of %j beside %j is %p, limited by %s', (props, more, additionalReplicas, limit) => {
  expect(headroomOf(inputOf(nodes(2), [deployment('web', props), ...more]), 'Deployment/default/web')).toMatchObject({
    additionalReplicas,
    limitedBy: `It runs out of ${limit}.`,
  });
});
