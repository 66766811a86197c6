import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { dump, load } from 'js-yaml';
import { DedicatedNodePool, NodeSetup } from '../../../src/constructs/cluster';
import { kubeletMaySet } from '../../../src/constructs/cluster/kubelet-labels';
import { formatTaint } from '../../../src/kubernetes/taints';
import { INFRA, builtInManifests, deployment, newChart, plusDeployment, resource, synthesized } from '../../constructs/builders';
import { node } from '../../inventory/builders';
import { ControlPlane, binary, deploy } from '../control-plane';

const RESTRICTED = 'node-restriction.kubernetes.io/pool';
const setup = new NodeSetup({
  name: 'infra',
  labels: { [INFRA]: '', [RESTRICTED]: 'infra', 'example.com/tier': 'infra', 'node.kubernetes.io/class': 'a' },
  taints: [{ key: INFRA, value: 'reserved' }, { key: INFRA, value: 'reserved', effect: 'NoExecute' }, { key: 'bare', effect: 'PreferNoSchedule' }],
  nodes: { autoscale: { max: 3 }, instanceType: 'm5.large' },
});
const eksctl = setup.eksctl({ clusterName: 'prod', region: 'eu-west-1' });
const folder = mkdtempSync(join(tmpdir(), 'node-setup-'));
afterAll(() => rmSync(folder, { recursive: true }));

describe('on a control plane', () => {
  let cluster: ControlPlane;
  beforeAll(async () => { cluster = await ControlPlane.start(); }, 240_000);
  afterEach(() => cluster.reset());
  afterAll(() => cluster?.stop());

  function run(script: string, ...args: string[]) {
    const PATH = [process.env.KUBE_BIN, process.env.PATH].filter(Boolean).join(delimiter);
    return promisify(execFile)('sh', ['-c', script, 'script', ...args], { env: { PATH, HOME: folder, KUBECONFIG: cluster.kubeconfig } });
  }

  async function marksOf(name: string) {
    const { metadata, spec } = await cluster.get(node(name));
    return { labels: metadata.labels, taints: (spec.taints ?? []).map(formatTaint).sort() };
  }

  test('members of every kind run in the pool that the script made, and nothing else does', async () => {
    const { app, chart } = newChart();
    const members = builtInManifests('member').map(({ apiVersion, kind, ...fields }) => resource(chart, apiVersion, kind, fields.metadata.name, fields));
    const pool = new DedicatedNodePool(chart, 'gpu', { name: 'gpu', workloads: [...members, plusDeployment(chart, 'member-plus', { replicas: 4 })] });
    deployment(chart, 'outsider', { replicas: 12 });
    await deploy(cluster, ['gpu1', 'gpu2', 'web1'].map((name) => node(name)));
    await run(pool.nodeSetup.kubectl({ nodeNames: ['gpu1', 'gpu2'] }));
    await deploy(cluster, synthesized(app));

    const hosts = cluster.pods.filter(({ metadata }) => metadata.name!.startsWith('member')).map(({ spec }) => spec.nodeName);
    expect(hosts).toHaveLength(12);
    expect(new Set(hosts)).toEqual(new Set(['gpu1', 'gpu2']));
    expect(cluster.nodesOf('Deployment/default/outsider')).toEqual(Array(12).fill('web1'));
  });

  test('the script waits for a node, and run twice leaves the right labels and taints beside the others', async () => {
    const stale = [{ key: INFRA, value: 'old', effect: 'NoSchedule' }, { key: 'other', effect: 'NoSchedule' }];
    await cluster.create(node('early', { 'example.com/tier': 'old' }, { spec: { taints: stale } }));
    const script = setup.kubectl({ nodeNames: ['early', 'late'] });
    const first = run(script);
    await cluster.until(async () => INFRA in (await marksOf('early')).labels!, 'the first node');
    await sleep(2000);
    await cluster.create(node('late'));
    await first;
    const once = await Promise.all(['early', 'late'].map(marksOf));
    await run(script);

    const taints = ['bare:PreferNoSchedule', `${INFRA}=reserved:NoExecute`, `${INFRA}=reserved:NoSchedule`];
    expect(once).toEqual([
      { labels: { ...setup._labels, 'kubernetes.io/hostname': 'early' }, taints: [...taints, 'other:NoSchedule'] },
      { labels: { ...setup._labels, 'kubernetes.io/hostname': 'late' }, taints },
    ]);
    expect(await Promise.all(['early', 'late'].map(marksOf))).toEqual(once);
  });

  test('the script fails for a node that never registers', async () => {
    await expect(run(setup.kubectl({ timeoutSeconds: 1 }), 'absent')).rejects.toThrow('no node registered as absent');
  });

  test('the step after joining sets the labels that the kubelet may not', async () => {
    await deploy(cluster, [node('eks', { 'alpha.eksctl.io/nodegroup-name': 'infra' }), node('joined'), node('bystander')]);
    await run(eksctl.afterJoin!);
    await run(setup.kubeadm().afterJoin!, 'joined');
    const marks = await Promise.all(['eks', 'joined', 'bystander'].map(marksOf));
    expect(marks.map(({ labels }) => [labels![INFRA], labels![RESTRICTED]])).toEqual([['', 'infra'], ['', 'infra'], [undefined, undefined]]);
  });
});

describe('the kubelet', () => {
  // It checks its flags and then reads its configuration, so a missing file stops it before it starts anything.
  function accepts(...flags: string[]): boolean {
    const { stderr, error } = spawnSync(binary('kubelet'), [...flags, `--config=${join(folder, 'absent.yaml')}`], { cwd: folder, encoding: 'utf8', timeout: 60_000 });
    expect(error ?? stderr).toMatch(/failed to (load kubelet config file|validate kubelet flags)/);
    return stderr.includes('failed to load kubelet config file');
  }

  test('accepts the labels and taints of every configuration, and would refuse the whole set', () => {
    const [eks, kubeadm, k3s] = [eksctl, setup.kubeadm(), setup.k3s()].map(({ config }) => load(config) as any);
    const flagOf = (labels: object) => `--node-labels=${Object.entries(labels).map((label) => label.join('=')).join()}`;
    expect(accepts(flagOf(eks.managedNodeGroups[0].labels))).toBe(true);
    expect(accepts(...kubeadm.nodeRegistration.kubeletExtraArgs.map(({ name, value }: any) => `--${name}=${value}`))).toBe(true);
    expect(accepts(`--node-labels=${k3s['node-label'].join()}`, `--register-with-taints=${k3s['node-taint'].join()}`)).toBe(true);
    expect(accepts(flagOf(setup._labels))).toBe(false);
  });

  test.each([
    'plain', 'example.com/a', 'notkubernetes.io/a', 'kubernetes.io.example.com/a', 'cluster.x-k8s.io/a', 'kubernetes.io/arch', 'kubernetes.io/role',
    'k8s.io/a', 'kops.k8s.io/a', 'node.kubernetes.io/a', 'x.node.kubernetes.io/a', 'xnode.kubernetes.io/a', 'kubelet.kubernetes.io/a', INFRA, RESTRICTED,
    'topology.kubernetes.io/zone', 'topology.kubernetes.io/rack', 'beta.kubernetes.io/instance-type', 'failure-domain.beta.kubernetes.io/region',
  ])('agrees with us on the label %s', (key) => {
    expect(accepts(`--node-labels=${key}=x`)).toBe(kubeletMaySet(key));
  });
});

test.each(['1.30', '1.34'])('kubeadm accepts the join configuration for %s', (kubernetesVersion) => {
  const file = join(folder, 'join.yaml');
  const config: any = load(setup.kubeadm({ kubernetesVersion, discovery: { file: { kubeConfigPath: file } } }).config);
  // Without a socket, kubeadm would look for a container runtime.
  writeFileSync(file, dump({ ...config, nodeRegistration: { ...config.nodeRegistration, criSocket: `unix://${folder}/absent.sock` } }));
  expect(spawnSync(binary('kubeadm'), ['config', 'validate', `--config=${file}`], { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: 'ok\n' });
});
