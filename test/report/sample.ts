import { dump } from 'js-yaml';
import { checkManifests } from '../../src/analysis/check';
import { CheckOptions } from '../../src/analysis/options';
import { manifestsOf, parseDocuments } from '../../src/input';
import { inventoryOf } from '../../src/inventory';

export const HOSTILE_NAME = '<script>document.title="run"</script>&\'\u001b[2J';

export function node(name: string, { zone = 'a', pool = 'general', cpu = '4', taints = [] as object[], labels = {} } = {}) {
  const known = { 'kubernetes.io/hostname': name, 'topology.kubernetes.io/zone': zone, 'eks.amazonaws.com/nodegroup': pool };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { ...known, ...labels } },
    spec: { taints },
    status: { allocatable: { cpu, memory: '16Gi', pods: '58' } },
  };
}

export function deployment(name: string, { replicas = 1, cpu = '100m', app = name, pod = {} } = {}) {
  const containers = [{ name: 'main', image: 'main', resources: { requests: { cpu, memory: '1Gi' } } }];
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'shop' },
    spec: { replicas, selector: { matchLabels: { app } }, template: { metadata: { labels: { app } }, spec: { containers, ...pod } } },
  };
}

export function avoiding(app: string) {
  const term = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app } } };
  return { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } };
}

export function yamlOf(objects: object[]) {
  return objects.map((object) => dump(object, { noRefs: true })).join('---\n');
}

export function check(objects: object[], nodes: object[], options?: CheckOptions) {
  const read = (values: object[], file: string) => manifestsOf(parseDocuments(yamlOf(values), file));
  return checkManifests({ manifests: read(objects, 'dist/shop.k8s.yaml'), inventory: inventoryOf(read(nodes, 'nodes.yaml')), options });
}

const GPU_TAINT = { key: 'gpu', effect: 'NoSchedule' };
export const NODES = [
  ...['a', 'b', 'c'].map((zone) => node(`general-${zone}`, { zone })),
  node('gpu-a', { pool: 'gpu', cpu: '16', taints: [GPU_TAINT], labels: { gpu: 'true' } }),
];

/** Four replicas that each need a node of their own, on three nodes that are open to them. */
export const SHOP = [
  deployment('cache', { replicas: 4, cpu: '500m', pod: avoiding('cache') }),
  deployment('web', { replicas: 6, cpu: '1' }),
  deployment('trainer', { cpu: '6', pod: { nodeSelector: { gpu: 'true' }, tolerations: [{ ...GPU_TAINT, operator: 'Exists' }] } }),
];

export const failing = (options?: CheckOptions) => check(SHOP, NODES, options);

export const passing = () => check([deployment('web', { replicas: 2 })], NODES, { whatIfs: { loseAnyZone: true, drainEachNode: true } });

/** The small pods spread out, and leave no node for the large one unless it comes first. */
export const orderDependent = () => check(
  [deployment('small', { replicas: 2, cpu: '1' }), deployment('large', { cpu: '3500m' })],
  [node('one'), node('two')],
);

export const hostile = () => check([deployment(HOSTILE_NAME, { app: 'a', cpu: '99' }), deployment(`${HOSTILE_NAME}2`, { app: 'b' })], NODES);
