import { load } from 'js-yaml';
import { BinPackingScheduler, BinPackingSchedulerProps } from '../../../src/constructs/cluster';
import { InfraPlacement } from '../../../src/constructs/infra-placement';
import { deployment, newChart, podSpecIn, synthesized } from '../builders';

function synthesize(props: Partial<BinPackingSchedulerProps> = {}) {
  const { app, chart } = newChart('shop');
  deployment(chart, 'web');
  new BinPackingScheduler(chart, 'packer', { kubernetesVersion: 'v1.33.4-eks-473151a', name: 'packer', workloads: [chart], ...props });
  new InfraPlacement(chart, 'infra', { workloads: [chart] });
  const objects = synthesized(app);
  const find = (kind: string, name = 'packer') => objects.find((object) => object.kind === kind && object.metadata.name === name);
  return { objects, find, config: load(find('ConfigMap').data['config.yaml']) as any };
}

test('a chart is opted in, but for the scheduler itself, which the chart\'s other rules leave alone too', () => {
  const { find } = synthesize();
  expect(podSpecIn(find('Deployment', 'web')).schedulerName).toBe('packer');
  expect(podSpecIn(find('Deployment'))).not.toHaveProperty('schedulerName');
  expect(podSpecIn(find('Deployment'))).not.toHaveProperty('tolerations');
});

test('the image is that of the cluster\'s release', () => {
  const imageOf = (props: object) => podSpecIn(synthesize(props).find('Deployment')).containers[0].image;
  expect([{}, { kubernetesVersion: '1.34' }, { image: 'example.com/s:1' }].map(imageOf))
    .toEqual(['registry.k8s.io/kube-scheduler:v1.33.4', 'registry.k8s.io/kube-scheduler:v1.34.0', 'example.com/s:1']);
});

test('it has a lease of its own, and the right to renew just that one', () => {
  const { config, find } = synthesize({ namespace: 'platform' });
  expect(config.leaderElection).toEqual({ leaderElect: true, resourceName: 'packer', resourceNamespace: 'platform' });
  expect(find('Role', 'packer-lease')).toMatchObject({ metadata: { namespace: 'platform' }, rules: [{ resourceNames: ['packer'] }] });
  expect(find('ClusterRoleBinding', 'packer-as-kube-scheduler').metadata).not.toHaveProperty('namespace');
});

test('other weights change the profile, and restart the scheduler', () => {
  const [plain, gpu] = [synthesize(), synthesize({ resourceWeights: { 'nvidia.com/gpu': 5 } })];
  expect(gpu.config.profiles[0].pluginConfig[0].args.scoringStrategy).toEqual({ type: 'MostAllocated', resources: [{ name: 'nvidia.com/gpu', weight: 5 }] });
  expect(gpu.find('Deployment').spec.template.metadata).not.toEqual(plain.find('Deployment').spec.template.metadata);
});

test.each<[object, RegExp]>([
  [{ name: 'kube-scheduler' }, /would compete/],
  [{ kubernetesVersion: undefined }, /kubernetesVersion is missing/],
  [{ resourceWeights: { cpu: 0 } }, /from 1 to 100/],
  [{ replicas: 0 }, /replicas is 0/],
])('%j is an error that names the construct', (props, message) => {
  expect(() => synthesize(props)).toThrow(new RegExp(`^BinPackingScheduler "chart/packer".*${message.source}`));
});
