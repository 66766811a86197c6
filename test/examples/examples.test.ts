import { mkdtempSync, readFileSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { INFRA, REQUIRED, podSpecIn } from '../constructs/builders';

afterEach(() => jest.restoreAllMocks());

/** Runs an example as its own program would run, and gives the objects that it wrote, by name. Warnings fail it. */
function run(example: string, ...args: string[]): Record<string, any> {
  const outdir = mkdtempSync(join(tmpdir(), 'example-'));
  jest.replaceProperty(process, 'env', { ...process.env, CDK8S_OUTDIR: outdir });
  jest.replaceProperty(process, 'argv', args);
  jest.spyOn(console, 'log').mockImplementation();
  const warn = jest.spyOn(console, 'warn').mockImplementation();
  jest.isolateModules(() => jest.requireActual(`../../examples/${example}/main`));
  expect(warn.mock.calls).toEqual([]);
  const objects: any[] = readdirSync(outdir).flatMap((file) => loadAll(readFileSync(join(outdir, file), 'utf8')));
  return Object.fromEntries(objects.map((object) => [object.metadata.name, object]));
}

test('the front end follows the cache, and the job gets both sides of its pool', () => {
  const objects = run('cache-and-front-end');
  expect(podSpecIn(objects['shop-front']).affinity.podAffinity[REQUIRED][0].labelSelector).toEqual(objects['shop-cache'].spec.selector);
  expect(podSpecIn(objects['shop-reports'])).toMatchObject({ nodeSelector: { dedicated: 'batch' }, tolerations: [{ key: 'dedicated', value: 'batch' }] });
});

test('the router goes to the infra nodes', () => {
  expect(run('openshift-router').default.spec.nodePlacement.nodeSelector).toEqual({ matchLabels: { [INFRA]: '' } });
});

test('too few nodes fail with the cause, its line and a fix', () => {
  expect(() => run('too-few-nodes')).toThrow(/backend[^]*main.ts:\d+[^]*env=production:NoSchedule[^]*add 1 node/i);
});

test('the platform\'s rules reach the app, but for the exemption', () => {
  const objects = run('platform-template');
  expect(Object.keys(objects).sort()).toEqual(['shop-ranker', 'shop-ranker-deployment', 'shop-thumbnails', 'shop-web', 'shop-web-deployment']);
  expect(['shop-web', 'shop-thumbnails'].map((name) => podSpecIn(objects[name]).affinity !== undefined)).toEqual([true, false]);
  expect(podSpecIn(objects['shop-ranker']).nodeSelector).toEqual({ dedicated: 'gpu' });
});

test('three zones do not survive the loss of one, until the suggested fix is made', () => {
  const { requests } = podSpecIn(run('zone-loss', '--fixed')['shop-web']).containers[0].resources;
  expect(() => run('zone-loss')).toThrow(new RegExp(`zone[^]*cpu[^]*${requests.cpu}`));
});
