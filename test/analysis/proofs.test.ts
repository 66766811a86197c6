import fc from 'fast-check';
import {
  HOST,
  ZONE,
  avoids,
  budget,
  check,
  deploy,
  inputOf,
  joins,
  node,
  nodes,
  pod,
  priorityClass,
  replicaSet,
  rolling,
  spread,
  workload,
} from './builders';
import { scenariosOf } from '../../src/analysis/assessment';
import { readInput } from '../../src/analysis/model/read-input';
import { CannotBeBlocked } from '../../src/analysis/proofs/always-fits';
import { waitingDemands } from '../../src/analysis/proofs/demands';
import { verdictOf } from '../../src/analysis/search/runs';
import { Simulation } from '../../src/analysis/simulation/simulation';
import { Random } from '../../src/kubernetes/random';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];

function clusters(mostNodes: number) {
  const props = fc.record({
    cpu: fc.constantFrom('2', '2', '3'),
    zone: fc.constantFrom('x', 'y'),
    labels: fc.constantFrom({}, { disk: 'ssd' }),
    taints: fc.constantFrom([], [], [], [{ key: 'k', effect: 'NoSchedule' }]),
    resident: fc.constantFrom(undefined, undefined, '500m', '1'),
  });
  return fc
    .array(props, { minLength: 2, maxLength: mostNodes })
    .map((all) =>
      all.flatMap(({ resident, ...rest }, index) => [
        node(`n${index}`, rest),
        ...(resident ? [pod(`resident-${index}`, { nodeName: `n${index}`, cpu: resident, labels: { app: 'b' } })] : []),
      ]),
    );
}

function apps(mostWorkloads: number, mostReplicas: number) {
  const rules = (own: string, other: string, key: string) => [
    {},
    {},
    { affinity: avoids(own, key) },
    { affinity: avoids(other, key) },
    { affinity: joins(other, key) },
    { topologySpreadConstraints: spread(own, key) },
    { nodeSelector: { disk: 'ssd' } },
    { tolerations: [{ operator: 'Exists' }] },
    { ports: [{ containerPort: 80, hostPort: 80 }] },
    { priorityClassName: 'high' },
  ];
  const props = fc.record({
    kind: fc.constantFrom('Deployment', 'Deployment', 'Deployment', 'StatefulSet', 'DaemonSet'),
    replicas: fc.integer({ min: 1, max: mostReplicas }),
    cpu: fc.constantFrom('100m', '500m', '1', '1500m'),
    rule: fc.nat(9),
    key: fc.constantFrom(HOST, HOST, ZONE),
    strategy: fc.constantFrom(undefined, rolling(0, 1), rolling(1, 1)),
  });
  return fc.array(props, { minLength: 1, maxLength: mostWorkloads }).map((all) => [
    ...all.map(({ kind, replicas, cpu, rule, key, strategy }, index) =>
      workload(kind, NAMES[index], {
        cpu,
        replicas: kind === 'DaemonSet' ? undefined : replicas,
        spec: kind === 'Deployment' ? { strategy } : {},
        ...rules(NAMES[index], NAMES[(index + 1) % all.length], key)[rule],
      }),
    ),
    priorityClass('high', 10),
  ]);
}

/** Every action with every choice, with no folding, no memory and no bounds. */
function bruteForce(simulation: Simulation, atRest: () => void) {
  let moved = false;
  for (const action of simulation.actions()) {
    for (const pending: number[][] = [[]]; pending.length > 0;) {
      const given = pending.pop()!;
      const taken: number[] = [];
      const pickIndex = (count: number) => {
        for (let other = 1; taken.length >= given.length && other < count; other++) {
          pending.push([...taken, other]);
        }
        return taken[taken.push(given[taken.length] ?? 0) - 1];
      };
      simulation.journal.tryOut(() => {
        if (action({ pickIndex, pickNode: (ties) => ties[pickIndex(ties.length)] })) {
          moved = true;
          bruteForce(simulation, atRest);
        }
      });
    }
  }
  if (!moved) {
    atRest();
  }
}

const fits = (simulation: Simulation) =>
  !simulation.troubles().some(({ pod: stranded, kind }) => stranded.workload.own || kind === 'unevicted');
const verdictAmong = (ends: Set<boolean>) => verdictOf(ends.has(true), ends.has(false));
const podsOf = (cluster, app) => readInput(inputOf(cluster, app)).model.simulation.troubles().length;

test('on tiny clusters the verdict is proved, and equals brute force', () => {
  const seen = new Set();
  fc.assert(
    fc.property(clusters(3), apps(3, 3), (cluster, app) => {
      fc.pre(podsOf(cluster, app) <= 5);
      const { simulation } = readInput(inputOf(cluster, app)).model;
      const ends = new Set<boolean>();
      bruteForce(simulation, () => ends.add(fits(simulation)));
      expect(deploy(cluster, app)).toMatchObject({ verdict: verdictAmong(ends), proved: true });
      seen.add(verdictAmong(ends));
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(seen.size).toBe(3);
});

test('on tiny clusters a proved what-if equals brute force', () => {
  const seen = new Set();
  fc.assert(
    fc.property(clusters(3), apps(2, 2), (cluster, workloads) => {
      const app = [...workloads.filter(({ kind }) => kind !== 'DaemonSet'), replicaSet('z'), budget('a', { minAvailable: 1 })];
      fc.pre(podsOf(cluster, app) <= 4);
      const options = { whatIfs: { drain: ['n0'], lose: [{ nodes: ['n1'] }], scale: { 'ReplicaSet/default/z': 2 } } };
      const { model } = readInput(inputOf(cluster, app, options));
      const { simulation } = model;
      const scenarios = scenariosOf(model).map(({ variants }) => ({ begin: variants()[0].begin, ends: new Set<boolean>() }));
      bruteForce(
        simulation,
        () =>
          fits(simulation) &&
          scenarios.forEach(({ begin, ends }) =>
            simulation.journal.tryOut(() => {
              begin(simulation);
              bruteForce(simulation, () => ends.add(fits(simulation)));
            }),
          ),
      );
      fc.pre(scenarios[0].ends.size > 0);
      check(cluster, app, options).scenarios.forEach(({ kind, verdict, proved }, index) => {
        if (proved) {
          expect([kind, verdict]).toEqual([kind, verdictAmong(scenarios[index].ends)]);
          seen.add(verdict);
        }
      });
    }),
    { seed: 2, numRuns: 80 },
  );
  expect(seen.size).toBe(3);
});

test('where the bound says that no pod can be blocked, no choice among feasible nodes blocks one', () => {
  fc.assert(
    fc.property(clusters(9), apps(5, 4), (cluster, app) => {
      const { simulation } = readInput(inputOf(cluster, app)).model;
      fc.pre(new CannotBeBlocked(simulation, waitingDemands(simulation)).holdsForAll());
      const random = new Random(3);
      for (let run = 0; run < 30; run++) {
        simulation.journal.tryOut(() =>
          random.shuffled(simulation.troubles()).forEach(({ pod: next }) => {
            const feasible = simulation.scheduler.feasibleNodes(next, Infinity);
            expect(feasible).not.toEqual([]);
            simulation.cluster.bind(next, random.pick(feasible));
          }),
        );
      }
    }),
    { seed: 3, numRuns: 150 },
  );
});

test('the order of the documents changes no proved verdict', () => {
  fc.assert(
    fc.property(clusters(4), apps(4, 3), fc.nat(), (cluster, app, seed) => {
      const random = new Random(seed);
      const [first, second] = [deploy(cluster, app), deploy(random.shuffled(cluster), random.shuffled(app))];
      fc.pre(first.proved && second.proved);
      expect(second.verdict).toBe(first.verdict);
    }),
    { seed: 4, numRuns: 80 },
  );
});

test('the same input gives the same report', () => {
  fc.assert(
    fc.property(clusters(4), apps(3, 3), (cluster, app) => {
      expect(check(cluster, app)).toEqual(check(cluster, app));
    }),
    { seed: 5, numRuns: 15 },
  );
});

describe('from 100 nodes up, where no search is exhaustive', () => {
  const cluster = nodes(120, (index) => ({ zone: `zone-${index % 3}`, cpu: index % 3 === 0 ? '1' : '2' }));

  test.each([
    ['schedulable', 'in no order', [replicaSet('web', { replicas: 200, cpu: '200m' })]],
    ['unschedulable', 'need 1 more cpu', [replicaSet('a', { replicas: 150, cpu: '1' }), replicaSet('b', { replicas: 51, cpu: '1' })]],
    ['unschedulable', 'cannot hold 81 pods', [replicaSet('web', { replicas: 81, cpu: '1500m' })]],
    ['unschedulable', 'exclude each other', [replicaSet('web', { replicas: 4, affinity: avoids('web', ZONE) })]],
    [
      'unschedulable',
      'allows at most 122',
      [replicaSet('web', { replicas: 123, cpu: '1', topologySpreadConstraints: spread('web') })],
    ],
    ['unschedulable', 'no pod matches', [replicaSet('web', { affinity: joins('db') })]],
  ])('%s is proved by a bound: %s', (verdict, basis, app) => {
    expect(deploy(cluster, app)).toMatchObject({ verdict, proved: true, basis: expect.stringContaining(basis) });
  });

  test('a thousand workloads of as many sizes are proved to fit', () => {
    const app = Array.from({ length: 1000 }, (_, index) => replicaSet(`app-${index}`, { cpu: '20m', memory: `${10_000 + index}Ki` }));
    expect(deploy(cluster, app)).toMatchObject({ verdict: 'schedulable', proved: true });
  });

  test('the search finds the order in which small pods leave no room for a large one', () => {
    const { verdict, evidence } = deploy(cluster, [
      replicaSet('large', { cpu: '1900m' }),
      replicaSet('small', { replicas: 300, cpu: '200m' }),
    ]);
    expect([verdict, evidence!.fitting.length, evidence!.failing.at(-1)]).toEqual([
      'order-dependent',
      301,
      { workload: 'ReplicaSet/default/large' },
    ]);
  });
});
