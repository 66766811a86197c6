import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Finding } from '../../src/analysis/report';
import { run } from '../../src/cli/program';
import { scratchFolder } from '../input/scratch';
import { NODES, SHOP, avoiding, deployment, yamlOf } from '../report/sample';

const homeless = (name: string) => deployment(name, { pod: { nodeSelector: { disk: 'ssd' } } });
const WORKER = { apiVersion: 'example.com/v1', kind: 'Worker', metadata: { name: 'w' }, spec: { size: 3 } };

const FILES = {
  'nodes.yaml': yamlOf(NODES),
  'good.yaml': yamlOf([deployment('web', { replicas: 2, cpu: '1' })]),
  'shop.yaml': yamlOf(SHOP),
  'old.yaml': yamlOf([homeless('old')]),
  'new.yaml': yamlOf([homeless('new')]),
  'stuck.yaml': yamlOf([deployment('stuck', { replicas: 3, pod: avoiding('stuck') })]),
  'broken.yaml': 'a: [',
  'none.yaml': yamlOf([{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }]),
  'worker.yaml': yamlOf([WORKER]),
  'kinds.yaml': 'formatVersion: 1\nkinds:\n- {apiGroup: example.com, kind: Worker, replicasPath: spec.size}',
  'bad-kinds.yaml': 'formatVersion: 1\nkinds:\n- {apiGroup: example.com, kind: Worker, replicaPath: spec.size}',
};

let folder: string;
beforeEach(() => {
  folder = scratchFolder(FILES);
});

/** Runs a command line in this process; a word with a file's ending names a file in the test's folder. */
function cli(line: string) {
  const [stdout, stderr] = [process.stdout, process.stderr].map((stream) => jest.spyOn(stream, 'write').mockImplementation(() => true));
  run(line.split(' ').filter(Boolean).map((word) => (/\.(yaml|json|html)$/.test(word) ? join(folder, word) : word)));
  const [out, err] = [stdout, stderr].map((spy) => spy.mock.calls.map(([text]) => text).join(''));
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  jest.restoreAllMocks();
  return { status, out, err };
}

const reportOf = (line: string) => JSON.parse(cli(`${line} -i nodes.yaml -f json`).out);

test.each([
  ['check good.yaml -i nodes.yaml', 0],
  ['check shop.yaml -i nodes.yaml', 1],
  ['check shop.yaml -i nodes.yaml --fail-on never', 0],
  ['--help', 0],
  ['check --help', 0],
  ['--version', 0],
])('`%s` exits with %d, and writes nothing to standard error', (line, status) => {
  expect(cli(line)).toMatchObject({ status, err: '' });
});

test.each([
  ['', /Usage/],
  ['chek', /Did you mean check/],
  ['check good.yaml', /--inventory/],
  ['check good.yaml -i nodes.yaml -f pdf', /text, json, html, sarif, junit/],
  ['check good.yaml -i nodes.yaml --scale web=3', /Deployment\/default\/web=10/],
  ['check good.yaml -i nodes.yaml --kubernetes-version latest', /1\.34/],
  ['check good.yaml -i nodes.yaml --drain nowhere', /nowhere/],
  ['check broken.yaml -i nodes.yaml', /broken.yaml:1: is not valid YAML/],
  ['check none.yaml -i nodes.yaml', /workload/],
  ['check - -i -', /not both/],
  ['check good.yaml -i nodes.yaml -o nodes.yaml', /would be overwritten/],
  ['check good.yaml -i nodes.yaml -o good.yaml/report.html', /cannot be written/],
  ['check good.yaml -i nodes.yaml --baseline good.yaml', /formatVersion: 1/],
  ['check worker.yaml -i nodes.yaml --custom-kinds bad-kinds.yaml', /bad-kinds.yaml:3: .*replicasPath/],
  ['headroom good.yaml -i nodes.yaml -w Deployment/shop/wbe', /Deployment\/shop\/wbe/],
])('`%s` exits with 2 and a message, not a stack trace', (line, message) => {
  const { status, out, err } = cli(line);
  expect({ status, out }).toEqual({ status: 2, out: '' });
  expect(err).toMatch(message);
  expect(err).not.toMatch(/^\s+at |a bug/m);
});

test('help fits in 80 columns', () => {
  const lines = ['--help', 'check --help', 'headroom --help'].flatMap((line) => cli(line).out.split('\n'));
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test('each what-if flag gives its scenario', () => {
  const flags = '--no-rollouts --drain general-a --lose general-a,general-b --taint general-c=old=true:NoExecute --scale Deployment/shop/web=5';
  const { scenarios } = reportOf(`check good.yaml ${flags}`);
  expect(scenarios.map(({ kind }: { kind: string }) => kind).sort()).toEqual(['drain', 'lose', 'scale', 'taint']);
});

test('custom kinds and the namespace apply to the manifests', () => {
  expect(reportOf('check worker.yaml --custom-kinds kinds.yaml -n jobs').workloads).toEqual([{ id: 'Worker/jobs/w', desired: 3, placed: 3 }]);
});

test('headroom counts the replicas that still fit', () => {
  expect(reportOf('headroom good.yaml -w Deployment/shop/web').additionalReplicas).toBe(10);
  expect(cli('headroom good.yaml -i nodes.yaml -w Deployment/shop/web').out).toContain('room for 10 more replicas, on top of 2');
});

test('a report file is written in a new folder with nothing left beside it, and the findings still reach the log', () => {
  const { status, out } = cli('check shop.yaml -i nodes.yaml -f html -o reports/shop.html');
  expect(status).toBe(1);
  expect(out).toMatch(/^✖ Deployment\/shop\/cache/);
  expect(readdirSync(join(folder, 'reports'))).toEqual(['shop.html']);
  expect(readFileSync(join(folder, 'reports/shop.html'), 'utf8')).toMatch(/^<!DOCTYPE html>.*<\/html>\n$/s);
});

test('bad input leaves an earlier report as it was', () => {
  expect(cli('check broken.yaml -i nodes.yaml -o old.yaml').status).toBe(2);
  expect(readFileSync(join(folder, 'old.yaml'), 'utf8')).toBe(FILES['old.yaml']);
});

test('a finding can be accepted with a reason', () => {
  const [{ rule }] = reportOf('check old.yaml').findings;
  expect(reportOf(`check old.yaml --accept ${rule}:Deployment/shop/old=ordered`)).toMatchObject({ passed: true, accepted: [{ acceptedBecause: 'ordered' }] });
});

describe('with a baseline', () => {
  beforeEach(() => expect(cli('check old.yaml stuck.yaml -i nodes.yaml --write-baseline baseline.json').status).toBe(0));

  test('its findings pass, and so does the deadlock that showed only once they were accepted', () => {
    expect(reportOf('check old.yaml stuck.yaml --baseline baseline.json --fail-on warning')).toMatchObject({ passed: true, findings: [] });
  });

  test('a new workload fails, though its cause is an old one', () => {
    const { passed, findings } = reportOf('check old.yaml new.yaml stuck.yaml --baseline baseline.json');
    expect(passed).toBe(false);
    expect(findings.filter(({ severity }: Finding) => severity === 'error')).toMatchObject([{ workload: 'Deployment/shop/new', sameCause: [] }]);
  });
});

test('the script reads a pipe, and a long report reaches the next one whole', () => {
  const input = yamlOf(Array.from({ length: 1500 }, (_, index) => deployment(`app-${index}`, { replicas: 0 })));
  const args = ['--import', 'tsx', join(__dirname, '../../src/cli/main.ts'), 'check', '-', '-i', join(folder, 'nodes.yaml'), '-f', 'json'];
  const { status, stdout } = spawnSync(process.execPath, args, { input, encoding: 'utf8', maxBuffer: Infinity });
  expect(status).toBe(0);
  expect(JSON.parse(stdout).workloads).toHaveLength(1500);
});
