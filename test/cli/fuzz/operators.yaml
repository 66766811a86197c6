# One resource of each operator that the checker knows.
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: main}
spec:
  replicas: 1
  shards: 1
  podMetadata: {labels: {team: a}}
  nodeSelector: {kubernetes.io/os: linux}
  resources: {requests: {memory: 200Mi}}
  containers: [{name: prometheus, resources: {requests: {cpu: 50m}}}]
  storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}
---
{apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, metadata: {name: main}, spec: {replicas: 1, tolerations: [{operator: Exists}]}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: canary}
spec:
  replicas: 1
  strategy: {canary: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: canary}}
  template: {metadata: {labels: {app: canary}}, spec: {containers: [{name: a, image: a}]}}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: pg}
spec:
  instances: 1
  storage: {size: 1Gi, storageClass: zonal}
  affinity: {podAntiAffinityType: required, topologyKey: kubernetes.io/hostname, nodeSelector: {kubernetes.io/os: linux}}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: bus}
spec:
  kafka: {rack: {topologyKey: topology.kubernetes.io/zone}, template: {pod: {tolerations: [{operator: Exists}]}}}
  entityOperator: {topicOperator: {}}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaNodePool
metadata: {name: brokers, labels: {strimzi.io/cluster: bus}}
spec: {replicas: 1, roles: [broker], storage: {type: jbod, volumes: [{id: 0, type: persistent-claim, size: 1Gi}]}}
---
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: logs}
spec:
  nodeSets:
    - name: data
      count: 1
      podTemplate: {spec: {containers: [{name: elasticsearch, resources: {requests: {memory: 1Gi}}}]}}
      volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {name: default, namespace: openshift-ingress-operator}
spec:
  replicas: 1
  endpointPublishingStrategy: {type: HostNetwork, hostNetwork: {httpPort: 80}}
  nodePlacement: {nodeSelector: {matchLabels: {kubernetes.io/os: linux}}, tolerations: [{key: infra, operator: Exists}]}
---
{apiVersion: imageregistry.operator.openshift.io/v1, kind: Config, metadata: {name: cluster}, spec: {replicas: 1, rolloutStrategy: Recreate}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-monitoring-config, namespace: openshift-monitoring}
data: {config.yaml: 'prometheusK8s: {nodeSelector: {kubernetes.io/os: linux}}'}
