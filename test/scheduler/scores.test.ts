import { checkManifests } from '../../src/analysis/check';
import { PREFERRED, deployment, inputOf, node, nodes, object, pod, term } from '../analysis/builders';

function podsPerNode(cluster, app) {
  const layout = checkManifests(inputOf(cluster, app, { whatIfs: { rollouts: false } })).layout();
  return layout.nodes.map(({ pods }) => pods.filter(({ own }) => own).reduce((sum, { count }) => sum + count, 0));
}

const small = { cpu: '100m', memory: '400Mi' };

test('replicas spread by default', () =>
  expect(podsPerNode(nodes(3), [deployment('web', { replicas: 6, ...small })])).toEqual([2, 2, 2]));

test('the emptier node wins', () => {
  expect(podsPerNode([...nodes(2), pod('old', { nodeName: 'n1', cpu: '1', memory: '4Gi' })], [deployment('web', small)])).toEqual([
    0, 1,
  ]);
});

test('a PreferNoSchedule taint outweighs the spreading', () => {
  const cluster = [node('a', { taints: [{ key: 'k', effect: 'PreferNoSchedule' }] }), node('b')];
  expect(podsPerNode(cluster, [deployment('web', { replicas: 3, ...small })])).toEqual([0, 3]);
});

test("a running pod's preferred affinity draws a newcomer", () => {
  const affinity = { podAffinity: { [PREFERRED]: [{ weight: 1, podAffinityTerm: term('web') }] } };
  expect(podsPerNode([...nodes(2), pod('old', { nodeName: 'n1', cpu: '1', affinity })], [deployment('web', small)])).toEqual([1, 0]);
});

test('a large image draws a pod to the fuller node that has it', () => {
  const cached = node('a');
  Object.assign(cached.status, { images: [{ names: ['example.com/app:1'], sizeBytes: 2 ** 31 }] });
  expect(podsPerNode([cached, node('b'), pod('old', { nodeName: 'a', ...small })], [deployment('web', small)])).toEqual([1, 0]);
});

test('a MostAllocated profile in a ConfigMap packs the pods that name it', () => {
  const pluginConfig = [
    { name: 'NodeResourcesFit', args: { scoringStrategy: { type: 'MostAllocated' } } },
    { name: 'PodTopologySpread', args: { defaultingType: 'List' } },
  ];
  const config = {
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    profiles: [{ schedulerName: 'packer', pluginConfig }],
  };
  const app = [
    object('v1', 'ConfigMap', 'packer', { data: { 'config.json': JSON.stringify(config) } }),
    deployment('web', { replicas: 6, schedulerName: 'packer', ...small }),
  ];
  expect(podsPerNode(nodes(3), app).sort()).toEqual([0, 0, 6]);
});
