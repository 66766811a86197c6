apiVersion: cdk8s-placement/v1
kind: NodeInventory
kubernetesVersion: '1.33'
pools:
  - {name: general, count: 3, zones: [a, b, c], allocatable: {cpu: 4, memory: 16Gi, pods: 30}, labels: {cores: '4'}}
  - {name: spot, count: 1, autoscale: {min: 0, max: 3}, zones: [a], instanceType: large, taints: ['spot=true:NoExecute']}
nodes:
  - {name: node-1, zone: a, allocatable: {cpu: 2, memory: 8Gi}}
instanceTypes:
  - {name: large, allocatable: {cpu: 8, memory: 32Gi}}
daemonSets:
  - {name: proxy, namespace: kube-system, requests: {cpu: 100m}, hostPorts: [10256]}
runningPods:
  - {name: other, nodes: [node-1], labels: {app: other}, requests: {cpu: 500m}}
reservations:
  - {perNode: {cpu: 10%}, nodeLabels: {cores: '4'}}
