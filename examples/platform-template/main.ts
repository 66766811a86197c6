// What an app team writes: one line applies the platform's rules, and checks the chart against both of its clusters.
import { App, Chart } from 'cdk8s';
import { Deployment, Job } from 'cdk8s-plus-27';
import { AcmePlatform } from './acme-platform';

const app = new App();
const chart = new Chart(app, 'shop', { disableResourceNameHashes: true });
const platform = new AcmePlatform(chart);

new Deployment(chart, 'web', { replicas: 3, containers: [{ image: 'nginx:1.27' }] });
const ranker = new Deployment(chart, 'ranker', { replicas: 2, containers: [{ image: 'example.com/ranker:1' }] });
const thumbnails = new Job(chart, 'thumbnails', { containers: [{ image: 'example.com/thumbnails:1' }] });

platform.gpu.addWorkloads([ranker]);
platform.exempt(thumbnails, ['no-spot']);

app.synth();
console.log(`Every pod fits in both clusters. The manifests are in ${app.outdir}.`);
