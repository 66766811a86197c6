import { HOSTNAME, podsOf, read, taintsOf } from './builders';

const describeNode = (name: string) => `Name:               ${name}
Roles:              gpu
Labels:             kubernetes.io/hostname=${name}
                    node-role.kubernetes.io/gpu=
Annotations:        note:
                      Name: not a node
Taints:             dedicated=gpu:NoSchedule
                    spot:PreferNoSchedule
Unschedulable:      true
Conditions:
  Type           Status  Reason
  ----           ------  ------
  DiskPressure   True    KubeletHasDiskPressure
  Ready          True    KubeletReady
Capacity:
  cpu:             8
Allocatable:
  cpu:             7910m
  memory:          31Gi
  nvidia.com/gpu:  4
  pods:            58
System Info:
  Kubelet Version:  v1.32.2
Non-terminated Pods:  (4 in total)
  Namespace    Name                    CPU Requests  CPU Limits  Memory Requests  Memory Limits  Age
  ---------    ----                    ------------  ----------  ---------------  -------------  ---
  shop         web-7d764666f9-qdcx${name.length}    250m (3%)     1 (12%)     1Gi (3%)         2Gi (6%)       6d
  shop         db-${name.length}                    1 (12%)       0 (0%)      0 (0%)           0 (0%)         6d
  kube-system  logs-x7k2${name.length}              0 (0%)        0 (0%)      0 (0%)           0 (0%)         6d
  kube-system  proxy-${name}           0 (0%)        0 (0%)      0 (0%)           0 (0%)         6d
Allocated resources:
  (Total limits may be over 100 percent, i.e., overcommitted.)
  Resource        Requests     Limits
  --------        --------     ------
  cpu             1250m (15%)  1 (12%)
  memory          1Gi (3%)     2Gi (6%)
  nvidia.com/gpu  3            3
Events:           <none>
`;
const TEXT = describeNode('gpu1');

test('a described node has its labels, taints, size and version', () => {
  const [node] = read(TEXT).nodes;
  expect(node).toMatchObject({ name: 'gpu1', pool: 'gpu', unschedulable: true, kubeletVersion: 'v1.32.2', observed: true });
  expect(node.labels).toEqual({ [HOSTNAME]: 'gpu1', 'node-role.kubernetes.io/gpu': '' });
  expect(node.allocatable).toEqual({ 'cpu': '7910m', 'memory': '31Gi', 'nvidia.com/gpu': '4', 'pods': '58' });
  expect(taintsOf(node)).toEqual([
    'dedicated=gpu:NoSchedule', 'spot:PreferNoSchedule', 'node.kubernetes.io/disk-pressure:NoSchedule', 'node.kubernetes.io/unschedulable:NoSchedule',
  ]);
});

test('its pods have their requests, and the owners that their names suggest', () => {
  const pods = podsOf(read(TEXT));
  expect(pods[0].spec).toMatchObject({ nodeName: 'gpu1', containers: [{ resources: { requests: { cpu: '250m', memory: '1Gi' } } }] });
  expect(pods.map(({ metadata }) => metadata.ownerReferences?.[0].name)).toEqual(['web-7d764666f9', 'db', 'logs', undefined]);
  expect(pods[3].metadata.annotations).toHaveProperty(['kubernetes.io/config.mirror']);
});

test('GPUs in use, which only the totals show, are held back', () => {
  expect(read(TEXT).reservations).toEqual([{ nodeLabels: { [HOSTNAME]: 'gpu1' }, perNode: { 'nvidia.com/gpu': '3' } }]);
});

test('several nodes are read', () => {
  const inventory = read(`${TEXT}\n\n${describeNode('gpu22')}`);
  expect([inventory.nodes.length, podsOf(inventory).length]).toEqual([2, 8]);
});

test.each([
  ['CRLF', TEXT.replace(/\n/g, '\r\n')],
  ['CR', TEXT.replace(/\n/g, '\r')],
  ['a prompt before and after', `$ kubectl describe nodes\n${TEXT}$ `],
  ['an indent', TEXT.replace(/^/gm, '    ')],
  ['blank lines', TEXT.replace(/\n/g, '\n\n')],
  ['tabs', TEXT.replace(/ {2,}/g, '\t')],
  ['no-break spaces', TEXT.replace(/ /g, '\u00a0')],
])('%s changes nothing', (_, text) => {
  expect(read(text).nodes).toEqual(read(TEXT).nodes);
  expect(podsOf(read(text))).toEqual(podsOf(read(TEXT)));
});

test.each([
  ['text that stops before the size', TEXT.slice(0, TEXT.indexOf('Allocatable')), /^1.yaml:1: .*no "Allocatable:" section/],
  ['text that stops among the pods', TEXT.slice(0, TEXT.indexOf('  kube-system')), /^1.yaml:24: .*\(4 in total\) pods, but 2 lines/],
  ['a bad quantity', TEXT.replace('31Gi', '31 GB'), /^1.yaml:19: .*memory must be a quantity/],
])('%s is an error with its line', (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});
