import { Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import { HOSTNAME, PREFERRED, REQUIRED, ZONE, deployment, named, newChart, plusDeployment, podSpecOf, resource, synthesized, template } from './builders';
import { Placement, SpreadAcrossNodes, SpreadAcrossZones } from '../../src/constructs';

const WEB = { matchLabels: { app: 'web' } };
const job = (chart: Chart, labels: object = { app: 'job' }) => resource(chart, 'batch/v1', 'Job', 'job', { spec: { template: template('job', {}, labels) } });

describe('SpreadAcrossNodes', () => {
  test('is required anti-affinity to the workload\'s own pods, and preferred on request', () => {
    const { app, chart } = newChart();
    new SpreadAcrossNodes(chart, 'hard', { workloads: [deployment(chart, 'web')] });
    new SpreadAcrossNodes(chart, 'soft', { workloads: [deployment(chart, 'api')], soft: true, weight: 30 });
    expect(podSpecOf(app, 'web').affinity).toEqual({ podAntiAffinity: { [REQUIRED]: [{ labelSelector: WEB, topologyKey: HOSTNAME }] } });
    expect(podSpecOf(app, 'api').affinity.podAntiAffinity).toEqual({ [PREFERRED]: [expect.objectContaining({ weight: 30 })] });
    expect(named(app, 'api').spec.strategy).toBeUndefined();
  });

  const ROOM = { maxSurge: 0, maxUnavailable: 1 };
  const STOCK = { maxSurge: '25%', maxUnavailable: '25%' };

  test.each([
    ['makes room for two replicas', { replicas: 2 }, ROOM],
    ['makes room for three', { replicas: 3 }, ROOM],
    ['gives a single replica no downtime', { replicas: 1 }, STOCK],
    ['leaves four, where the stock strategy has room', { replicas: 4 }, STOCK],
    ['keeps a chosen strategy', { replicas: 3, strategy: kplus.DeploymentStrategy.rollingUpdate({ maxSurge: kplus.PercentOrAbsolute.absolute(2) }) }, { ...STOCK, maxSurge: 2 }],
    ['keeps Recreate', { replicas: 3, strategy: kplus.DeploymentStrategy.recreate() }, undefined],
  ])('for rollouts, it %s', (_, props, rollingUpdate) => {
    const { app, chart } = newChart();
    new SpreadAcrossNodes(chart, 'spread', { workloads: [plusDeployment(chart, 'web', props)] });
    expect(named(app, 'web').spec.strategy.rollingUpdate).toEqual(rollingUpdate);
  });

  test.each([[2, ROOM], [1, { maxSurge: '25%', maxUnavailable: '50%' }]])('an autoscaler from %d replicas can roll out at every size', (minReplicas, room) => {
    const { app, chart } = newChart();
    const web = plusDeployment(chart, 'web');
    new SpreadAcrossNodes(chart, 'spread', { workloads: [web] });
    new kplus.HorizontalPodAutoscaler(chart, 'scaler', { target: web, minReplicas, maxReplicas: 3 });
    expect(named(app, 'web').spec.strategy.rollingUpdate).toEqual(room);
  });

  test('does not repeat a term that the workload has', () => {
    const { app, chart } = newChart();
    const web = plusDeployment(chart, 'web');
    web.scheduling.spread();
    new SpreadAcrossNodes(chart, 'spread', { workloads: [web, chart] });
    expect(podSpecOf(app, 'web').affinity.podAntiAffinity[REQUIRED]).toHaveLength(1);
  });

  test('refuses a selector that also catches another workload, but not one in another namespace', () => {
    const { app, chart } = newChart();
    new SpreadAcrossNodes(chart, 'spread', { workloads: [deployment(chart, 'web')] });
    deployment(new Chart(app, 'other', { namespace: 'other' }), 'twin', { labels: { app: 'web' } });
    expect(() => app.synth()).not.toThrow();
    deployment(chart, 'canary', { labels: { app: 'web', track: 'canary' } });
    expect(() => app.synth()).toThrow(/"chart\/spread".*\(app=web\) also matches the pods of Deployment\/default\/canary.*a label of their own/);
  });

  test('bare pods under one rule are each other\'s replicas', () => {
    const { app, chart } = newChart();
    ['a', 'b'].forEach((name) => resource(chart, 'v1', 'Pod', name, template('web')));
    new SpreadAcrossNodes(chart, 'spread', { workloads: [chart] });
    expect(podSpecOf(app, 'b').affinity.podAntiAffinity[REQUIRED][0].labelSelector).toEqual(WEB);
  });

  test('a Job without labels is selected by its name', () => {
    const { app, chart } = newChart();
    new SpreadAcrossNodes(chart, 'spread', { workloads: [job(chart, {})] });
    expect(podSpecOf(app, 'job').affinity.podAntiAffinity[REQUIRED][0].labelSelector).toEqual({ matchLabels: { 'batch.kubernetes.io/job-name': 'job' } });
  });

  test.each<[string, (chart: Chart) => any, RegExp]>([
    ['a DaemonSet', (chart) => new kplus.DaemonSet(chart, 'agent', { containers: [{ image: 'agent' }] }), /already runs one pod on each node/],
    ['pods without labels', (chart) => resource(chart, 'v1', 'Pod', 'bare', { spec: template('bare').spec }), /no labels to select them by/],
    ['a nodeName', (chart) => deployment(chart, 'web', { pod: { nodeName: 'a' } }), /bypasses the scheduler.*PinToNodes/],
  ])('refuses %s', (_, make, cure) => {
    const { app, chart } = newChart();
    new SpreadAcrossNodes(chart, 'spread', { workloads: [make(chart)] });
    expect(() => app.synth()).toThrow(cure);
  });
});

describe('an even spread', () => {
  test('ignores tainted nodes and, in a Deployment, the pods of other revisions', () => {
    const { app, chart } = newChart();
    const workloads = [deployment(chart, 'web'), job(chart)];
    new SpreadAcrossZones(chart, 'zones', { workloads, minDomains: 3 });
    new SpreadAcrossNodes(chart, 'nodes', { workloads, maxSkew: 2, soft: true });
    const shared = { labelSelector: WEB, nodeTaintsPolicy: 'Honor', matchLabelKeys: ['pod-template-hash'] };
    expect(podSpecOf(app, 'web').topologySpreadConstraints).toEqual([
      { ...shared, topologyKey: ZONE, maxSkew: 1, minDomains: 3, whenUnsatisfiable: 'DoNotSchedule' },
      { ...shared, topologyKey: HOSTNAME, maxSkew: 2, whenUnsatisfiable: 'ScheduleAnyway' },
    ]);
    expect(podSpecOf(app, 'job').topologySpreadConstraints[0].matchLabelKeys).toBeUndefined();
  });

  const own = { topologyKey: ZONE, maxSkew: 3, whenUnsatisfiable: 'DoNotSchedule', labelSelector: WEB };

  test('narrows a constraint on the same key, since Kubernetes allows only one', () => {
    const { app, chart } = newChart();
    const workloads = [deployment(chart, 'web', { pod: { topologySpreadConstraints: [own] } })];
    [2, 5].forEach((maxSkew) => new SpreadAcrossZones(chart, `skew${maxSkew}`, { workloads, maxSkew }));
    expect(podSpecOf(app, 'web').topologySpreadConstraints).toEqual([{ ...own, maxSkew: 2 }]);
  });

  test('refuses to replace one that counts other pods', () => {
    const { app, chart } = newChart();
    const topologySpreadConstraints = [{ ...own, labelSelector: { matchLabels: { tier: 'front' } } }];
    new SpreadAcrossZones(chart, 'zones', { workloads: [deployment(chart, 'web', { pod: { topologySpreadConstraints } })] });
    expect(() => app.synth()).toThrow(/allows only one such constraint/);
  });
});

describe('a disruption budget', () => {
  test('goes beside each workload that has replicas, as they are at synth', () => {
    const { app, chart } = newChart();
    new SpreadAcrossZones(app, 'zones', { workloads: [app], disruptionBudget: { minAvailablePercent: 50 } });
    const shop = new Chart(app, 'shop', { namespace: 'shop' });
    deployment(shop, 'web');
    job(chart);
    Placement.exempt(deployment(chart, 'exempt'));
    expect(synthesized(app).filter(({ kind }) => kind === 'PodDisruptionBudget')).toEqual([shop.toJson()[1]]);
    expect(shop.toJson()[1]).toEqual({
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name: 'web-deployment', namespace: 'shop' },
      spec: { minAvailable: '50%', selector: WEB },
    });
  });

  test.each<[string, (chart: Chart, workloads: any[]) => unknown]>([
    ['the user\'s', (chart) => resource(chart, 'policy/v1', 'PodDisruptionBudget', 'own', { spec: { selector: {}, maxUnavailable: 1 } })],
    ['another construct\'s', (chart, workloads) => new SpreadAcrossNodes(chart, 'nodes', { workloads, disruptionBudget: { maxUnavailable: 1 } })],
  ])('is refused on top of %s', (_, addBudget) => {
    const { app, chart } = newChart();
    const workloads = [deployment(chart, 'web')];
    new SpreadAcrossZones(chart, 'zones', { workloads, disruptionBudget: { maxUnavailable: 1 } });
    addBudget(chart, workloads);
    expect(() => app.synth()).toThrow(/under two budgets can never be evicted/);
  });

  test('is refused for a Job that is named', () => {
    const { app, chart } = newChart();
    new SpreadAcrossZones(chart, 'zones', { workloads: [job(chart)], disruptionBudget: { maxUnavailable: 1 } });
    expect(() => app.synth()).toThrow(/needs replicas to count/);
  });
});

test.each<[any, object, RegExp]>([
  [SpreadAcrossNodes, { maxSkew: 0 }, /maxSkew is 0; give a whole number from 1/],
  [SpreadAcrossNodes, { maxSkew: 1, soft: true, weight: 5 }, /an even spread has no weight/],
  [SpreadAcrossZones, { soft: true, minDomains: 3 }, /minDomains only for a hard spread/],
  [SpreadAcrossZones, { disruptionBudget: { maxUnavailable: 1, minAvailable: 1 } }, /exactly one limit/],
  [SpreadAcrossZones, { disruptionBudget: {} }, /exactly one limit/],
  [SpreadAcrossZones, { disruptionBudget: { maxUnavailable: 0 } }, /maxUnavailable is 0/],
])('%p refuses %j', (Rule, props, cure) => {
  const { chart } = newChart();
  expect(() => new Rule(chart, 'rule', { workloads: [chart], ...props })).toThrow(cure);
});
