import { load } from 'js-yaml';
import { BinPackingScheduler } from '../../../src/constructs/cluster';
import { deployment, newChart, synthesized } from '../../constructs/builders';
import { node } from '../../inventory/builders';
import { ControlPlane, deploy } from '../control-plane';
import { STOCK_CONFIG } from '../control-plane/scheduler';

const NODES = ['n1', 'n2', 'n3', 'n4', 'n5', 'n6'].map((name) => node(name, { 'kubernetes.io/os': 'linux' }));
const POD = { containers: [{ name: 'main', image: 'example.com/app:1', resources: { requests: { cpu: '500m', memory: '256Mi' } } }] };

let cluster: ControlPlane;
beforeAll(async () => {
  cluster = await ControlPlane.start({ rbac: true, scheduler: false });
  // As on a real cluster, the default scheduler holds the stock lease.
  await cluster.startScheduler({ ...STOCK_CONFIG, leaderElection: { leaderElect: true } });
}, 240_000);
afterAll(() => cluster?.stop());

function synthesize(name: string) {
  const { app, chart } = newChart();
  new BinPackingScheduler(chart, 'scheduler', { name, kubernetesVersion: cluster.version, workloads: [deployment(chart, 'packed', { replicas: 12, pod: POD })] });
  const [packed, ...objects] = synthesized(app);
  return { packed, objects, config: load(objects.find(({ kind }) => kind === 'ConfigMap').data['config.yaml']) as any };
}

const leaseOf = (name: string) => cluster.get({ apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata: { name, namespace: 'kube-system' } });

test('with its own account and lease, it runs beside the default scheduler and fills fewer nodes', async () => {
  const { app, chart } = newChart();
  deployment(chart, 'spread', { replicas: 12, pod: POD });
  await deploy(cluster, [...NODES, ...synthesized(app)]);
  expect(new Set(cluster.nodesOf('Deployment/default/spread')).size).toBe(6);
  await cluster.reset();

  const { packed, objects, config } = synthesize('packer');
  await deploy(cluster, [...NODES, ...objects]);
  expect(cluster.nodesOf('Deployment/kube-system/packer')).toHaveLength(2);
  const scheduler = await cluster.startScheduler(config, await cluster.kubeconfigFor('kube-system', 'packer'));
  await cluster.create(packed);
  await cluster.until(() => cluster.nodesOf('Deployment/default/packed').length === 12, 'the packed pods');
  expect(new Set(cluster.nodesOf('Deployment/default/packed')).size).toBe(2);

  const { spec: { holderIdentity, renewTime } } = await leaseOf('packer');
  await cluster.until(async () => (await leaseOf('packer')).spec.renewTime !== renewTime, 'the lease to be renewed');
  expect((await leaseOf('packer')).spec.holderIdentity).toBe(holderIdentity);
  expect((await leaseOf('kube-scheduler')).spec.holderIdentity).not.toBe(holderIdentity);
  expect(scheduler.log()).not.toMatch(/forbidden/);
  scheduler.stop();
  await cluster.reset();
});

test('without the lease rule it never leads, and schedules nothing', async () => {
  const { packed, objects, config } = synthesize('leaseless');
  await deploy(cluster, [...NODES, ...objects.filter(({ metadata }) => metadata.name !== 'leaseless-lease')]);
  await cluster.create(packed);
  const scheduler = await cluster.startScheduler(config, await cluster.kubeconfigFor('kube-system', 'leaseless'));
  const refusals = () => scheduler.log().match(/leases.coordination.k8s.io \\?"leaseless\\?" is forbidden/g) ?? [];
  await cluster.until(() => refusals().length >= 3 && cluster.podsOf('Deployment/default/packed').length === 12, 'the lease to be refused');
  expect(cluster.nodesOf('Deployment/default/packed')).toEqual([]);
  await expect(leaseOf('leaseless')).rejects.toMatchObject({ status: 404 });
});
