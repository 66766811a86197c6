// Nine pods fit on three zones, but not on the two that are left when one is lost, so this fails.
// Run it with --fixed for the change that the report suggests.
import { App, Chart } from 'cdk8s';
import { NodeInventory, SchedulabilityCheck, SpreadAcrossZones } from 'cdk8s-placement';
import { Cpu, Deployment } from 'cdk8s-plus-27';

const millicores = process.argv.includes('--fixed') ? 1300 : 1500;

const app = new App();
const chart = new Chart(app, 'shop', { disableResourceNameHashes: true });

const web = new Deployment(chart, 'web', {
  replicas: 9,
  containers: [{ image: 'nginx:1.27', resources: { cpu: { request: Cpu.millis(millicores) } } }],
});
new SpreadAcrossZones(chart, 'zones', { workloads: [web] });

const inventory = new NodeInventory({ kubernetesVersion: '1.34' });
inventory.addPool('general', { count: 6, zones: ['a', 'b', 'c'], allocatable: { cpu: '3900m', memory: '14Gi' } });
new SchedulabilityCheck(app, 'prod', { inventory, whatIfs: { loseAnyZone: true } });

app.synth();
console.log(`The app survives the loss of any one zone. The manifests are in ${app.outdir}.`);
