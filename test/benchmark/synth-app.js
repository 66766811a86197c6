// One synth of 1,000 cdk8s-plus Deployments in 50 charts, on the built library. Usage: synth-app.js MODE OUTDIR
// The mode by-hand gets the same anti-affinity from cdk8s-plus, which shows what cdk8s takes to write the longer YAML.
const { App, Chart, Size } = require('cdk8s');
const { Cpu, Deployment, Topology } = require('cdk8s-plus-27');

const [mode, outdir] = process.argv.slice(2);
const app = new App({ outdir });

for (let team = 0; team < 50; team++) {
  const chart = new Chart(app, `team-${team}`, { namespace: `team-${team}` });
  for (let service = 0; service < 20; service++) {
    const resources = { cpu: { request: Cpu.millis(100 + 50 * (service % 7)) }, memory: { request: Size.mebibytes(128 + 64 * (team % 5)) } };
    const containers = [{ image: 'example.com/app:1', resources }];
    const deployment = new Deployment(chart, `service-${service}`, { replicas: 2 + (service % 3), containers });
    if (mode === 'by-hand') {
      deployment.scheduling.spread();
    }
    // No bound covers required affinity, so one such rule makes the check take runs.
    if (mode === 'check-by-runs' && team === 0 && service === 1) {
      deployment.scheduling.colocate(chart.node.findChild('service-0'), { topology: Topology.ZONE });
    }
  }
}

// Loading the library is part of what it costs.
if (mode.includes('construct')) {
  const { SpreadAcrossNodes } = require('../../lib');
  new SpreadAcrossNodes(app, 'spread', { workloads: [app] });
}
if (mode.includes('check')) {
  const { NodeInventory, SchedulabilityCheck } = require('../../lib');
  const inventory = new NodeInventory().addPool('general', { count: 99, zones: ['a', 'b', 'c'], allocatable: { cpu: '16', memory: '64Gi' } });
  new SchedulabilityCheck(app, 'prod', { inventory });
}

app.synth();
