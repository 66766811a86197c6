import { SIZE, HEADER, hostsOf, names, node, pod, podsOf, read, taintsOf } from './builders';

const CONTROL_PLANE = { 'node-role.kubernetes.io/control-plane': '' };
const withCondition = (type: string, status: string) => node('n', {}, { status: { conditions: [{ type, status }] } });
const template = { metadata: { labels: { app: 'logs' } }, spec: { containers: [{ name: 'app' }] } };
const daemonSet = { apiVersion: 'apps/v1', kind: 'DaemonSet', metadata: { name: 'logs' }, spec: { selector: { matchLabels: { app: 'logs' } }, template } };

test('a Node gets no label that it lacks, and its capacity stands in for allocatable', () => {
  const { nodes } = read({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'n' }, status: { capacity: SIZE } });
  expect(nodes).toMatchObject([{ allocatable: { ...SIZE, pods: '110' }, observed: true }]);
  expect(nodes[0].labels).toEqual({});
});

test.each([
  ['Ready', 'True', []],
  ['Ready', 'False', ['not-ready:NoSchedule', 'not-ready:NoExecute']],
  ['Ready', 'Unknown', ['unreachable:NoSchedule', 'unreachable:NoExecute']],
  ['DiskPressure', 'True', ['disk-pressure:NoSchedule']],
  ['MemoryPressure', 'True', ['memory-pressure:NoSchedule']],
  ['MemoryPressure', 'Unknown', []],
  ['PIDPressure', 'True', ['pid-pressure:NoSchedule']],
  ['NetworkUnavailable', 'True', ['network-unavailable:NoSchedule']],
])('the condition %s=%s implies the taints %j', (type, status, taints) => {
  expect(taintsOf(read(withCondition(type, status)).nodes[0])).toEqual(taints.map((taint) => `node.kubernetes.io/${taint}`));
});

test('a taint that the node has already is not added again', () => {
  const spec = { unschedulable: true, taints: [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule', timeAdded: '2026-01-01T00:00:00Z' }] };
  expect(taintsOf(read(node('n', {}, { spec })).nodes[0])).toEqual(['node.kubernetes.io/unschedulable:NoSchedule']);
});

test('a pool is named by the provider, else by the MachineSet, else by the most telling role', () => {
  const worker = { 'node-role.kubernetes.io/worker': '' };
  const { nodes } = read([
    node('a', { ...worker, 'eks.amazonaws.com/nodegroup': 'web' }),
    node('b', worker, { annotations: { 'machine.openshift.io/machine': 'openshift-machine-api/prod-gpu-a-x7k2p' } }),
    node('c', { ...worker, 'node-role.kubernetes.io/infra': '' }),
    node('d'),
  ]);
  expect(nodes.map(({ pool }) => pool)).toEqual(['web', 'prod-gpu-a', 'infra', undefined]);
});

test('dumps that overlap hold each pod once, and no Secret', () => {
  const inventory = read([node('n'), pod('web', 'n')], [pod('web', 'n'), { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' } }]);
  expect(inventory.objects.map(({ object }) => object.kind)).toEqual(['Pod']);
});

test('another API group\'s Node is no node', () => {
  expect(names(read([node('n'), { apiVersion: 'longhorn.io/v1beta2', kind: 'Node', metadata: { name: 'n' } }]))).toEqual(['n']);
});

test('what a dump lacks is listed, with the command for a full one', () => {
  const { assumptions } = read([node('n'), { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } }]);
  expect(assumptions).toEqual([expect.stringContaining('no running pods'), expect.stringMatching(/no PersistentVolume, .*DaemonSet.*kubectl get nodes,pods/)]);
});

test('a live pod on a node that is gone is left out, and the report says so', () => {
  const inventory = read([node('n'), pod('web', 'gone')]);
  expect(podsOf(inventory)).toEqual([]);
  expect(inventory.assumptions).toContainEqual(expect.stringContaining('1 of the running pods'));
});

test('a static pod manifest runs on each control-plane node that has no mirror of it', () => {
  const manifest = pod('etcd', undefined, { status: {} });
  const inventory = read([node('c1', CONTROL_PLANE), node('c2', CONTROL_PLANE), node('w'), pod('etcd-c1', 'c1')], manifest);
  expect(podsOf(inventory).map(({ metadata }) => metadata.name)).toEqual(['etcd-c1', 'etcd-c2']);
});

test('a Pending pod of a dump is no static pod', () => {
  expect(hostsOf(read([node('c1', CONTROL_PLANE), pod('web', undefined, { status: { phase: 'Pending' } })]))).toEqual([undefined]);
});

test('a dump\'s DaemonSet gets pods on the nodes that are only declared', () => {
  const running = pod('logs-x7k2p', 'old', { metadata: { ownerReferences: [{ kind: 'DaemonSet', name: 'logs' }] } });
  const inventory = read([node('old'), node('skipped'), daemonSet, running], { ...HEADER, nodes: [{ name: 'new', allocatable: SIZE }] });
  expect(hostsOf(inventory)).toEqual(['old', 'new']);
});

const NODE = 'apiVersion: v1\nkind: Node\nmetadata:\n  name: n1\n';
const SIZED = 'status:\n  allocatable: { cpu: 4, memory: 16Gi }\n';

test.each([
  ['an empty file', ['# nothing\n'], /^1.yaml: is empty/],
  ['a list without nodes', ['apiVersion: v1\nkind: List\nitems: []\n'], /the inventory is empty/],
  ['a node that is given twice', [NODE + SIZED, `\n${NODE}${SIZED}`], /^2.yaml:2: node n1 is a duplicate.*1.yaml:1/],
  ['a bad quantity', [`${NODE}status:\n  allocatable:\n    cpu: 4 cores\n`], /^1.yaml:7: status.allocatable.cpu must be a quantity/],
  ['a negative quantity', [`${NODE}status:\n  allocatable:\n    cpu: -1\n`], /^1.yaml:7: .*quantity/],
  ['a misspelt resource', [`${NODE}status:\n  allocatable:\n    memroy: 1Gi\n`], /^1.yaml:7: .*memory/],
  ['a misspelt field', [`${NODE}spec:\n  taint: []\n${SIZED}`], /^1.yaml:6: spec.taint is not a known field; did you mean taints/],
  ['a field in the wrong place', [`${NODE}  taints: []\n${SIZED}`], /^1.yaml:5: metadata.taints .*belongs under spec/],
  ['an unquoted label', [`${NODE}  labels:\n    gpu: 3080\n${SIZED}`], /^1.yaml:6: metadata.labels.gpu .*put it in quotes/],
  ['a taint without an effect', [`${NODE}spec:\n  taints:\n  - key: gpu\n${SIZED}`], /^1.yaml:7: spec.taints\[0\].effect is missing/],
  ['a node without a size', [NODE], /status.allocatable is missing/],
  ['a misspelt kind', [NODE.replace('Node', 'node') + SIZED], /^1.yaml:2: kind must be Node/],
  ['a written pod on an unknown node', [[node('node1'), pod('web', 'node7', { status: {} })]], /names the node node7.*did you mean node1/],
  ['a written pod with a slip', [[node('n'), pod('web', 'n', { status: {}, spec: { containers: [{ name: 'a', resorces: {} }] } })]], /resources/],
  ['a class with a slip in its kind', [[node('n'), { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClas', metadata: { name: 'a' } }]], /PriorityClass/],
  ['two written pods of one name', [[node('a'), node('b'), ...['a', 'b'].map((host) => pod('web', host, { status: {} }))]], /web is a duplicate/],
  ['--show-labels', ['$ kubectl get nodes\nNAME   STATUS   AGE   LABELS\nn1   Ready   6m   a=b\n'], /^1.yaml:2: .*no taints.*kubectl get nodes,pods/],
  ['--show-labels without its header', ['n1   Ready,SchedulingDisabled   6m   a=b\n'], /no taints/],
  ['plain text', ['Unable to connect to the server'], /is plain text.*kubectl get/],
])('%s is an error with its place', (_, files, message) => {
  expect(() => read(...files)).toThrow(message);
});
