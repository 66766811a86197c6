// Installs the last commit, not the working tree, as a user would.
import { existsSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, mustRun, run } from './tools';
import { scratchFolder, writeFiles } from '../input/scratch';
import { NODES, yamlOf } from '../report/sample';

const INSTALL_MILLISECONDS = 900_000;
const QUIETLY = ['--no-audit', '--no-fund', '--prefer-offline'];
const SYNTH = [join(ROOT, 'node_modules/.bin/cdk8s'), 'synth', '--no-check-upgrade'];
const NAMES = '{ CoLocateWith, DedicatedNodePool, InfraPlacement, NodeInventory, SchedulabilityCheck, SpreadAcrossNodes }';

const WORKLOADS = `
const app = new App();
const chart = new Chart(app, 'shop');
const resources = { cpu: { request: Cpu.millis(500) } };
const deployment = (id, replicas) => new Deployment(chart, id, { replicas, containers: [{ image: id, resources }] });
const router = deployment('router', 1);
const cache = deployment('cache', Number(process.env.CACHES ?? 3));
const front = deployment('front', 2);
const trainer = deployment('trainer', 1);
`;

const PLACEMENT = `
const inventory = new NodeInventory({ kubernetesVersion: '1.34' });
inventory.addPool('general', { count: 6, zones: ['a', 'b', 'c'], allocatable: { cpu: '3920m', memory: '14Gi', pods: '58' } });
inventory.addNode('infra-1', { labels: { 'node-role.kubernetes.io/infra': '' }, allocatable: { cpu: '4', memory: '16Gi' } });

new InfraPlacement(chart, 'infra', { workloads: [router] });
new SpreadAcrossNodes(chart, 'one-cache-a-node', { workloads: [cache] });
new CoLocateWith(chart, 'front-by-cache', { workloads: [front], target: cache });
new DedicatedNodePool(chart, 'gpu', {
  name: 'gpu',
  workloads: [trainer],
  nodes: { count: 2, allocatable: { 'cpu': '8', 'memory': '60Gi', 'nvidia.com/gpu': '1' } },
});

const check = new SchedulabilityCheck(app, 'prod', { inventory });
app.synth();
console.log(check.report().verdict);
`;

const IMPORTS = [['{ App, Chart }', 'cdk8s'], ['{ Cpu, Deployment }', 'cdk8s-plus-27'], [NAMES, 'cdk8s-placement']];
const required = (imports: string[][]) => imports.map(([names, from]) => `const ${names} = require('${from}');`).join('\n');

const APPS = {
  'main.cjs': required(IMPORTS) + WORKLOADS + PLACEMENT,
  'main.mjs': IMPORTS.map(([names, from]) => `import ${names} from '${from}';`).join('\n') + WORKLOADS + PLACEMENT,
  'plain.cjs': `${required(IMPORTS.slice(0, 2))}${WORKLOADS}app.synth();`,
};

const PLUGIN = `
language: typescript
app: node plain.cjs
validations:
  - package: ./node_modules/cdk8s-placement
    class: PlacementValidation
    version: 0.1.0
    properties:
      inventory: [nodes.yaml]
`;

function packed() {
  const clone = scratchFolder();
  mustRun(clone, ['git', 'clone', '--quiet', ROOT, '.']);
  mustRun(clone, ['npm', 'ci', '--ignore-scripts', ...QUIETLY]);
  mustRun(clone, ['npm', 'pack']);
  return join(clone, readdirSync(clone).find((name) => name.endsWith('.tgz'))!);
}

describe.each([['npm pack', packed], ['a git URL', () => `git+${pathToFileURL(ROOT).href}`]])('installed from %s', (_source, specifier) => {
  const folder = scratchFolder({ ...APPS, 'package.json': '{ "private": true }', 'nodes.yaml': yamlOf(NODES) });
  const dist = join(folder, 'dist');
  const synthesized = () => (existsSync(dist) ? readdirSync(dist).filter((name) => name.endsWith('.yaml')) : []);

  beforeAll(() => {
    const versionOf = (name: string) => JSON.parse(readFileSync(join(ROOT, 'node_modules', name, 'package.json'), 'utf8')).version;
    const peers = ['cdk8s', 'constructs', 'cdk8s-plus-27'].map((name) => `${name}@${versionOf(name)}`);
    mustRun(folder, ['npm', 'install', ...QUIETLY, specifier(), ...peers]);
  }, INSTALL_MILLISECONDS);

  beforeEach(() => rmSync(dist, { recursive: true, force: true }));

  test.each(['main.cjs', 'main.mjs'])('%s writes the placement rules', (app) => {
    expect(mustRun(folder, [process.execPath, app])).toBe('schedulable\n');
    expect(readFileSync(join(dist, 'shop.k8s.yaml'), 'utf8')).toMatch(/node-role.kubernetes.io\/infra.*podAntiAffinity.*podAffinity.*tolerations/s);
  });

  test('cdk8s synth passes, and fails with no file written once the caches outnumber the nodes', () => {
    writeFiles(folder, { 'cdk8s.yaml': 'language: typescript\napp: node main.cjs' });
    mustRun(folder, SYNTH);
    expect(synthesized()).toEqual(['shop.k8s.yaml']);
    const { status, output } = run(folder, SYNTH, { CACHES: '8' });
    expect(status).not.toBe(0);
    expect(output).toMatch(/✖ Deployment\/default\/shop-cache.*main.cjs:\d+/s);
    expect(synthesized()).toEqual([]);
  });

  test('the plugin passes and fails an app that knows nothing of it', () => {
    writeFiles(folder, { 'cdk8s.yaml': PLUGIN });
    expect(mustRun(folder, SYNTH)).toContain('✔ Passed');
    const { status, output } = run(folder, SYNTH, { CACHES: '30' });
    expect(status).not.toBe(0);
    expect(output).toMatch(/✖ Failed.*Construct Path: shop\/\w+.*How to fix/s);
  });

  test('the command line checks what was synthesized, in every format', () => {
    mustRun(folder, [process.execPath, 'plain.cjs']);
    for (const format of ['text', 'json', 'html', 'sarif', 'junit']) {
      mustRun(folder, ['node_modules/.bin/cdk8s-placement', 'check', 'dist', '-i', 'nodes.yaml', '-f', format, '-o', `report.${format}`]);
      expect(readFileSync(join(folder, `report.${format}`), 'utf8')).toContain('schedulable');
    }
  });
});
