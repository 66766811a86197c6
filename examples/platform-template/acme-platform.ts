// What a platform team publishes, as an ordinary package.
import { Chart } from 'cdk8s';
import { AvoidNodes, DedicatedNodePool, NodeInventory, PlatformTemplate, SpreadAcrossZones, TargetCluster } from 'cdk8s-placement';

const SPOT = { 'karpenter.sh/capacity-type': 'spot' };

function cluster(name: string, nodesPerZone: number): TargetCluster {
  const shape = { zones: ['a', 'b', 'c'], allocatable: { cpu: '3920m', memory: '14Gi', pods: '58' } };
  const inventory = new NodeInventory({ kubernetesVersion: '1.34' });
  inventory.addPool('general', { ...shape, count: 3 * nodesPerZone });
  inventory.addPool('spot', { ...shape, count: 3, labels: SPOT });
  inventory.addDaemonSet('log-agent', { requests: { cpu: '100m', memory: '128Mi' } });
  // The platform's promise, which synth holds every app to.
  return { name, inventory, whatIfs: { loseAnyZone: true, drainEachNode: true } };
}

export class AcmePlatform extends PlatformTemplate {
  public readonly gpu: DedicatedNodePool;

  public constructor(chart: Chart) {
    super(chart, 'acme', { clusters: [cluster('europe', 2), cluster('america', 1)] });
    new SpreadAcrossZones(this, 'zones', { workloads: [chart], disruptionBudget: { maxUnavailable: 1 } });
    new AvoidNodes(this, 'no-spot', { workloads: [chart], labels: SPOT });
    this.gpu = new DedicatedNodePool(this, 'gpu', {
      name: 'gpu',
      nodes: { count: 3, zones: ['a', 'b', 'c'], allocatable: { 'cpu': '8', 'memory': '60Gi', 'nvidia.com/gpu': '1' } },
    });
  }
}
