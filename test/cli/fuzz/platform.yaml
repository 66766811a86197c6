# Settings of the cluster that manifests can bring: a second scheduler, a default node selector and an event-driven autoscaler.
apiVersion: v1
kind: ConfigMap
metadata: {name: packer}
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
      - schedulerName: packer
        plugins: {score: {enabled: [{name: NodeResourcesFit, weight: 3}], disabled: [{name: ImageLocality}]}}
        pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 1}]}}}]
---
{apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {defaultNodeSelector: kubernetes.io/os=linux}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec: {minReplicaCount: 1, maxReplicaCount: 2, scaleTargetRef: {kind: Deployment, name: web}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {cdk8s-placement/accept-rollout-deadlock: known}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      schedulerName: packer
      resources: {limits: {cpu: 1}}
      containers: [{name: web, image: web}]
      volumes: [{name: disk, gcePersistentDisk: {pdName: disk, readOnly: true}}]
