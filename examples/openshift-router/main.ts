// OpenShift's default router, moved to the infra nodes.
import { ApiObject, App, Chart } from 'cdk8s';
import { InfraPlacement, NodeInventory, SchedulabilityCheck } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'ingress', { disableResourceNameHashes: true });

const router = new ApiObject(chart, 'router', {
  apiVersion: 'operator.openshift.io/v1',
  kind: 'IngressController',
  metadata: { name: 'default', namespace: 'openshift-ingress-operator' },
  spec: { replicas: 2, endpointPublishingStrategy: { type: 'HostNetwork' } },
});
const infra = new InfraPlacement(chart, 'infra', { workloads: [router] });

const allocatable = { cpu: '3500m', memory: '14Gi' };
const inventory = new NodeInventory({ kubernetesVersion: '1.33' });
inventory.addPool('worker', { count: 3, allocatable, labels: { 'node-role.kubernetes.io/worker': '' } });
inventory.addPool('infra', { count: 2, allocatable, labels: infra.labels, taints: infra.taints });
new SchedulabilityCheck(app, 'prod', { inventory });

app.synth();
console.log(`Every pod fits. The manifests are in ${app.outdir}.`);
