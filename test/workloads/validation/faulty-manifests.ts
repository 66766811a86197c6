import { parseDocuments } from '../../../src/input';
import { KubeObject } from '../../../src/kubernetes/types';

const parse = (fields: string) => parseDocuments(`{${fields}}`, 'fields')[0].value as object;

export function workload(kind: string, spec = '', pod = '', container = ''): KubeObject {
  const labels = { app: 'web' };
  const containers = [{ name: 'web', image: 'web', ...parse(container) }];
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name: 'web' },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers, ...parse(pod) } }, ...parse(spec) },
  };
}

const spec = (fields: string) => workload('Deployment', fields);
const pod = (fields: string) => workload('Deployment', '', fields);
const container = (fields: string) => workload('Deployment', '', '', fields);
const other = (apiVersion: string, kind: string, fields: string) => ({ apiVersion, kind, metadata: { name: 'web' }, ...parse(fields) });
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';
const nodeTerm = (term: string) => pod(`affinity: {nodeAffinity: {${REQUIRED}: {nodeSelectorTerms: [${term}]}}}`);
const expression = (fields: string) => nodeTerm(`{matchExpressions: [{key: gpu, ${fields}}]}`);
const podTerm = (fields: string) => pod(`affinity: {podAntiAffinity: {${REQUIRED}: [{${fields}}]}}`);
const SPREAD = 'maxSkew: 1, topologyKey: zone, whenUnsatisfiable';

/** Objects that the API server refuses under strict field validation, each with what we say of it. */
export const FAULTY: [string, KubeObject][] = [
  [`did you mean ${REQUIRED}?`, pod('affinity: {nodeAffinity: {requireDuringSchedulingIgnoredDuringExecution: {}}}')],
  [`requiredDuringScheduling: is not a field; did you mean ${REQUIRED}?`, pod('affinity: {podAffinity: {requiredDuringScheduling: []}}')],
  ['did you mean nodeSelector?', pod('node_selector: {gpu: a}')],
  ['did you mean priorityClassName?', pod('priorityClass: high')],
  ['did you mean tolerations?', pod('taints: []')],
  ['did you mean podAntiAffinity?', pod('affinity: {antiAffinity: {}}')],
  ['did you mean resources?', container('resource: {}')],
  ['did you mean requests?', container('resources: {request: {cpu: 1}}')],
  ['did you mean replicas?', spec('replica: 3')],
  ['did you mean updateStrategy?', workload('StatefulSet', 'strategy: {}')],
  ['spec.affinity: is in the wrong place; it belongs at spec.template.spec.affinity', spec('affinity: {}')],
  ['containers[0].nodeSelector: is in the wrong place; it belongs at spec.template.spec.nodeSelector', container('nodeSelector: {}')],
  ['it belongs at spec.template.spec.affinity.nodeAffinity', pod('nodeAffinity: {}')],
  ['it belongs at spec.template.spec.containers[].resources.requests', container('requests: {cpu: 1}')],
  ['[].labelSelector.matchLabels', podTerm('topologyKey: zone, matchLabels: {app: web}')],
  ['spec.replicas: is not a field of this kind', workload('DaemonSet', 'replicas: 2')],
  ['colour: is not a field here; the fields are key, operator', pod('tolerations: [{operator: Exists, colour: red}]')],
  ['"in" is not one of In, NotIn, Exists, DoesNotExist, Gt, Lt; did you mean In?', expression('operator: in, values: [a]')],
  ['values[0]: must be text, but 3080 is read as a number; put it in quotes, as in "3080"', expression('operator: In, values: [3080]')],
  ['nodeSelector.spot: must be text, but is read as the boolean true', pod('nodeSelector: {spot: yes}')],
  ['Exists takes no values; did you mean operator In?', expression('operator: Exists, values: [a]')],
  ['In needs at least one value', expression('operator: In')],
  ['Gt needs exactly one value', expression('operator: Gt, values: ["1", "2"]')],
  ['"a, b" is not a label value', expression('operator: In, values: ["a, b"]')],
  ['needs at least one term', nodeTerm('')],
  ['exactly one node name', nodeTerm('{matchFields: [{key: metadata.name, operator: In, values: [a, b]}]}')],
  ['must be a map of nodeSelectorTerms, not a list', pod(`affinity: {nodeAffinity: {${REQUIRED}: []}}`)],
  ['weight: must be from 1 to 100, not 0', pod(`affinity: {nodeAffinity: {${PREFERRED}: [{weight: 0, preference: {}}]}}`)],
  ['topologyKey: is required', podTerm('labelSelector: {}')],
  ['labelSelector: is required with matchLabelKeys', podTerm('topologyKey: zone, matchLabelKeys: [a]')],
  ['is also in mismatchLabelKeys', podTerm('topologyKey: zone, labelSelector: {}, matchLabelKeys: [a], mismatchLabelKeys: [a]')],
  ['tolerations: must be a list', pod('tolerations: {key: a}')],
  ['did you mean operator Equal?', pod('tolerations: [{key: a, operator: Exists, value: b}]')],
  ['"Equals" is not one of Equal, Exists; did you mean Equal?', pod('tolerations: [{key: a, operator: Equals}]')],
  ['key: is required, unless operator is Exists', pod('tolerations: [{effect: NoSchedule}]')],
  ['only with effect NoExecute', pod('tolerations: [{key: a, tolerationSeconds: 5}]')],
  ['"a=b" is not a label key', pod('tolerations: [{key: a=b}]')],
  ['only with whenUnsatisfiable: DoNotSchedule', pod(`topologySpreadConstraints: [{${SPREAD}: ScheduleAnyway, minDomains: 2}]`)],
  ['an earlier constraint', pod(`topologySpreadConstraints: [{${SPREAD}: DoNotSchedule}, {${SPREAD}: DoNotSchedule}]`)],
  ['"512MB" is not a quantity, such as 250m, 2 or 512Mi; did you mean 512Mi?', container('resources: {requests: {memory: 512MB}}')],
  ['did you mean 0.5?', container('resources: {requests: {cpu: "0,5"}}')],
  ['must be from 0 to 8Ei, not -1', container('resources: {requests: {cpu: -1}}')],
  ['did you mean nvidia.com/gpu?', container('resources: {limits: {gpu: 1}}')],
  ['2 is more than its limit of 1500m', container('resources: {requests: {cpu: 2}, limits: {cpu: 1500m}}')],
  ['set limits.nvidia.com/gpu to 1', container('resources: {requests: {nvidia.com/gpu: 1}}')],
  ['must be a whole number, not 0.5', container('resources: {limits: {nvidia.com/gpu: 0.5}}')],
  ['hostPort: must be from 0 to 65535', container('ports: [{containerPort: 80, hostPort: 70000}]')],
  ['already takes host port 80/TCP', container('ports: [{containerPort: 1, hostPort: 80}, {containerPort: 2, hostPort: 80}]')],
  ['must equal containerPort (80)', workload('Deployment', '', 'hostNetwork: true', 'ports: [{containerPort: 80, hostPort: 81}]')],
  ['needs at least one container', pod('containers: []')],
  ['not "3"; remove the quotes', spec('replicas: "3"')],
  ['asks for app=api, which spec.template.metadata.labels does not meet', spec('selector: {matchLabels: {app: api}}')],
  ['spec.selector: is empty', spec('selector: {}')],
  ['cannot be 0 while maxSurge is 0', spec('strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}')],
  ['must be left out with type Recreate', spec('strategy: {type: Recreate, rollingUpdate: {}}')],
  ['or a percentage such as 25%, not "1"', spec('strategy: {rollingUpdate: {maxSurge: "1"}}')],
  ['needs maxUnavailable: 0', workload('DaemonSet', 'updateStrategy: {rollingUpdate: {maxSurge: 1}}')],
  ['has not been rendered', { ...spec(''), metadata: { name: '{{ .Release.Name }}' } }],
  ['nodeSelector.disk: holds a template', pod('nodeSelector: {disk: "{{ .Values.disk }}"}')],
  ['at most 253 characters', { ...spec(''), metadata: { name: 'a'.repeat(254) } }],
  ['metadata.name: is required', { ...spec(''), metadata: {} }],
  ['kind: is not a kind of apps/v1; did you mean Deployment?', workload('Deploymnet')],
  ['did you mean StatefulSet?', workload('Statefulset')],
  ['kind: is not a kind of apps/v1', workload('Deploy')],
  ['did you mean affinity?', pod('ａｆｆｉｎｉｔｙ: {}')],
  ['did you mean Job?', other('batch/v1', 'Jobs', '')],
  ['v1 has no Deployment; did you mean apps/v1?', { ...spec(''), apiVersion: 'v1' }],
  ['together with minAvailable', other('policy/v1', 'PodDisruptionBudget', 'spec: {minAvailable: 1, maxUnavailable: 1}')],
  ['at least minReplicas', other('autoscaling/v2', 'HorizontalPodAutoscaler', 'spec: {scaleTargetRef: {kind: a, name: b}, minReplicas: 3, maxReplicas: 2}')],
  ['spec.hard.pods: "ten" is not a quantity', other('v1', 'ResourceQuota', 'spec: {hard: {pods: ten}}')],
  ['did you mean requests.cpu?', other('v1', 'ResourceQuota', 'spec: {hard: {request.cpu: 1}}')],
  ['2 is more than max.cpu', other('v1', 'LimitRange', 'spec: {limits: [{type: Container, default: {cpu: 2}, max: {cpu: 1}}]}')],
  ['max.memroy: is not a resource', other('v1', 'LimitRange', 'spec: {limits: [{type: Container, max: {memroy: 1}}]}')],
  ['value: must be at most 1000000000', other('scheduling.k8s.io/v1', 'PriorityClass', 'value: 2000000000')],
  ['did you mean WaitForFirstConsumer?', other('storage.k8s.io/v1', 'StorageClass', 'provisioner: a, volumeBindingMode: WaitForFirstConsumers')],
];

/** Objects that look odd, and that the API server accepts. */
export const VALID: KubeObject[] = [
  nodeTerm('{}'),
  expression('operator: Gt, values: [many]'),
  podTerm('topologyKey: zone, labelSelector: {matchExpressions: [{key: a, operator: Exists}]}, mismatchLabelKeys: [a]'),
  pod('tolerations: [{operator: Exists}, {key: a, operator: "", effect: ""}]'),
  pod('hostname: a, hostUsers: true, serviceAccount: a, priorityClassName: "", nodeName: "", resources: {limits: {cpu: 1}}'),
  pod('volumes: [{name: a, image: {reference: a}}, {name: b, hostPath: {path: /}}]'),
  container('resources: {requests: {cpu: 0.5, memory: 1e9}, limits: {cpu: 500m, nvidia.com/gpu: 1}}'),
  container('ports: [{containerPort: 53, hostPort: 53}, {containerPort: 53, hostPort: 53, protocol: UDP}]'),
  spec('replicas: 0, strategy: {rollingUpdate: {maxSurge: 200%, maxUnavailable: 0}}'),
  workload('DaemonSet', 'updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1}}'),
  other('v1', 'PodTemplate', 'template: {spec: {containers: [{name: a, image: a}]}}'),
];
