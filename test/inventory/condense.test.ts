import fc from 'fast-check';
import { HEADER, HOSTNAME, SIZE, ZONE, names, node, pod, podsOf, read, taintsOf } from './builders';
import { condense } from '../../src/inventory/condense';
import { Inventory } from '../../src/inventory/model';

const UUID = '3f2b8c1e-9a4d-4c6b-8e2f-1a2b3c4d5e6f';
const address = (index: number) => `ip-10-0-7-${index}.ec2.internal`;
const owned = (kind: string, name: string, labels = {}) => ({ labels, ownerReferences: [{ kind, name, controller: true }] });
const requesting = (cpu: string) => ({ containers: [{ name: 'app', resources: { requests: { cpu } } }] });

/** Each node with its pods' load, without any name. */
function summaryOf(inventory: Inventory): string[] {
  return inventory.nodes.map((host) => JSON.stringify([
    Object.entries(host.labels).filter(([key]) => key !== HOSTNAME).sort(),
    taintsOf(host),
    host.unschedulable,
    Object.entries(host.allocatable).sort(),
    podsOf(inventory).filter(({ spec }) => spec.nodeName === host.name)
      .map(({ metadata, spec }) => `${metadata.ownerReferences?.[0].kind} ${metadata.labels?.app} ${spec.containers[0].resources.requests.cpu}`).sort(),
  ])).sort();
}

test('every node keeps its labels, taints, size and load', () => {
  const anyNode = fc.record({
    zone: fc.constantFrom(undefined, 'a', 'b', '1'),
    tier: fc.constantFrom('yes', '010', ''),
    cpu: fc.constantFrom('2', '3920m'),
    tainted: fc.boolean(),
    unschedulable: fc.boolean(),
    kinds: fc.array(fc.constantFrom('DaemonSet', 'StatefulSet', 'Job', 'ReplicaSet'), { maxLength: 4 }),
  });
  fc.assert(fc.property(fc.array(anyNode, { minLength: 1, maxLength: 30, size: 'max' }), fc.boolean(), (hosts, plain) => {
    const dump = read(hosts.flatMap(({ zone, tier, cpu, tainted, unschedulable, kinds }, index) => {
      const name = plain ? `node${index}` : address(index);
      const spec = { unschedulable, taints: tainted ? [{ key: 'gpu', value: 'true', effect: 'NoSchedule' }] : [] };
      const labels = { tier, ...(zone ? { [ZONE]: zone, 'disk.example.com/zone': `z${zone}` } : {}) };
      return [
        node(name, labels, { spec, status: { allocatable: { ...SIZE, cpu, pods: '58' } } }),
        ...kinds.map((kind, at) => pod(`web-${index * 10 + at}`, name, { metadata: owned(kind, 'web', { app: kind }), spec: requesting(`${at % 2 + 1}00m`) })),
      ];
    }));
    expect(summaryOf(read(condense(dump).text))).toEqual(summaryOf(dump));
  }), { seed: 1, numRuns: 60 });
});

describe('a cloud cluster', () => {
  const labels = (index: number) => ({ 'eks.amazonaws.com/nodegroup': 'web', [ZONE]: 'abc'[index % 3], 'image': 'ami-067ed4d12a282fb31', 'csi.example.com/node': address(index) });
  const pinned = { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'csi.example.com/node', operator: 'In', values: [address(0)] }] }] } };
  const container = { name: 'app', image: '123456789012.dkr.ecr.example.com/web', env: [{ name: 'TOKEN', value: 'hunter2' }], args: ['--key=hunter2'] };
  const dump = read([
    ...[0, 1, 2, 3, 4, 5].flatMap((index) => [
      node(address(index), labels(index), { status: { allocatable: { ...SIZE, memory: `${16000 + index}Mi` }, nodeInfo: { kubeletVersion: 'v1.32.3-eks-473151a' } } }),
      pod(`logs-x7k2${index}`, address(index), { metadata: { ...owned('DaemonSet', 'logs'), uid: UUID }, spec: requesting('50m') }),
    ]),
    pod('web-7d764666f9-qdcxt', address(1), { metadata: owned('ReplicaSet', 'web-7d764666f9', { 'pod-template-hash': '7d764666f9' }), spec: { containers: [container] } }),
    pod('done', address(1), { status: { phase: 'Succeeded' } }),
    { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: `pvc-${UUID}` }, spec: { capacity: { storage: '107374182400' }, csi: { driver: 'd', volumeHandle: 'vol-0a1b2c3d4e' }, nodeAffinity: pinned } },
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data', annotations: { secret: 'hunter2' } }, spec: { volumeName: `pvc-${UUID}` } },
    { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' } },
  ]);
  const { text, losses } = condense(dump);
  const condensed = read(text);
  const objectOf = (kind: string): any => condensed.objects.find(({ object }) => object.kind === kind)!.object;

  test('becomes one pool of the smallest size, which still counts as a dump', () => {
    expect(text).toMatch(/pools:\n {2}- name: web\n {4}count: 6\n/);
    expect(condensed.kubernetesVersion).toBe('1.32.3');
    expect(condensed.nodes.map(({ allocatable, observed }) => [allocatable.memory, observed])).toEqual(Array(6).fill(['16000Mi', true]));
  });

  test('has no address, id, image or environment', () => {
    expect(text).not.toMatch(/10-0-7|ec2|ami-|vol-|3f2b8c1e|123456789012|hunter2|7d764666f9|x7k2/);
  });

  test('keeps the pods that hold something, with their workloads', () => {
    expect(text).toContain('owner: Deployment/web');
    expect(podsOf(condensed)).toHaveLength(7);
  });

  test('keeps a claim bound to its volume, and the volume on its node', () => {
    const { metadata, spec } = objectOf('PersistentVolume');
    expect([objectOf('PersistentVolumeClaim').spec.volumeName, spec.capacity.storage]).toEqual([metadata.name, '107374182400']);
    expect(spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions).toEqual([{ key: HOSTNAME, operator: 'In', values: ['web-1'] }]);
  });

  test('says what it lost, in every later report too', () => {
    expect(losses.join('\n')).toMatch(/csi.example.com\/node, image.*smallest.*renamed.*Widget.*id1/s);
    expect(condensed.assumptions).toEqual(expect.arrayContaining([...losses]));
  });

  test('is left as it is by a second pass', () => {
    expect(condense(condensed).text).toBe(text);
  });
});

test('plain node names are kept, so that pins still hold', () => {
  const { text, losses } = condense(read([node('k8s-worker-01'), node('gpu2')]));
  expect([names(read(text)), losses]).toEqual([['gpu2', 'k8s-worker-01'], []]);
});

test('a label that only shares a renamed node\'s name is left alone', () => {
  const { text } = condense(read([node('master'), node(address(1)), pod('redis', 'master', { metadata: { labels: { role: 'master' } } })]));
  expect(podsOf(read(text))[0].metadata.labels).toEqual({ role: 'master' });
});

test('declared pools are refused, since their bounds would be lost', () => {
  expect(() => condense(read({ ...HEADER, pools: [{ name: 'web', autoscale: { max: 3 }, allocatable: SIZE }] }))).toThrow(/only dumps/);
});
