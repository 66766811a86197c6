import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, mustRun, onPath, run } from './tools';
import { scratchFolder } from '../input/scratch';
import { NODES, avoiding, deployment, yamlOf } from '../report/sample';

const CLI = [process.execPath, '--import', pathToFileURL(require.resolve('tsx')).href, join(ROOT, 'src/cli/main.ts')];

/** Runs `producer | cdk8s-placement check - flags` in a shell. */
function checkOutputOf(folder: string, producer: string, flags = '') {
  return run(folder, ['sh', '-c', `${producer} | "$@" check - --inventory nodes.yaml ${flags}`, 'sh', ...CLI]);
}

describe("Helm's own starter chart", () => {
  const folder = scratchFolder({ 'nodes.yaml': yamlOf(NODES), 'ssd.yaml': 'nodeSelector: {disk: ssd}' });
  beforeAll(() => mustRun(folder, [onPath('helm'), 'create', 'web']));

  test('passes through a pipe, in the namespace given and without its test hook', () => {
    const { status, stdout } = checkOutputOf(folder, 'helm template shop ./web --set replicaCount=3', '--namespace shop --format json');
    expect(status).toBe(0);
    expect(JSON.parse(stdout).workloads).toEqual([{ id: 'Deployment/shop/shop-web', desired: 3, placed: 3 }]);
  });

  test('fails with values that no node meets', () => {
    const { status, output } = checkOutputOf(folder, 'helm template shop ./web --values ssd.yaml');
    expect(status).toBe(1);
    expect(output).toMatch(/✖ Deployment\/default\/shop-web.*<stdin>:\d+.*disk/s);
  });

  test('is no pass if Helm fails', () => {
    expect(checkOutputOf(folder, 'helm template shop ./missing')).toMatchObject({ status: 2, output: expect.stringContaining('<stdin>: is empty') });
  });

  test('is refused while it is not rendered', () => {
    const { status, output } = run(folder, [...CLI, 'check', 'web', '--inventory', 'nodes.yaml']);
    expect({ status, output }).toMatchObject({ status: 2, output: expect.stringContaining('helm template') });
  });
});

describe('Kustomize', () => {
  const folder = scratchFolder({
    'nodes.yaml': yamlOf(NODES),
    'base/cache.yaml': yamlOf([deployment('cache', { replicas: 2, pod: avoiding('cache') })]),
    'base/kustomization.yaml': 'resources: [cache.yaml]',
    'prod/kustomization.yaml': 'resources: [../base]\nnamespace: prod\nreplicas: [{name: cache, count: 4}]',
  });
  beforeAll(() => void onPath('kustomize'));

  test('a base passes through a pipe', () => {
    expect(checkOutputOf(folder, 'kustomize build base')).toMatchObject({ status: 0, output: expect.stringContaining('2 of 2 pods') });
  });

  test('an overlay with too many replicas fails', () => {
    const { status, stdout } = checkOutputOf(folder, 'kustomize build prod', '--format json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout).workloads).toMatchObject([{ id: 'Deployment/prod/cache', desired: 4, placed: 3 }]);
  });
});
