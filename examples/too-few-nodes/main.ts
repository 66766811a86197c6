// This one fails, to show the message: the cache takes both open nodes, and the backend must avoid it.
import { App, Chart } from 'cdk8s';
import { KeepApartFrom, NodeInventory, SchedulabilityCheck, SpreadAcrossNodes } from 'cdk8s-placement';
import { Deployment } from 'cdk8s-plus-27';

const app = new App();
const chart = new Chart(app, 'shop', { namespace: 'shop' });

const cache = new Deployment(chart, 'cache', { metadata: { name: 'cache' }, replicas: 2, containers: [{ image: 'redis:7' }] });
const backend = new Deployment(chart, 'backend', { metadata: { name: 'backend' }, replicas: 1, containers: [{ image: 'example.com/backend:1' }] });

new SpreadAcrossNodes(chart, 'one-cache-a-node', { workloads: [cache] });
new KeepApartFrom(chart, 'backend-avoids-cache', { workloads: [backend], target: cache });

const allocatable = { cpu: '4', memory: '16Gi' };
const inventory = new NodeInventory({ kubernetesVersion: '1.34' });
inventory.addNode('node1', { allocatable });
inventory.addNode('node2', { allocatable });
inventory.addNode('node3', { allocatable, taints: [{ key: 'env', value: 'production' }] });
inventory.addNode('control1', { allocatable, taints: [{ key: 'node-role.kubernetes.io/control-plane' }] });
new SchedulabilityCheck(app, 'prod', { inventory });

app.synth();
