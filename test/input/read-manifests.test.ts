import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch';
import { LIMITS, readManifests } from '../../src/input';
import { idOf } from '../../src/kubernetes/objects';

const pod = (name: string) => `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\n`;
const fileOf = (content: string | Buffer) => join(scratchFolder({ 'app.yaml': content }), 'app.yaml');
const idsIn = (...paths: string[]) => readManifests(paths).map(({ object }) => idOf(object));

test.each([
  ['UTF-8', Buffer.from(pod('é'))],
  ['UTF-8 with a byte order mark', Buffer.from(`\uFEFF${pod('é')}`)],
  ['UTF-16 with CRLF, as PowerShell writes it', Buffer.from(`\uFEFF${pod('é').replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${pod('é')}`, 'utf16le').swap16()],
])('a file in %s is read', (_name, bytes) => {
  const [{ object, locate }] = readManifests([fileOf(bytes)]);
  expect(object).toEqual({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'é' } });
  expect(locate(['metadata', 'name']).line).toBe(4);
});

test.each([
  ['a List', { apiVersion: 'v1', kind: 'List', items: [{ apiVersion: 'v1', kind: 'Node', metadata: { name: 'a' } }] }],
  ['a typed list whose items lack a kind', { apiVersion: 'v1', kind: 'NodeList', items: [{ metadata: { name: 'a' } }] }],
  ['a list that lacks a kind itself', { items: [{ metadata: { name: 'a' }, status: { nodeInfo: {} } }] }],
  ['an array of lists', [{ apiVersion: 'v1', kind: 'PodList', items: null }, { apiVersion: 'v1', kind: 'NodeList', items: [{ metadata: { name: 'a' } }] }]],
])('%s is flattened', (_name, list) => {
  expect(idsIn(fileOf(JSON.stringify(list)))).toEqual(['Node/default/a']);
});

test('a custom resource whose kind ends in List is an object', () => {
  expect(idsIn(fileOf('{apiVersion: example.com/v1, kind: AllowList, metadata: {name: a}}'))).toEqual(['AllowList/default/a']);
});

test('a folder is read in order and at any depth, without the files of other tools', () => {
  const folder = scratchFolder({
    'b.YML': pod('b'),
    'a/deep/a.yaml': pod('a'),
    'empty.yaml': '',
    'README.md': pod('readme'),
    '.git/old.yaml': pod('hidden'),
    'node_modules/x/pod.yaml': pod('dependency'),
    'tsconfig.json': '{ // comment\n}',
    'Chart.yaml': 'apiVersion: v2\nname: chart',
    'values.yaml': 'kind: Deployment\npod:\n  metadata: {}',
  });
  expect(idsIn(folder, join(folder, 'b.YML'))).toEqual(['Pod/default/a', 'Pod/default/b']);
});

test.each([
  [{ 'a.yaml': `${pod('a')}spec: [` }, /a.yaml:5: is not valid YAML/],
  [{ 'a.yaml': pod('a').replace('kind', 'Kind') }, /a.yaml:2: has no kind.*is Kind meant to be kind/],
  [{ 'a.yaml': pod('a').replace('apiVersion: v1\n', '') }, /a.yaml:1: has no apiVersion/],
  [{ 'a.yaml': pod('a').replace('Pod', 'Ｐｏｄ') }, /a.yaml:2: kind must be a plain ASCII name/],
  [{ 'notes.txt': '' }, /holds no .yaml/],
  [{ 'kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches: [{path: a.yaml}]' }, /:3: .*kustomize build/],
  [{ 'kustomization.yaml': 'resources: [a.yaml]\nreplicas: [{name: a, count: 9}]', 'a.yaml': pod('a') }, /:2: .*kustomize build/],
])('a folder with %j is refused', (files, message) => {
  expect(() => readManifests([scratchFolder(files)])).toThrow(message);
});

test.each([['', /is empty/], ['# only\n---\n', /is empty/], ['Error: no such chart', /app.yaml:1: has no kind/], ['just text', /plain text/]])(
  'a named file that holds %j is refused',
  (content, message) => expect(() => readManifests([fileOf(content)])).toThrow(message),
);

test('an inventory in the folder is not taken for manifests', () => {
  const folder = scratchFolder({ 'app.yaml': pod('app'), 'cluster.yaml': pod('running') });
  expect(readManifests([folder], { except: [join(folder, 'cluster.yaml')] }).map(({ object }) => idOf(object))).toEqual(['Pod/default/app']);
});

test('a missing file is refused', () => {
  expect(() => readManifests(['missing.yaml'])).toThrow('missing.yaml: cannot be read: no such file or directory');
});

test('a file past the limit is refused', () => {
  const file = fileOf('');
  truncateSync(file, LIMITS.fileBytes + 1);
  expect(() => readManifests([file])).toThrow('larger than the limit of 400 MiB');
});

test('the namespace goes only to namespaced objects that name none', () => {
  const file = fileOf([pod('a'), `${pod('b')}  namespace: own\n`, pod('c').replace('Pod', 'Namespace')].join('---\n'));
  expect(readManifests([file], { namespace: 'shop' }).map(({ object }) => object.metadata?.namespace)).toEqual(['shop', 'own', undefined]);
});
