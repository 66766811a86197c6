/* eslint-disable @typescript-eslint/no-require-imports -- few apps have this ConfigMap, and the rest need not load a YAML library */
import { CLUSTER_CRITICAL, claim, container, requesting, requiredApart, rolling } from './parts';
import { isRecord } from '../../../input/document';
import { InputError } from '../../../input/input-error';
import { OS_LABEL } from '../../../kubernetes/labels';
import { idOf, valueAt, withValueAt } from '../../../kubernetes/objects';
import { ClaimTemplate, KubeObject, ResourceRequirements } from '../../../kubernetes/types';
import { fieldsUnder, pathsOf, readFields } from '../fields';
import { Kind, PodSet } from '../kind';

interface Component {
  /** Its key in the configuration. */
  readonly key: string;
  /** The value of its pods' `app.kubernetes.io/name`. */
  readonly app: string;
  readonly statefulSet?: string;
  readonly replicas: number;
  readonly resources: ResourceRequirements;
}

interface ComponentConfig {
  readonly enabled?: boolean;
  readonly resources?: ResourceRequirements;
  readonly volumeClaimTemplate?: ClaimTemplate;
}

const NAMESPACE = 'openshift-monitoring';
const CONFIG = ['data', 'config.yaml'];

const METRICS_SERVER: Component = { key: 'metricsServer', app: 'metrics-server', replicas: 2, resources: requesting('1m', '40Mi') };
const FORMER_METRICS_SERVER: Component = { ...METRICS_SERVER, key: 'k8sPrometheusAdapter', app: 'prometheus-adapter' };
const COMPONENTS: readonly Component[] = [
  { key: 'alertmanagerMain', app: 'alertmanager', statefulSet: 'alertmanager-main', replicas: 2, resources: requesting('4m', '40Mi') },
  { key: 'kubeStateMetrics', app: 'kube-state-metrics', replicas: 1, resources: requesting('2m', '80Mi') },
  METRICS_SERVER,
  { key: 'monitoringPlugin', app: 'monitoring-plugin', replicas: 2, resources: requesting('10m', '50Mi') },
  { key: 'openshiftStateMetrics', app: 'openshift-state-metrics', replicas: 1, resources: requesting('1m', '32Mi') },
  { key: 'prometheusK8s', app: 'prometheus', statefulSet: 'prometheus-k8s', replicas: 2, resources: requesting('70m', '1Gi') },
  { key: 'prometheusOperator', app: 'prometheus-operator', replicas: 1, resources: requesting('5m', '150Mi') },
  { key: 'telemeterClient', app: 'telemeter-client', replicas: 1, resources: requesting('1m', '40Mi') },
  { key: 'thanosQuerier', app: 'thanos-query', replicas: 2, resources: requesting('10m', '12Mi') },
];

function unpack(object: KubeObject): KubeObject {
  const { parseDocuments } = require('../../../input/parse') as typeof import('../../../input/parse');
  const config = parseDocuments(String(valueAt(object, CONFIG) ?? ''), 'config.yaml')[0]?.value ?? {};
  if (!isRecord(config)) {
    throw new InputError('it is not a map of components');
  }
  return withValueAt(object, CONFIG, config);
}

function pack(object: KubeObject): KubeObject {
  const { dump } = require('js-yaml') as typeof import('js-yaml');
  return withValueAt(object, CONFIG, dump(valueAt(object, CONFIG), { noRefs: true, lineWidth: -1 }));
}

function podsOf(unpacked: KubeObject, { key, app, statefulSet, replicas, resources }: Component): PodSet {
  const config = valueAt<ComponentConfig>(unpacked, [...CONFIG, key]) ?? {};
  const fields = fieldsUnder([...CONFIG, key], ['nodeSelector', 'tolerations', 'topologySpreadConstraints']);
  const labels = { 'app.kubernetes.io/name': app, 'app.kubernetes.io/part-of': NAMESPACE };
  const storage = statefulSet && config.volumeClaimTemplate;
  return {
    id: `${idOf(unpacked)}/${key}`,
    namespace: NAMESPACE,
    controller: statefulSet ? 'StatefulSet' : 'Deployment',
    owner: statefulSet ? { kind: 'StatefulSet', name: statefulSet } : { kind: 'Deployment', name: app === 'thanos-query' ? 'thanos-querier' : app },
    template: {
      metadata: { labels },
      spec: {
        nodeSelector: { [OS_LABEL]: 'linux' },
        ...readFields(unpacked, fields),
        ...(replicas > 1 && { affinity: { podAntiAffinity: requiredApart(labels) } }),
        priorityClassName: CLUSTER_CRITICAL,
        containers: [container(app, config.resources ?? resources)],
      },
    },
    selector: { matchLabels: labels },
    identity: { matchLabels: labels },
    replicas,
    strategy: replicas > 1 && !statefulSet ? rolling({ maxUnavailable: 1 }) : undefined,
    claimTemplates: storage ? [claim(storage.metadata?.name ?? `${statefulSet}-db`, storage.spec)] : undefined,
    hasOwnBudget: true,
    // The fields are inside a string, where no fix can edit them.
    paths: {},
    writable: pathsOf(fields).writable,
    assumptions: ['The OpenShift monitoring stack is taken to be highly available, with the requests of its main containers only.'],
  };
}

function monitoring(object: KubeObject): PodSet[] | string {
  if ((object.metadata?.namespace ?? NAMESPACE) !== NAMESPACE) {
    return [];
  }
  let unpacked: KubeObject;
  try {
    unpacked = unpack(object);
  } catch (error) {
    if (error instanceof InputError) {
      return `its configuration cannot be read (${error.message})`;
    }
    throw error;
  }
  const configOf = ({ key }: Component): ComponentConfig | undefined => valueAt(unpacked, [...CONFIG, key]);
  const usesFormer = configOf(FORMER_METRICS_SERVER) !== undefined && configOf(METRICS_SERVER) === undefined;
  return COMPONENTS
    .map((component) => (usesFormer && component === METRICS_SERVER ? FORMER_METRICS_SERVER : component))
    .filter((component) => configOf(component)?.enabled !== false)
    .map((component) => podsOf(unpacked, component));
}

export const OPENSHIFT_MONITORING: Kind = {
  group: '',
  kind: 'ConfigMap',
  name: 'cluster-monitoring-config',
  packing: { unpack, pack },
  podSets: monitoring,
};
