import { Chart, Testing } from 'cdk8s';
import { deployment, newChart, podSpecOf } from './builders';
import { DedicatedNodePool, NodeInventory, PlatformTemplate, RequireNodes, TolerateTaint } from '../../src';

const allocatable = { cpu: '4', memory: '16Gi', pods: '4' };

class Platform extends PlatformTemplate {
  public readonly pool: DedicatedNodePool;

  public constructor(chart: Chart) {
    const cluster = (name: string, count: number) => (
      { name, inventory: new NodeInventory().addPool('general', { count, allocatable, labels: { disk: 'ssd' } }), whatIfs: { rollouts: false } }
    );
    super(chart, 'platform', { clusters: [cluster('large', 2), cluster('small', 1)] });
    new RequireNodes(this, 'ssd', { workloads: [this.chart], labels: { disk: 'ssd' } });
    new TolerateTaint(this, 'spot', { workloads: [this.chart], key: 'spot' });
    this.pool = new DedicatedNodePool(this, 'gpu', { name: 'gpu', nodes: { count: 1, allocatable } });
  }
}

test('the charts that apply a template share each cluster\'s nodes', () => {
  const app = Testing.app();
  const [first, second] = ['shop', 'search'].map((name) => new Platform(deployment(new Chart(app, name), name).chart));
  expect(first.check('small')).toBe(second.check('small'));
  expect(['large', 'small'].map((name) => first.check(name).report().passed)).toEqual([true, false]);
  expect(() => app.synth()).toThrow(/"cluster-small"/);
});

test('a workload can be exempt from one rule, or from all but the pool that it joined', () => {
  const { app, chart } = newChart();
  const platform = new Platform(chart);
  const [, partly, trainer] = ['web', 'partly', 'trainer'].map((name) => deployment(chart, name, { replicas: 1 }));
  platform.exempt(partly, ['spot']);
  platform.exempt(trainer);
  platform.pool.addWorkloads([trainer]);
  const rulesOf = ({ nodeSelector, tolerations = [] }: any) => [...Object.keys(nodeSelector), ...tolerations.map(({ key }: any) => key)];
  expect(['web', 'partly', 'trainer'].map((name) => rulesOf(podSpecOf(app, name)))).toEqual([['disk', 'spot'], ['disk'], ['dedicated', 'dedicated']]);
});

test('an unknown rule or cluster gets the list of those that exist', () => {
  const { chart } = newChart();
  const platform = new Platform(chart);
  expect(() => platform.exempt(chart, ['sdd'])).toThrow(/no rule "sdd"; there are ssd, spot, gpu/);
  expect(() => platform.check('tiny')).toThrow(/no cluster "tiny"; there are large, small/);
});

test('another template cannot reuse a cluster\'s name', () => {
  const { app, chart } = newChart();
  new Platform(chart);
  expect(() => new (class extends Platform {})(new Chart(app, 'other'))).toThrow(/already called "cluster-large"/);
});
