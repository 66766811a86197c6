import { Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import * as fc from 'fast-check';
import { INFRA, PREFERRED, REQUIRED, deployment, newChart, plusDeployment, podSpecOf } from './builders';
import {
  AvoidNodes, InfraPlacement, LabelOperator, PinToNodes, PreferNodes, RequireNodes, SpreadAcrossNodes, TaintEffect, TolerateTaint,
} from '../../src/constructs';
import { matchesRequirement, selectsNode } from '../../src/kubernetes/selectors';

function placed(rules: (chart: Chart, workloads: any[]) => unknown, pod = {}): any {
  const { app, chart } = newChart();
  rules(chart, [deployment(chart, 'web', { pod })]);
  return podSpecOf(app, 'web');
}

const termsOf = (spec: any) => spec.affinity.nodeAffinity[REQUIRED].nodeSelectorTerms;
const withTerms = (nodeSelectorTerms: object[]) => ({ affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms } } } });
const isIn = (key: string, ...values: string[]) => ({ key, operator: LabelOperator.IN, values });

describe('InfraPlacement', () => {
  test('selects the infra role and tolerates both of its taints, with any value', () => {
    expect(placed((chart, workloads) => new InfraPlacement(chart, 'infra', { workloads }))).toMatchObject({
      nodeSelector: { [INFRA]: '' },
      tolerations: [{ key: INFRA, operator: 'Exists', effect: 'NoExecute' }, { key: INFRA, operator: 'Exists', effect: 'NoSchedule' }],
    });
  });

  test('takes another label, and is a preference on request', () => {
    const spec = placed((chart, workloads) => new InfraPlacement(chart, 'infra', { workloads, labelKey: 'tier', labelValue: 'infra', soft: true }));
    expect(spec.nodeSelector).toBeUndefined();
    expect(spec.affinity.nodeAffinity).toEqual({ [PREFERRED]: [{ weight: 100, preference: { matchExpressions: [isIn('tier', 'infra')] } }] });
    expect(spec.tolerations.map(({ key }: any) => key)).toEqual(['tier', 'tier']);
  });
});

describe('rules on labels', () => {
  test('a requirement joins every term that attract() made', () => {
    const { app, chart } = newChart();
    const web = plusDeployment(chart, 'web');
    new RequireNodes(chart, 'gpu', { workloads: [web], expressions: [isIn('gpu', 'l4', 'a10')] });
    ['a', 'b'].forEach((rack) => web.scheduling.attract(kplus.Node.labeled(kplus.NodeLabelQuery.is('rack', rack))));
    expect(termsOf(podSpecOf(app, 'web'))).toEqual(['a', 'b'].map((rack) => ({ matchExpressions: [isIn('rack', rack), isIn('gpu', 'a10', 'l4')] })));
  });

  test('AvoidNodes shuts out a node with any of the labels', () => {
    const spec = placed((chart, workloads) => new AvoidNodes(chart, 'avoid', {
      workloads, labels: { capacity: 'spot' }, expressions: [{ key: 'gpu', operator: LabelOperator.EXISTS }],
    }));
    const nodes: Record<string, string>[] = [{}, { capacity: 'spot' }, { gpu: 'l4' }, { capacity: 'fixed' }];
    expect(nodes.map((labels) => selectsNode(spec, { name: 'node', labels }))).toEqual([true, false, false, true]);
  });

  test('preferences keep their weights', () => {
    const spec = placed((chart, workloads) => [
      new PreferNodes(chart, 'arm', { workloads, labels: { arch: 'arm64' }, weight: 80 }),
      new AvoidNodes(chart, 'spot', { workloads, labels: { capacity: 'spot' }, soft: true, weight: 20 }),
    ]);
    expect(spec.affinity.nodeAffinity).toEqual({
      [PREFERRED]: [
        { weight: 80, preference: { matchExpressions: [isIn('arch', 'arm64')] } },
        { weight: 20, preference: { matchExpressions: [{ key: 'capacity', operator: 'NotIn', values: ['spot'] }] } },
      ],
    });
  });

  test('two rules that no node can meet name each other', () => {
    expect(() => placed((chart, workloads) => [
      new RequireNodes(chart, 'arm', { workloads, labels: { arch: 'arm64' } }),
      new AvoidNodes(chart, 'no-arm', { workloads, labels: { arch: 'arm64' } }),
    ])).toThrow(/"chart\/no-arm".*Deployment\/default\/web.*arch!=arm64, which contradicts arch=arm64 from RequireNodes "chart\/arm".*Remove one/);
  });

  test('a rule never overwrites the workload\'s own selector', () => {
    expect(() => placed((chart, workloads) => new InfraPlacement(chart, 'infra', { workloads }), { nodeSelector: { [INFRA]: 'true' } }))
      .toThrow(/contradicts node-role.kubernetes.io\/infra=true from the workload itself/);
  });

  const key = fc.constantFrom('a', 'b');
  const value = fc.constantFrom('1', '2', '3');
  const expression = fc.oneof(
    fc.record({ key, operator: fc.constantFrom(LabelOperator.IN, LabelOperator.NOT_IN), values: fc.uniqueArray(value, { minLength: 1 }) }),
    fc.record({ key, operator: fc.constantFrom(LabelOperator.EXISTS, LabelOperator.DOES_NOT_EXIST) }),
    fc.record({ key, operator: fc.constantFrom(LabelOperator.GT, LabelOperator.LT), values: fc.tuple(value) }),
  ).map((drawn) => ({ ...drawn }));
  const values = [undefined, '0', '1', '2', '3', '4', 'other'];
  const nodes = values.flatMap((a) => values.map((b) => ({ name: 'node', labels: JSON.parse(JSON.stringify({ a, b })) })));

  test('in any order, rules give the same bytes and exactly the nodes that meet them all, or an error if there is none', () => {
    const term = fc.array(expression, { minLength: 1, maxLength: 2 }).map((matchExpressions) => ({ matchExpressions }));
    const ownTerms = fc.array(term, { maxLength: 2 });
    fc.assert(fc.property(ownTerms, fc.array(expression, { minLength: 1, maxLength: 3 }), (terms, expressions) => {
      const own = terms.length > 0 ? withTerms(terms) : {};
      const place = (order: typeof expressions) => JSON.stringify(placed((chart, workloads) => (
        order.forEach((one, index) => new RequireNodes(chart, `rule${index}`, { workloads, expressions: [one] }))
      ), own));
      const allowed = nodes.filter((node) => selectsNode(own as any, node));
      const expected = allowed.filter(({ labels }) => expressions.every((one) => matchesRequirement(one, labels)));
      if (expected.length === 0 && allowed.length > 0) {
        expect(() => place(expressions)).toThrow(/contradicts/);
      } else if (expected.length > 0) {
        expect(place([...expressions].reverse())).toBe(place(expressions));
        const spec = JSON.parse(place(expressions));
        expect(nodes.filter((node) => selectsNode(spec, node))).toEqual(expected);
      }
    }), { seed: 1, numRuns: 150 });
  });

  test('an empty term, which matches no node, stays empty', () => {
    const spec = placed((chart, workloads) => new AvoidNodes(chart, 'spot', { workloads, labels: { spot: 'true' } }), withTerms([{}]));
    expect(termsOf(spec)).toEqual([{}]);
  });
});

describe('PinToNodes', () => {
  const pin = (name: string) => [{ key: 'metadata.name', operator: 'In', values: [name] }];

  test('gives each name its own term, and two pins leave the names that they share', () => {
    const spec = placed((chart, workloads) => [
      new PinToNodes(chart, 'first', { workloads, nodeNames: ['c', 'b', 'a'] }),
      new PinToNodes(chart, 'second', { workloads, nodeNames: ['b', 'c', 'd'] }),
    ], withTerms([{ matchExpressions: [isIn('disk', 'ssd')] }]));
    expect(termsOf(spec)).toEqual(['b', 'c'].map((name) => ({ matchExpressions: [isIn('disk', 'ssd')], matchFields: pin(name) })));
    expect(spec.nodeName).toBeUndefined();
  });

  test('contradicts another nodeName, and too few nodes for one replica each', () => {
    expect(() => placed((chart, workloads) => new PinToNodes(chart, 'pin', { workloads, nodeNames: ['a'] }), { nodeName: 'b' })).toThrow(/contradicts/);
    expect(() => placed((chart, workloads) => [
      new PinToNodes(chart, 'pin', { workloads, nodeNames: ['a', 'b'] }),
      new SpreadAcrossNodes(chart, 'spread', { workloads }),
    ])).toThrow(/3 replicas are pinned to a, b, which contradicts one replica a node/);
  });
});

describe('TolerateTaint', () => {
  const timed = { key: 'maintenance', effect: TaintEffect.NO_EXECUTE, tolerationSeconds: 0 };

  test('adds to the workload\'s tolerations', () => {
    const spec = placed((chart, workloads) => [
      new TolerateTaint(chart, 'timed', { workloads, ...timed }),
      new TolerateTaint(chart, 'spot', { workloads, key: 'spot', value: 'true' }),
    ], { tolerations: [{ key: 'own', operator: 'Exists' }] });
    expect(spec.tolerations).toEqual([{ key: 'own', operator: 'Exists' }, { ...timed, operator: 'Exists' }, { key: 'spot', operator: 'Equal', value: 'true' }]);
  });

  test('adds nothing that is tolerated already', () => {
    const tolerations = [{ operator: 'Exists' }];
    expect(placed((chart, workloads) => new InfraPlacement(chart, 'infra', { workloads }), { tolerations }).tolerations).toEqual(tolerations);
  });

  test('refuses a time that another toleration would override', () => {
    const tolerations = [{ key: 'maintenance', operator: 'Exists' }];
    expect(() => placed((chart, workloads) => new TolerateTaint(chart, 'timed', { workloads, ...timed }), { tolerations }))
      .toThrow(/for 0 seconds, but the workload itself tolerates it for ever/);
  });
});

test.each<[any, object, RegExp]>([
  [InfraPlacement, { weight: 50 }, /add soft: true/],
  [InfraPlacement, { soft: true, weight: 0 }, /weight is 0; give a whole number from 1 to 100/],
  [InfraPlacement, { soft: 'false' }, /give true or false/],
  [InfraPlacement, { labelKey: 'not a key' }, /labelKey is "not a key"/],
  [RequireNodes, {}, /at least one of labels and expressions/],
  [RequireNodes, { labels: { gpu: 3080 } }, /labels.gpu is 3080; give a string/],
  [RequireNodes, { expressions: [{ key: 'gpu', operator: 'in', values: ['a'] }] }, /operator is "in"; here it can be In/],
  [RequireNodes, { expressions: [{ key: 'gpu', operator: 'Exists', values: ['a'] }] }, /takes no values/],
  [RequireNodes, { expressions: [{ key: 'gpu', operator: 'Gt', values: ['1.5'] }] }, /takes one whole number/],
  [AvoidNodes, { expressions: [{ key: 'gpu', operator: 'Gt', values: ['1'] }] }, /here it can be In, NotIn, Exists, DoesNotExist/],
  [PreferNodes, { labels: { a: 'b' }, weight: 101 }, /from 1 to 100/],
  [PinToNodes, { nodeNames: ['Node 1'] }, /not a node's name/],
  [TolerateTaint, { key: 'a', tolerationSeconds: 5 }, /add effect: TaintEffect.NO_EXECUTE/],
  [TolerateTaint, { key: 'a', effect: 'noschedule' }, /it can be NoSchedule/],
])('%p refuses %j, and names itself and the cure', (Rule, props, cure) => {
  const make = () => placed((chart, workloads) => new Rule(chart, 'rule', { workloads, ...props }));
  expect(make).toThrow(`${Rule.name} "chart/rule"`);
  expect(make).toThrow(cure);
});
