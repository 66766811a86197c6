import { ZONE, avoids, check, deploy, deployment, inputOf, joins, node, nodes, replicaSet, rolling } from './builders';
import { readInput } from '../../src/analysis/model/read-input';
import { islandsOf } from '../../src/analysis/search/islands';
import { LEAST_SURROUNDINGS, verdictsWithin } from '../benchmark/embedding';
import { generate } from '../conformance/generator/generate';

const taint = { key: 'pool', effect: 'NoSchedule' };
const inPool = (labels: object) => ({ nodeSelector: labels, tolerations: [taint] });
const general = nodes(120, (index) => ({ cpu: '32', zone: `zone-${index % 3}` }));
const crowd = Array.from({ length: 20 }, (_, index) => replicaSet(`crowd-${index}`, { replicas: 200, cpu: '100m' }));

describe('a small pool in a large cluster', () => {
  test.each(['drain-7', 'drain-39', 'loss-6', 'mixture-18', 'mixture-77', 'packing-30', 'pod-affinity-66', 'preemption-66'])(
    'gets the verdicts that it gets alone: %s',
    (name) => {
      const alone = verdictsWithin(generate(name), LEAST_SURROUNDINGS);
      expect(alone).toContain('order-dependent');
      expect(verdictsWithin(generate(name), { nodes: 120, pods: 4000 })).toEqual(alone);
    },
  );

  test('is searched when a whole zone is lost, beside another pool and after a proved first deployment', () => {
    const pool = ['zone-0', 'zone-1', 'zone-2'].map((zone) => node(`infra-${zone}`, { zone, labels: { pool: 'infra' }, taints: [taint] }));
    // Each pod takes a node, and the large one then fits on neither of the others. It may be in any zone.
    const app = [
      replicaSet('large', { cpu: '1500m', ...inPool({ pool: 'infra' }) }),
      ...['a', 'b'].map((name) => replicaSet(name, { cpu: '600m', ...inPool({ pool: 'infra' }) })),
    ];
    const spare = ['zone-0', 'zone-1'].map((zone) => node(`spare-${zone}`, { zone, labels: { pool: 'spare' }, taints: [taint] }));
    const idle = replicaSet('idle', inPool({ pool: 'spare' }));
    const { proved, scenarios } = check([...general, ...pool, ...spare], [...crowd, ...app, idle], { whatIfs: { loseAnyZone: true } });
    expect(proved).toBe(true);
    expect(scenarios.map(({ verdict }) => verdict === 'schedulable')).toEqual([false, false, false]);
  });

  test('is searched with the pods elsewhere that it must join', () => {
    const pool = ['zone-0', 'zone-1', 'zone-2'].map((zone) => node(`infra-${zone}`, { zone, labels: { pool: 'infra' }, taints: [taint] }));
    const app = [replicaSet('agent', { affinity: joins('api', ZONE), ...inPool({ pool: 'infra' }) }), replicaSet('api', { replicas: 6 })];
    const [island] = islandsOf(readInput(inputOf([...general, ...pool], [...crowd, ...app])).model);
    expect([...island.workloads].map(({ source }) => source.owner.name)).toEqual(['agent', 'api']);
  });

  test('is found inside a wider pool that has too many pods', () => {
    const pool = Array.from({ length: 20 }, (_, index) => (
      node(`pool-${index}`, { taints: [taint], labels: { pool: 'batch', ...(index < 3 && { disk: 'ssd' }) } })
    ));
    const app = [replicaSet('jobs', { replicas: 400, ...inPool({ pool: 'batch' }) }), replicaSet('db', inPool({ disk: 'ssd' }))];
    const islands = islandsOf(readInput(inputOf([...general, ...pool], [...crowd, ...app])).model);
    expect(islands.map((island) => [island.nodes.size, [...island.workloads].map(({ id }) => id)])).toEqual([[3, ['ReplicaSet/default/db']]]);
  });
});

describe('a pod that must join others', () => {
  const cluster = nodes(90, (index) => ({ cpu: '4', zone: `zone-${index % 3}` }));
  const others = Array.from({ length: 40 }, (_, index) => replicaSet(`other-${index}`, { replicas: 100, cpu: '1m' }));
  const front = deployment('front', { replicas: 3, cpu: '700m', affinity: joins('cache'), spec: { strategy: rolling(0, 1) } });

  test('can draw them all to its node, which leaves its other replicas no room', () => {
    const { verdict, evidence } = deploy(cluster, [...others, front, replicaSet('cache', { replicas: 2, cpu: '1500m' })]);
    expect([verdict, evidence!.failing.at(-1)]).toEqual(['order-dependent', { workload: 'Deployment/default/front' }]);
  });

  test('is safe from that if they keep apart', () => {
    const cache = replicaSet('cache', { replicas: 2, cpu: '1500m', affinity: avoids('cache', ZONE) });
    expect(deploy(cluster, [...others, front, cache]).verdict).toBe('schedulable');
  });
});
