import { ApiObject, App, Chart, Include, JsonPatch, Testing, Yaml } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import * as kplus33 from 'cdk8s-plus-33';
import { Construct } from 'constructs';
import { INFRA, builtInManifests, deployment, named, newChart, plusDeployment, podSpecIn, podSpecOf, resource, synthesized, template } from './builders';
import { InfraPlacement, Placement, RequireNodes, SpreadAcrossNodes } from '../../src/constructs';

const ON_INFRA = { [INFRA]: '' };
const containers = [{ image: 'example.com/app:1' }];

describe('what counts as a workload', () => {
  test.each(builtInManifests('one'))('a plain $kind', (manifest) => {
    const { chart } = newChart();
    const object = new ApiObject(chart, 'object', manifest);
    new InfraPlacement(chart, 'infra', { workloads: [object] });
    expect(podSpecIn(object.toJson()).nodeSelector).toEqual(ON_INFRA);
  });

  test.each(builtInManifests('one'))('an Include of a $kind', (manifest) => {
    const { app, chart } = newChart();
    new InfraPlacement(chart, 'infra', { workloads: [new Include(chart, 'file', { url: Yaml.tmp([manifest]) })] });
    expect(podSpecIn(synthesized(app)[0]).nodeSelector).toEqual(ON_INFRA);
  });

  test.each([['27', kplus], ['33', kplus33]])('every workload of cdk8s-plus-%s', (_, plus: any) => {
    const { app, chart } = newChart();
    const workloads = [
      ...['Deployment', 'DaemonSet', 'Job', 'Pod'].map((kind) => new plus[kind](chart, kind, { containers })),
      new plus.StatefulSet(chart, 'StatefulSet', { containers: [{ ...containers[0], portNumber: 80 }] }),
      new plus.CronJob(chart, 'CronJob', { containers, schedule: { expressionString: '0 0 * * *' } }),
      new plus.k8s.KubeDeployment(chart, 'Kube', { spec: { selector: {}, template: { spec: { containers: [{ name: 'main' }] } } } }),
    ];
    new InfraPlacement(chart, 'infra', { workloads });
    const selectors = synthesized(app).filter(({ kind }) => kind !== 'Service').map((object) => podSpecIn(object).nodeSelector);
    expect(selectors).toEqual(Array(7).fill(ON_INFRA));
  });

  test('a scope stands for workloads and charts that are added later', () => {
    const { app, chart } = newChart();
    new InfraPlacement(chart, 'infra', { workloads: [app] });
    deployment(new Chart(app, 'later'), 'web');
    expect(podSpecOf(app, 'web').nodeSelector).toEqual(ON_INFRA);
  });

  test('a scope leaves DaemonSets and Helm\'s test pods out', () => {
    const { app, chart } = newChart();
    builtInManifests('all').forEach((manifest) => new ApiObject(chart, manifest.kind, manifest));
    resource(chart, 'v1', 'Pod', 'probe', { metadata: { annotations: { 'helm.sh/hook': 'test' } }, spec: template('probe').spec });
    new InfraPlacement(chart, 'infra', { workloads: [chart] });
    const untouched = synthesized(app).filter((object) => !podSpecIn(object).nodeSelector);
    expect(untouched.map(({ metadata }) => metadata.name)).toEqual(['all-daemonset', 'probe']);
  });

  test('containers and patches that come after the rule are kept', () => {
    const { app, chart } = newChart();
    const web = new kplus.Deployment(chart, 'web', { metadata: { name: 'web' } });
    new InfraPlacement(chart, 'infra', { workloads: [web] });
    web.addContainer(containers[0]);
    ApiObject.of(web).addJsonPatch(JsonPatch.add('/spec/template/spec/nodeSelector', { disk: 'ssd' }));
    expect(podSpecOf(app, 'web')).toMatchObject({ nodeSelector: { disk: 'ssd', ...ON_INFRA }, containers: [{ resources: { requests: { cpu: '1000m' } } }] });
  });

  test('a patch that a later validation adds is kept', () => {
    const { app, chart } = newChart();
    const web = deployment(chart, 'web');
    new InfraPlacement(chart, 'infra', { workloads: [web] });
    new Construct(chart, 'aspect').node.addValidation({ validate: () => (web.metadata.addLabel('team', 'shop'), []) });
    expect(named(app, 'web').metadata.labels).toEqual({ team: 'shop' });
  });
});

describe('exemptions', () => {
  function setUp() {
    const { app, chart } = newChart();
    const web = deployment(chart, 'web');
    const infra = new InfraPlacement(chart, 'infra', { workloads: [chart] });
    new RequireNodes(chart, 'ssd', { workloads: [chart], labels: { disk: 'ssd' } });
    new RequireNodes(chart, 'own', { workloads: [web], labels: { team: 'shop' } });
    return { app, web, infra };
  }

  test('an exempt workload keeps only the rules that name it', () => {
    const { app, web } = setUp();
    Placement.exempt(web);
    expect(podSpecOf(app, 'web').nodeSelector).toEqual({ team: 'shop' });
  });

  test('an exemption can be from one rule', () => {
    const { app, web, infra } = setUp();
    Placement.exempt(web, [infra]);
    expect(podSpecOf(app, 'web').nodeSelector).toEqual({ disk: 'ssd', team: 'shop' });
  });
});

describe('a rule that reaches no workload', () => {
  test.each<[string, (chart: Chart) => Construct, RegExp]>([
    ['a Service', (chart) => resource(chart, 'v1', 'Service', 'web'), /holds only Service/],
    ['an empty scope', (chart) => new Construct(chart, 'empty'), /holds no objects/],
    ['a scope of DaemonSets', (chart) => new kplus.DaemonSet(chart, 'agent', { containers }).node.scope as Chart, /leaves DaemonSets out/],
    ['an unknown kind', (chart) => resource(chart, 'example.com/v1', 'Cache', 'one', { spec: { replicas: 2 } }), /Placement.registerKind/],
  ])('is an error for %s', (_, make, cure) => {
    const { app, chart } = newChart();
    new InfraPlacement(chart, 'infra', { workloads: [make(chart)] });
    expect(() => app.synth()).toThrow(/InfraPlacement "chart\/infra" \(test\/constructs\/placement.test.ts:\d+\) reaches no workload/);
    expect(() => app.synth()).toThrow(cure);
  });

  test.each([[[]], [undefined], [['web']], [[Testing.chart()]]])('is refused at once for workloads: %p', (workloads: any) => {
    expect(() => new InfraPlacement(newChart().chart, 'infra', { workloads })).toThrow(/"chart\/infra".*workloads/);
  });
});

test('workloads inside a List are an error and not skipped', () => {
  const { app, chart } = newChart();
  deployment(chart, 'web');
  const list = resource(chart, 'v1', 'List', 'bundle', { items: builtInManifests('listed') });
  new InfraPlacement(chart, 'infra', { workloads: [chart] });
  expect(() => app.synth()).toThrow(/cannot reach the workloads inside the List "chart\/bundle-list"/);
  Placement.exempt(list);
  expect(() => app.synth()).not.toThrow();
});

test('a workload whose toJson is read-only, as jsii makes an override, is an error and not skipped', () => {
  const { app, chart } = newChart();
  const web = deployment(chart, 'web');
  Object.defineProperty(web, 'toJson', { value: () => ApiObject.prototype.toJson.call(web) });
  new InfraPlacement(chart, 'infra', { workloads: [web] });
  expect(() => app.synth()).toThrow(/toJson is overridden.*addJsonPatch/);
});

test('every way to synthesize gives the same bytes, again and again', () => {
  const { app, chart } = newChart();
  new SpreadAcrossNodes(chart, 'spread', { workloads: [plusDeployment(chart, 'web', { spread: true })], disruptionBudget: { maxUnavailable: 1 } });
  const first = app.synthYaml();
  expect([app.synthYaml(), App.prototype.synthYaml.call(app), Yaml.stringify(...Testing.synth(chart))]).toEqual([first, first, first]);
  expect(first).not.toMatch(/[&*]a\d/);
});

test('charts that depend on each other, or that a validation adds, are written as they are without a rule', () => {
  const namesWritten = (withRule: boolean) => {
    const app = new App();
    const [first, second] = ['first', 'second'].map((id) => new Chart(app, id));
    const [early, late] = ['early', 'late'].map((name) => new ApiObject(first, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } }));
    const web = new ApiObject(second, 'web', builtInManifests('web')[0]);
    early.addDependency(late);
    late.addDependency(web);
    if (withRule) {
      new InfraPlacement(second, 'infra', { workloads: [web] });
    }
    app.node.addValidation({
      validate: () => {
        if (!app.node.findAll().some(({ node }) => node.id === 'third')) {
          new ApiObject(new Chart(app, 'third'), 'added', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'added' } });
        }
        return [];
      },
    });
    return synthesized(app).map(({ metadata }) => metadata.name);
  };
  expect([namesWritten(false), namesWritten(true)]).toEqual(Array(2).fill(['web-deployment', 'late', 'early', 'added']));
});

test('a change between two synths shows in the second', () => {
  const { app, chart } = newChart();
  const web = deployment(chart, 'web');
  new InfraPlacement(chart, 'infra', { workloads: [web] });
  app.synth();
  web.addJsonPatch(JsonPatch.replace('/spec/replicas', 7));
  expect([web.toJson().spec.replicas, named(app, 'web').spec.replicas]).toEqual([7, 7]);
});

test('the faults of all constructs come in one error', () => {
  const { app, chart } = newChart();
  new InfraPlacement(chart, 'first', { workloads: [new Construct(chart, 'empty')] });
  new InfraPlacement(chart, 'second', { workloads: [deployment(chart, 'web', { pod: { nodeSelector: { [INFRA]: 'true' } } })] });
  expect(() => app.synth()).toThrow(/chart\/first[^]*chart\/second/);
});
