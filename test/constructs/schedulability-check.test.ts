import { existsSync, mkdtempSync, readFileSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Chart, Lazy, Testing, YamlOutputType } from 'cdk8s';
import { deployment, newChart, plusDeployment, resource, template } from './builders';
import {
  DedicatedNodePool, FailOn, InfraPlacement, KeepApartFrom, NodeInventory, SchedulabilityCheck, SpreadAcrossNodes, SpreadAcrossZones, Verdict,
} from '../../src';

const allocatable = { cpu: '4', memory: '16Gi' };
const nodes = (count: number, zones?: string[]) => new NodeInventory().addPool('general', { count, zones, allocatable });
const written = (app: App) => Object.fromEntries(readdirSync(app.outdir).map((file) => [file, readFileSync(join(app.outdir, file), 'utf8')]));
// jsii calls methods on the prototype, past any wrapper on the instance.
const SYNTHS: [string, (app: App) => void][] = [['JavaScript', (app) => app.synth()], ['jsii', (app) => App.prototype.synth.call(app)]];

let warn: jest.SpyInstance;
beforeEach(() => { warn = jest.spyOn(console, 'warn').mockImplementation(); });
afterEach(() => warn.mockRestore());

function tooMany(props: object = {}) {
  const { app, chart } = newChart();
  const web = deployment(chart, 'web');
  new SpreadAcrossNodes(chart, 'spread', { workloads: [web] });
  return { app, chart, web, check: new SchedulabilityCheck(app, 'prod', { inventory: nodes(2), ...props }) };
}

describe.each(SYNTHS)('a synth from %s', (_, synth) => {
  test.each(Object.values(YamlOutputType).filter(Number.isInteger))('throws before it writes any file, with output type %p', (yamlOutputType) => {
    const app = Testing.app({ yamlOutputType: yamlOutputType as YamlOutputType });
    deployment(new Chart(app, 'first'), 'fine');
    deployment(new Chart(app, 'second'), 'web', { pod: { nodeSelector: { disk: 'ssd' } } });
    new SchedulabilityCheck(app, 'prod', { inventory: nodes(2) });
    expect(() => synth(app)).toThrow(/does not pass the check "prod"[^]*web[^]*disk/);
    expect(written(app)).toEqual({});
  });

  test('checks once, however many charts there are, and again at the next synth', () => {
    const { app, chart } = tooMany({ failOn: FailOn.NEVER });
    ['a', 'b', 'c'].forEach((name) => deployment(new Chart(app, name), name));
    synth(app);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('web')]]);
    deployment(chart, 'late', { pod: { nodeSelector: { disk: 'ssd' } } });
    synth(app);
    expect(warn.mock.calls[1]).toEqual([expect.stringContaining('late')]);
  });

  test('writes the same bytes with the check, and after report(), as without', () => {
    const [plain, checked, reported] = [0, 1, 2].map((level) => {
      const { app, chart } = newChart();
      const check = level > 0 ? new SchedulabilityCheck(app, 'prod', { inventory: nodes(6, [...'abcdef']) }) : undefined;
      const web = plusDeployment(chart, 'web', { spread: true });
      if (level > 1) {
        check!.report();
        check!.headroom(web);
      }
      web.addContainer({ name: 'late', image: 'example.com/late:1' });
      plusDeployment(new Chart(app, 'later'), 'api', { spread: true });
      synth(app);
      return written(app);
    });
    expect([checked, reported]).toEqual([plain, plain]);
  });
});

test('a synth renders each object once, with rules and two checks', () => {
  const { app, chart } = newChart();
  const produce = jest.fn(() => 2);
  new SpreadAcrossZones(chart, 'zones', { workloads: [deployment(chart, 'web', { replicas: Lazy.any({ produce }) })], disruptionBudget: { maxUnavailable: 1 } });
  ['staging', 'prod'].forEach((id) => new SchedulabilityCheck(app, id, { inventory: nodes(2, ['a', 'b']) }));
  new Chart(app, 'other');
  app.synth();
  expect(produce).toHaveBeenCalledTimes(1);
  expect(warn).not.toHaveBeenCalled();
});

test('report() first does not move a budget in the output', () => {
  const [plain, reported] = [false, true].map((reportFirst) => {
    const { app, chart } = newChart();
    new SpreadAcrossZones(chart, 'zones', { workloads: [chart], disruptionBudget: { maxUnavailable: 1 } });
    deployment(chart, 'web');
    const check = new SchedulabilityCheck(app, 'prod', { inventory: nodes(3, ['a', 'b', 'c']) });
    expect(!reportFirst || check.report().passed).toBe(true);
    deployment(chart, 'api');
    return app.synthYaml();
  });
  expect(reported).toBe(plain);
});

test('a plain cdk8s-plus Deployment with spread: true and three replicas fails on two zones, and the message says what to do', () => {
  const { app, chart } = newChart();
  plusDeployment(chart, 'web', { spread: true, replicas: 3 });
  const check = new SchedulabilityCheck(app, 'prod', { inventory: nodes(4, ['a', 'b']) });
  expect(() => app.synth()).toThrow(/chart\/web[^]*3 zones[^]*"spread: true"[^]*SpreadAcrossZones/);
  const { verdict, workloads, findings } = check.report();
  expect([verdict, workloads[0].placed]).toEqual([Verdict.UNSCHEDULABLE, 2]);
  expect(findings[0].fixes.length).toBeGreaterThan(0);
});

test('a message gives the lines of the constructs at fault', () => {
  const { app, chart } = newChart();
  const cache = deployment(chart, 'cache', { replicas: 2 });
  new SpreadAcrossNodes(chart, 'spread', { workloads: [cache] });
  new KeepApartFrom(chart, 'apart', { workloads: [deployment(chart, 'backend', { replicas: 1 })], target: cache });
  new SchedulabilityCheck(app, 'prod', { inventory: nodes(2) });
  const line = readFileSync(__filename, 'utf8').split('\n').findIndex((text) => text.includes('new KeepApartFrom')) + 1;
  expect(() => app.synth()).toThrow(`schedulability-check.test.ts:${line}`);
});

test('report() gives findings without throwing, and throws for a rule that cannot be applied', () => {
  const { chart, check } = tooMany();
  expect(check.report()).toMatchObject({ passed: false, workloads: [{ id: 'Deployment/default/web', desired: 3, placed: 2 }] });
  new InfraPlacement(chart, 'infra', { workloads: [resource(chart, 'v1', 'Service', 'web')] });
  expect(() => check.report()).toThrow(/reaches no workload/);
});

test('a finding can be accepted on a workload, with a reason', () => {
  const { app, web, check } = tooMany();
  check.accept(web, { rule: check.report().findings[0].rule, reason: 'The third node comes on Monday.' });
  expect(check.report().accepted).toMatchObject([{ workload: 'Deployment/default/web', acceptedBecause: 'The third node comes on Monday.' }]);
  expect(() => app.synth()).not.toThrow();
  expect(() => check.accept(web, { rule: 'any', reason: ' ' })).toThrow(/a reason/);
});

test('headroom says how many more replicas fit', () => {
  const { chart, web, check } = tooMany({ inventory: nodes(5) });
  expect(check.headroom(web).additionalReplicas).toBe(2);
  deployment(chart, 'api');
  expect(() => check.headroom(chart)).toThrow(/holds several workloads/);
});

test('each check covers its own charts, which may use the same labels', () => {
  const app = Testing.app();
  const checks = [1, 3].map((replicas) => {
    const chart = new Chart(app, `chart${replicas}`);
    new SpreadAcrossNodes(chart, 'spread', { workloads: [deployment(chart, `web${replicas}`, { replicas, labels: { app: 'web' } })] });
    return new SchedulabilityCheck(app, `check${replicas}`, { inventory: nodes(2), charts: [chart] });
  });
  expect(checks.map((check) => check.report()).map(({ passed, workloads }) => [passed, workloads.length])).toEqual([[true, 1], [false, 1]]);
});

test('a dedicated pool brings its nodes, and a custom kind its pods', () => {
  const { app, chart } = newChart();
  const cache = resource(chart, 'example.com/v1', 'Cache', 'one', { spec: { size: 2, pod: template('cache') } });
  new DedicatedNodePool(chart, 'pool', { name: 'cache', workloads: [cache], nodes: { count: 1, allocatable } });
  const customKinds = [{ apiGroup: 'example.com', kind: 'Cache', podTemplatePath: 'spec.pod', replicasPath: 'spec.size' }];
  const check = new SchedulabilityCheck(app, 'prod', { inventory: nodes(1), customKinds });
  expect(check.report()).toMatchObject({ passed: true, workloads: [{ id: 'Cache/default/one', placed: 2 }] });
});

test('reports are written even when the check fails, and never where kubectl would apply them', () => {
  const folder = mkdtempSync(join(tmpdir(), 'reports-'));
  const { app } = tooMany({ reportFiles: ['report.json', 'report.html'].map((file) => join(folder, file)) });
  expect(() => app.synth()).toThrow();
  expect(JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')).verdict).toBe('unschedulable');
  expect(existsSync(join(folder, 'report.html'))).toBe(true);
  const checkWith = (file: string) => () => new SchedulabilityCheck(app, file, { inventory: nodes(1), reportFiles: [join(app.outdir, file)] });
  expect(checkWith('report.json')).toThrow(/would take .* for a manifest/);
  expect(checkWith('report.pdf')).toThrow(/must end in one of/);
});

test('faulty input stops the synth with its place', () => {
  const { app, chart } = newChart();
  deployment(chart, 'web', { pod: { tolerations: [{ key: 'a', operator: 'exists' }] } });
  new SchedulabilityCheck(app, 'prod', { inventory: nodes(1) });
  expect(() => app.synth()).toThrow(/chart\/web-deployment[^]*Exists/);
  expect(() => tooMany({ inventory: new NodeInventory() }).app.synth()).toThrow(/no nodes|empty/);
  expect(() => tooMany({ inventory: 'cluster.yaml' })).toThrow(/NodeInventory.fromFiles/);
});
