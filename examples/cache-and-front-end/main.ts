// A cache that runs one pod a node, a front end beside it, and a tainted pool for a batch job.
import { App, Chart } from 'cdk8s';
import { CoLocateWith, DedicatedNodePool, NodeInventory, SchedulabilityCheck, SpreadAcrossNodes } from 'cdk8s-placement';
import { Deployment, Job } from 'cdk8s-plus-27';

const app = new App();
const chart = new Chart(app, 'shop', { disableResourceNameHashes: true });

const cache = new Deployment(chart, 'cache', { replicas: 3, containers: [{ image: 'redis:7' }] });
const front = new Deployment(chart, 'front', { replicas: 3, containers: [{ image: 'nginx:1.27' }] });
const reports = new Job(chart, 'reports', { containers: [{ image: 'example.com/reports:1' }] });

new SpreadAcrossNodes(chart, 'one-cache-a-node', { workloads: [cache] });
new SpreadAcrossNodes(chart, 'one-front-a-node', { workloads: [front] });
new CoLocateWith(chart, 'front-by-cache', { workloads: [front], target: cache });
new DedicatedNodePool(chart, 'batch', {
  name: 'batch',
  workloads: [reports],
  nodes: { count: 1, allocatable: { cpu: '8', memory: '30Gi' } },
});

const inventory = new NodeInventory({ kubernetesVersion: '1.34' });
inventory.addPool('general', { count: 3, allocatable: { cpu: '3920m', memory: '14Gi' } });
new SchedulabilityCheck(app, 'prod', { inventory });

app.synth();
console.log(`Every pod fits. The manifests are in ${app.outdir}.`);
