import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkManifests } from '../../../src/analysis/check';
import { condense } from '../../../src/inventory/condense';
import { Inventory } from '../../../src/inventory/model';
import { DUMP_COMMAND } from '../../../src/inventory/well-known';
import { builtInManifests, template } from '../../constructs/builders';
import { HOSTNAME, ZONE, node, podsOf, read } from '../../inventory/builders';
import { ControlPlane, binary, deploy } from '../control-plane';

const taints = [{ key: 'dedicated', value: 'gpu', effect: 'NoSchedule' }, { key: 'bare', effect: 'NoExecute' }];
const NODES = [
  ...['a', 'b', 'c'].map((zone, index) => node(`ip-10-0-0-${index}`, { [ZONE]: zone })),
  node('ip-10-0-0-9', { 'node-role.kubernetes.io/gpu': '' }, { spec: { taints, unschedulable: true } }),
];

/** One replica takes most of a node, so the check fails if it counts the running ones as others'. */
function large(replicas: number) {
  const labelSelector = { matchLabels: { app: 'large' } };
  const pod = {
    containers: [{ name: 'main', image: 'example.com/app:1', env: [{ name: 'TOKEN', value: 'hunter2' }], resources: { limits: { cpu: '2500m' } } }],
    topologySpreadConstraints: [{ maxSkew: 1, topologyKey: HOSTNAME, whenUnsatisfiable: 'ScheduleAnyway', labelSelector, matchLabelKeys: ['pod-template-hash'] }],
  };
  const spec = { replicas, strategy: { type: 'Recreate' }, selector: labelSelector, template: template('large', pod) };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'large' }, spec };
}

const home = mkdtempSync(join(tmpdir(), 'kubectl-'));
let cluster: ControlPlane;
beforeAll(async () => {
  cluster = await ControlPlane.start();
  await deploy(cluster, [...NODES, large(3), ...builtInManifests('small')]);
}, 240_000);
afterAll(() => {
  cluster?.stop();
  rmSync(home, { recursive: true });
});

function kubectl(command: string): string {
  return execFileSync(binary('kubectl'), command.split(' ').slice(1), { env: { HOME: home, KUBECONFIG: cluster.kubeconfig }, encoding: 'utf8' });
}

function verdictOf(inventory: Inventory, replicas: number): string {
  const manifests = [large(replicas), ...builtInManifests('small')].map((object) => ({ object, locate: () => ({}) }));
  return checkManifests({ manifests, inventory }).report.verdict;
}

test.each<[string, () => string]>([
  ['as YAML', () => kubectl(DUMP_COMMAND)],
  ['as JSON', () => kubectl(DUMP_COMMAND.replace('yaml', 'json'))],
  ['described', () => kubectl('kubectl describe nodes')],
  ['condensed', () => condense(read(kubectl(DUMP_COMMAND))).text],
])('a full cluster, %s, passes against its own manifests and has no room for one more replica', (_, dump) => {
  const inventory = read(dump());
  expect(inventory.nodes.map((host) => [host.labels[ZONE], host.taints.length, host.unschedulable]))
    .toEqual([['a', 0, false], ['b', 0, false], ['c', 0, false], [undefined, 3, true]]);
  expect(podsOf(inventory)).toHaveLength(cluster.pods.length);
  expect([verdictOf(inventory, 3), verdictOf(inventory, 4)]).toEqual(['schedulable', 'unschedulable']);
});

test('the condensed dump has no address, id or environment value', () => {
  expect(condense(read(kubectl(DUMP_COMMAND))).text).not.toMatch(/10-0-0|hunter2|[0-9a-f]{8}-[0-9a-f]{4}/);
});

test('the table of --show-labels is refused', () => {
  expect(() => read(kubectl('kubectl get nodes --show-labels'))).toThrow(DUMP_COMMAND);
});
