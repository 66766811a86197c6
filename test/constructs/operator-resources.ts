import { template } from './builders';

const of = (apiVersion: string, kind: string, metadata: object, rest: object): any => ({ apiVersion, kind, metadata, ...rest });

/** A small, valid resource of each operator. */
export const OPERATOR_RESOURCES = {
  router: of('operator.openshift.io/v1', 'IngressController', { name: 'default', namespace: 'openshift-ingress-operator' }, { spec: { replicas: 2 } }),
  registry: of('imageregistry.operator.openshift.io/v1', 'Config', { name: 'cluster' }, { spec: { replicas: 2, managementState: 'Managed' } }),
  monitoring: of('v1', 'ConfigMap', { name: 'cluster-monitoring-config', namespace: 'openshift-monitoring' }, {
    data: { 'config.yaml': 'enableUserWorkload: true\nprometheusK8s:\n  retention: 7d\ntelemeterClient:\n  enabled: false\n' },
  }),
  prometheus: of('monitoring.coreos.com/v1', 'Prometheus', { name: 'main' }, { spec: { replicas: 2 } }),
  alertmanager: of('monitoring.coreos.com/v1', 'Alertmanager', { name: 'main' }, { spec: { replicas: 3 } }),
  rollout: of('argoproj.io/v1alpha1', 'Rollout', { name: 'web' }, {
    spec: { replicas: 3, selector: { matchLabels: { app: 'web' } }, template: template('web'), strategy: { canary: { steps: [{ setWeight: 20 }] } } },
  }),
  postgres: of('postgresql.cnpg.io/v1', 'Cluster', { name: 'db' }, { spec: { instances: 3, storage: { size: '1Gi' } } }),
  kafkaPool: of('kafka.strimzi.io/v1beta2', 'KafkaNodePool', { name: 'brokers', labels: { 'strimzi.io/cluster': 'events' } }, {
    spec: { replicas: 3, roles: ['broker'], storage: { type: 'jbod', volumes: [{ id: 0, type: 'persistent-claim', size: '10Gi' }] } },
  }),
  elasticsearch: of('elasticsearch.k8s.elastic.co/v1', 'Elasticsearch', { name: 'logs' }, {
    spec: { version: '8.15.0', nodeSets: [{ name: 'masters', count: 3 }, { name: 'data', count: 2 }] },
  }),
};

export function withSpec(manifest: any, spec: object): any {
  return { ...manifest, spec: { ...manifest.spec, ...spec } };
}

export function kafkaWith(kafka: object, rest: object = {}): any {
  const listeners = [{ name: 'plain', port: 9092, type: 'internal', tls: false }];
  return of('kafka.strimzi.io/v1beta2', 'Kafka', { name: 'events' }, { spec: { kafka: { listeners, ...kafka }, ...rest } });
}
