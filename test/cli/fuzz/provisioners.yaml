apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/os: linux, topology.kubernetes.io/zone: a, node.kubernetes.io/instance-type: m5.large}}
spec: {taints: [{key: quiet, effect: PreferNoSchedule}]}
status:
  allocatable: {cpu: 1930m, memory: 7Gi, pods: '29'}
  conditions: [{type: Ready, status: 'True'}]
  images: [{names: [web], sizeBytes: 100000000}]
  nodeInfo: {kubeletVersion: v1.31.2}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d8f7c9b6-x2x7k
  labels: {app: web, tier: front, pod-template-hash: 5d8f7c9b6}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f7c9b6, controller: true}]
spec: {nodeName: node-1, priority: 0, containers: [{name: web, image: web, resources: {requests: {cpu: 100m}}}]}
status: {phase: Running, startTime: '2025-01-01T00:00:00Z', conditions: [{type: Ready, status: 'True'}]}
---
{apiVersion: v1, kind: Namespace, metadata: {name: default, annotations: {openshift.io/node-selector: kubernetes.io/os=linux}}}
---
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: node-1}, spec: {drivers: [{name: disk.example.com, allocatable: {count: 3}}]}}
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: test, region: eu-west-1}
availabilityZones: [a, b]
managedNodeGroups:
  - {name: general, instanceType: m5.large, desiredCapacity: 2, minSize: 1, maxSize: 4, labels: {team: a}, taints: [{key: a, effect: PreferNoSchedule}]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: burst}
spec:
  limits: {cpu: 16}
  template:
    metadata: {labels: {burst: 'true'}}
    spec: {requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]}]}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: infra}
spec:
  replicas: 1
  template:
    spec:
      metadata: {labels: {node-role.kubernetes.io/infra: ''}}
      providerSpec: {value: {instanceType: m5.large, placement: {availabilityZone: b}}}
