import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { HOSTNAME, PREFERRED, REQUIRED, ZONE, deployment, newChart, plusDeployment, podSpecOf } from './builders';
import { CoLocateWith, KeepApartFrom, SpreadAcrossNodes } from '../../src/constructs';

const byApp = (app: string) => ({ matchLabels: { app } });

function shop() {
  const { app, chart } = newChart();
  const [front, cache, db] = ['front', 'cache', 'db'].map((name) => deployment(chart, name));
  return { app, chart, front, cache, db, workloads: [front] };
}

describe('CoLocateWith', () => {
  test('joins the target\'s pods on a node, and leaves the target alone', () => {
    const { app, chart, cache, workloads } = shop();
    new CoLocateWith(chart, 'join', { workloads, target: cache });
    expect(podSpecOf(app, 'front').affinity).toEqual({ podAffinity: { [REQUIRED]: [{ labelSelector: byApp('cache'), topologyKey: HOSTNAME }] } });
    expect(podSpecOf(app, 'cache').affinity).toBeUndefined();
  });

  test.each([
    ['shop', 'data', ['data']],
    [undefined, 'data', ['data']],
    ['shop', undefined, ['default']],
    [undefined, 'default', ['default']],
    ['shop', 'shop', undefined],
  ])('from the namespace %p, finds a target in %p', (own, other, namespaces) => {
    const { app, chart } = newChart(own);
    const target = plusDeployment(new Chart(app, 'other', { namespace: other }), 'cache');
    new CoLocateWith(chart, 'join', { workloads: [plusDeployment(chart, 'front')], target, topologyKey: ZONE });
    expect(podSpecOf(app, 'front').affinity.podAffinity[REQUIRED]).toEqual([{ labelSelector: { matchLabels: target.matchLabels }, topologyKey: ZONE, namespaces }]);
  });

  test('takes a selector for pods that are deployed elsewhere', () => {
    const { app, chart, workloads } = shop();
    new CoLocateWith(chart, 'join', { workloads, selector: byApp('redis'), namespaces: ['data'], soft: true });
    expect(podSpecOf(app, 'front').affinity.podAffinity).toEqual({
      [PREFERRED]: [{ weight: 100, podAffinityTerm: { labelSelector: byApp('redis'), namespaces: ['data'], topologyKey: HOSTNAME } }],
    });
  });

  test('a scope that holds the target leaves the target out', () => {
    const { app, chart, cache } = shop();
    new CoLocateWith(chart, 'join', { workloads: [chart], target: cache });
    expect(['front', 'db', 'cache'].map((name) => podSpecOf(app, name).affinity !== undefined)).toEqual([true, true, false]);
  });

  test('a second target may be soft, and one target may be joined by two keys', () => {
    const { app, chart, cache, db, workloads } = shop();
    new CoLocateWith(chart, 'zone', { workloads, target: cache, topologyKey: ZONE });
    new CoLocateWith(chart, 'rack', { workloads, target: cache, topologyKey: 'rack' });
    new CoLocateWith(chart, 'db', { workloads, target: db, soft: true });
    expect(Object.values(podSpecOf(app, 'front').affinity.podAffinity).map((terms: any) => terms.length).sort()).toEqual([1, 2]);
  });

  test('replicas may share a zone and still keep to one a node', () => {
    const { app, chart, front, workloads } = shop();
    new CoLocateWith(chart, 'zone', { workloads, target: front, topologyKey: ZONE });
    new SpreadAcrossNodes(chart, 'spread', { workloads });
    expect(Object.keys(podSpecOf(app, 'front').affinity)).toEqual(['podAffinity', 'podAntiAffinity']);
  });

  test.each<[string, (parts: ReturnType<typeof shop>) => unknown, RegExp]>([
    ['a second hard target', ({ chart, workloads, db }) => new CoLocateWith(chart, 'db', { workloads, target: db }), /one and the same pod.*Make one rule soft/],
    ['a second hard selector', ({ chart, workloads }) => new CoLocateWith(chart, 'db', { workloads, selector: { matchLabels: { tier: 'db' } } }), /one and the same pod/],
    ['keeping apart too', ({ chart, workloads, cache }) => new KeepApartFrom(chart, 'apart', { workloads, target: cache, topologyKey: ZONE }), /contradicts keeping away/],
    ['a target that keeps apart', ({ chart, front, cache }) => new KeepApartFrom(chart, 'apart', { workloads: [cache], target: front }), /contradicts the rule of Deployment\/default\/cache/],
    ['a target that waits in turn', ({ chart, front, cache }) => new CoLocateWith(chart, 'back', { workloads: [cache], target: front }), /neither can be scheduled first/],
    ['a target whose selector catches more', ({ chart }) => deployment(chart, 'warm', { labels: { app: 'cache', tier: 'warm' } }), /also matches the pods of Deployment\/default\/warm/],
  ])('refuses %s', (_, add, cure) => {
    const parts = shop();
    new CoLocateWith(parts.chart, 'join', { workloads: parts.workloads, target: parts.cache });
    add(parts);
    expect(() => parts.app.synth()).toThrow(cure);
  });

  test.each<[string, (chart: Chart) => object, RegExp]>([
    ['several workloads as target', (chart) => ({ target: chart }), /holds 3 workloads/],
    ['a target without workloads', (chart) => ({ target: new Construct(chart, 'empty') }), /"chart\/empty" holds no workload/],
    ['a selector of its own pods', () => ({ selector: byApp('front') }), /matches its own pods/],
    ['neither target nor selector', () => ({}), /give either target/],
    ['both target and selector', (chart) => ({ target: chart, selector: byApp('a') }), /give either target/],
    ['a selector of every pod', () => ({ selector: { app: 'cache' } }), /would match every pod; write it as \{ matchLabels/],
    ['a faulty namespace', () => ({ selector: byApp('a'), namespaces: ['My Team'] }), /not a namespace's name/],
  ])('refuses %s', (_, props, cure) => {
    const { app, chart, workloads } = shop();
    expect(() => [new CoLocateWith(chart, 'join', { workloads, ...props(chart) }), app.synth()]).toThrow(cure);
  });
});

describe('KeepApartFrom', () => {
  test('avoids each of the other workloads of a scope', () => {
    const { app, chart, workloads } = shop();
    new KeepApartFrom(chart, 'apart', { workloads, target: chart });
    expect(podSpecOf(app, 'front').affinity.podAntiAffinity[REQUIRED]).toEqual(['cache', 'db'].map((name) => ({ labelSelector: byApp(name), topologyKey: HOSTNAME })));
  });

  test('a scope that holds the target does not keep the target\'s replicas apart', () => {
    const { app, chart, db } = shop();
    new KeepApartFrom(chart, 'apart', { workloads: [chart], target: db });
    expect(['front', 'cache', 'db'].map((name) => podSpecOf(app, name).affinity !== undefined)).toEqual([true, true, false]);
  });

  test('points to SpreadAcrossNodes for a workload that is its own target', () => {
    const { app, chart, front, workloads } = shop();
    new KeepApartFrom(chart, 'apart', { workloads, target: front });
    expect(() => app.synth()).toThrow(/its own target.*SpreadAcrossNodes/);
  });
});
