import { ApiObject, Chart } from 'cdk8s';
import { load } from 'js-yaml';
import { INFRA, PREFERRED, REQUIRED, deployment, named, newChart, podSpecOf, resource, synthesized } from './builders';
import { OPERATOR_RESOURCES, kafkaWith, withSpec } from './operator-resources';
import {
  AvoidNodes, CoLocateWith, InfraPlacement, Placement, PreferNodes, SpreadAcrossNodes, SpreadAcrossZones, TolerateTaint,
} from '../../src/constructs';
import { selectsNode } from '../../src/kubernetes/selectors';
import { blockingTaints } from '../../src/kubernetes/taints';
import { findPodSources } from '../../src/workloads/kinds';

const { router, registry, monitoring, rollout, postgres, kafkaPool, elasticsearch } = OPERATOR_RESOURCES;
const infra = (chart: Chart, workloads: ApiObject[]) => new InfraPlacement(chart, 'infra', { workloads });
const spread = (chart: Chart, workloads: ApiObject[]) => new SpreadAcrossNodes(chart, 'spread', { workloads });
const avoid = (chart: Chart, workloads: ApiObject[]) => new AvoidNodes(chart, 'avoid', { workloads, labels: { spot: 'true' } });

function placed(manifest: any, rule: (chart: Chart, workloads: ApiObject[]) => unknown, ...others: any[]): any {
  const { app, chart } = newChart();
  rule(chart, [new ApiObject(chart, 'resource', manifest)]);
  others.forEach((other) => new ApiObject(chart, other.kind, other));
  return synthesized(app)[0];
}

test.each(Object.entries(OPERATOR_RESOURCES))('what InfraPlacement writes to a %s is what the checker reads back', (_, manifest) => {
  const { sources } = findPodSources([{ object: placed(manifest, infra), locate: () => ({}) }]);
  expect(sources.length).toBeGreaterThan(0);
  const linux = { 'kubernetes.io/os': 'linux' };
  for (const { source: { template: { spec } } } of sources) {
    expect([{ ...linux, [INFRA]: '' }, linux].map((labels) => selectsNode(spec!, { name: 'node', labels }))).toEqual([true, false]);
    expect(blockingTaints([{ key: INFRA, value: 'reserved', effect: 'NoExecute' }], spec!.tolerations)).toEqual([]);
  }
});

test('a router\'s selector is a LabelSelector', () => {
  const own = { nodePlacement: { nodeSelector: { matchLabels: { edge: 'true' } } } };
  expect(placed(withSpec(router, own), infra).spec.nodePlacement.nodeSelector).toEqual({ matchLabels: { edge: 'true', [INFRA]: '' } });
});

test('the monitoring ConfigMap keeps its settings, and a disabled component is left alone', () => {
  const config: any = load(placed(monitoring, infra).data['config.yaml']);
  expect(config).toMatchObject({ enableUserWorkload: true, prometheusK8s: { retention: '7d', nodeSelector: { [INFRA]: '' } } });
  expect(config.telemeterClient).toEqual({ enabled: false });
});

test('CloudNativePG gets its own shape of affinity', () => {
  const { spec } = placed(postgres, (chart, workloads) => [infra, spread, avoid].map((rule) => rule(chart, workloads)));
  expect(Object.keys(spec.affinity).sort()).toEqual(['additionalPodAntiAffinity', 'nodeAffinity', 'nodeSelector', 'tolerations']);
});

describe('what an operator would drop once a field is set is written out', () => {
  test('the registry\'s required anti-affinity', () => {
    expect(placed(registry, avoid).spec.affinity.podAntiAffinity[REQUIRED]).toHaveLength(1);
    expect(placed(registry, infra).spec.affinity).toBeUndefined();
  });

  test('the preferred anti-affinity of each Elasticsearch node set', () => {
    const { nodeSets } = placed(elasticsearch, avoid).spec;
    expect(nodeSets.map(({ podTemplate }: any) => podTemplate.spec.affinity.podAntiAffinity[PREFERRED].length)).toEqual([1, 1]);
  });

  test('the pod template that a Kafka pool inherits', () => {
    const kafka = kafkaWith({ template: { pod: { priorityClassName: 'high', tolerations: [{ key: 'kafka', operator: 'Exists' }] } } });
    const { pod } = placed(kafkaPool, (chart, workloads) => new TolerateTaint(chart, 'spot', { workloads, key: 'spot' }), kafka).spec.template;
    expect(pod).toEqual({ priorityClassName: 'high', tolerations: ['kafka', 'spot'].map((key) => ({ key, operator: 'Exists' })) });
  });
});

test('a canary Rollout gets room to roll out, and spreads by its own revision label', () => {
  const { spec } = placed(rollout, (chart, workloads) => [spread(chart, workloads), new SpreadAcrossZones(chart, 'zones', { workloads })]);
  expect(spec.strategy.canary).toEqual({ steps: [{ setWeight: 20 }], maxSurge: 0, maxUnavailable: 1 });
  expect(spec.template.spec.topologySpreadConstraints[0].matchLabelKeys).toEqual(['rollouts-pod-template-hash']);
});

test('a Rollout with a workloadRef takes its rules through that workload', () => {
  const { app, chart } = newChart();
  deployment(chart, 'web', { replicas: 0 });
  const borrower = resource(chart, 'argoproj.io/v1alpha1', 'Rollout', 'canary', { spec: { workloadRef: { kind: 'Deployment', name: 'web' } } });
  new SpreadAcrossNodes(chart, 'spread', { workloads: [chart] });
  expect(podSpecOf(app, 'web').affinity).toBeDefined();
  infra(chart, [borrower]);
  expect(() => app.synth()).toThrow(/its pod template is that of Deployment\/default\/web/);
});

test('a workload can join an operator\'s pods in the namespace where they really run', () => {
  const { app, chart } = newChart('openshift-ingress-operator');
  new CoLocateWith(chart, 'join', { workloads: [deployment(chart, 'web')], target: new ApiObject(chart, 'router', router) });
  expect(podSpecOf(app, 'web').affinity.podAffinity[REQUIRED][0].namespaces).toEqual(['openshift-ingress']);
});

test.each<[any, (chart: Chart, workloads: ApiObject[]) => unknown, RegExp]>([
  [router, spread, /IngressController has no field for pod anti-affinity/],
  [router, (chart, workloads) => new InfraPlacement(chart, 'infra', { workloads, soft: true }), /no field for node affinity/],
  [monitoring, (chart, workloads) => new PreferNodes(chart, 'ssd', { workloads, labels: { disk: 'ssd' } }), /ConfigMap has no field for node affinity/],
  [{ ...monitoring, data: { 'config.yaml': 'a: [' } }, infra, /its configuration cannot be read/],
  [postgres, (chart, workloads) => new SpreadAcrossZones(chart, 'zones', { workloads, disruptionBudget: { maxUnavailable: 1 } }), /its operator makes a disruption budget already/],
])('a rule that a kind cannot express is an error (%#)', (manifest, rule, cause) => {
  expect(() => placed(manifest, rule)).toThrow(cause);
});

test('a registered kind takes rules, even if it is registered afterwards', () => {
  const { app, chart } = newChart();
  infra(chart, [resource(chart, 'example.com/v1', 'Cache', 'one', { spec: { size: 2 } })]);
  Placement.registerKind(app, { apiGroup: 'example.com', kind: 'Cache', nodeSelectorPath: 'spec.pods.nodes', tolerationsPath: 'spec.pods.tolerations' });
  expect(named(app, 'one').spec.pods).toMatchObject({ nodes: { [INFRA]: '' }, tolerations: [{ key: INFRA }, { key: INFRA }] });
});
