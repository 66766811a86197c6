import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { HEADER, SIZE, hostsOf, names, read, taintsOf } from './builders';
import { INSTANCE_TYPE_KEYS, NODE_KEYS, POOL_KEYS, RESERVATION_KEYS } from '../../src/inventory/formats/declared-nodes';
import { DAEMON_SET_KEYS, POD_KEYS } from '../../src/inventory/formats/declared-pods';
import { SHORT_FORM_KEYS } from '../../src/inventory/formats/short-form';
import { FieldPath, formatPath, withValueAt } from '../../src/kubernetes/objects';

const schema = JSON.parse(readFileSync(join(__dirname, '../../docs/schemas/inventory.schema.json'), 'utf8'));
const isValid = new Ajv({ strictRequired: false }).compile(schema);

const load = { namespace: 'ops', labels: { app: 'x' }, requests: { cpu: '100m' }, hostPorts: [80], spec: {}, nodeLabels: { 'kubernetes.io/os': 'linux' } };
const FULL = {
  ...HEADER,
  kubernetesVersion: '1.33',
  observed: false,
  pools: [
    { name: 'web', count: 2, zones: ['a', 'b'], autoscale: { min: 1, max: 4 }, instanceType: 'big', zoneLabels: { a: { rack: 'r1' } } },
    { name: 'db', nodeNames: ['pg'], allocatable: SIZE, labels: { db: '' }, taints: ['db=pg:NoExecute', { key: 'ssd', value: 'x', effect: 'NoSchedule' }] },
  ],
  nodes: [{ name: 'edge', zone: 'a', allocatable: { cpu: 2, memory: '4Gi' }, unschedulable: true }],
  instanceTypes: [{ name: 'big', allocatable: SIZE, labels: { disk: 'nvme' } }],
  daemonSets: [{ name: 'logs', ...load }],
  staticPods: [{ name: 'proxy', pools: ['db'] }],
  runningPods: [{ name: 'api', ...load, nodes: ['edge'], owner: 'Deployment/api' }],
  reservations: [{ perNode: { cpu: '10%', memory: '1Gi' }, nodeLabels: { db: '' } }],
  assumptions: ['The racks are made up.'],
};

function pathsOf(value: unknown, path: FieldPath = []): FieldPath[] {
  const entries = typeof value === 'object' ? Object.entries(value!) : [];
  return entries.flatMap(([key, child]) => {
    const childPath = [...path, Array.isArray(value) ? Number(key) : key];
    return [childPath, ...pathsOf(child, childPath)];
  });
}

function errorOf(document: object): Error | undefined {
  try {
    read(document);
    return undefined;
  } catch (error) {
    return error as Error;
  }
}

test('the short form holds all that the methods declare', () => {
  const inventory = read(FULL);
  expect(isValid(FULL)).toBe(true);
  expect(names(inventory)).toEqual(['web-1', 'web-2', 'pg', 'edge']);
  expect(inventory.nodes[0].labels).toMatchObject({ rack: 'r1', disk: 'nvme' });
  expect(taintsOf(inventory.nodes[2])).toEqual(['db=pg:NoExecute', 'ssd=x:NoSchedule']);
  expect(hostsOf(inventory)).toEqual(['pg', 'edge', 'web-1', 'web-2', 'pg', 'edge']);
  expect(inventory).toMatchObject({ kubernetesVersion: '1.33', reservations: FULL.reservations, assumptions: FULL.assumptions });
});

test('the schema has the fields that the reader has', () => {
  const fieldsOf = ({ properties }: any) => Object.keys(properties).filter((key) => key !== 'name').sort();
  const { pool, node, instanceType, daemonSet, pod, reservation } = schema.definitions;
  const readerKeys = [SHORT_FORM_KEYS, POOL_KEYS, NODE_KEYS, INSTANCE_TYPE_KEYS, DAEMON_SET_KEYS, POD_KEYS, RESERVATION_KEYS];
  expect([schema, pool, node, instanceType, daemonSet, pod, reservation].map(fieldsOf))
    .toEqual(readerKeys.map((keys) => [...keys].sort()));
});

test('the schema and the reader agree on any one wrong value, but for what only the whole inventory shows', () => {
  const needsTheWhole = /not in the inventory|runs on no node|know the size|needs a size|the bounds|the minimum|add a unit|names no node|zoneLabels.*not a known|duplicate/;
  const values = [undefined, -1, 2.5, 7, true, 'word', 'Not Valid!', [], [7], {}, { '?': 1 }];
  const disagreements = pathsOf(FULL).flatMap((path) => values.flatMap((value) => {
    const document = withValueAt(FULL, path, value);
    const error = errorOf(document);
    const agrees = isValid(document) ? !error || needsTheWhole.test(error.message) : error !== undefined;
    return agrees && (!error || error.name === 'InputError') ? [] : [`${formatPath(path)} = ${JSON.stringify(value)}: ${error?.message}`];
  }));
  expect(disagreements).toEqual([]);
});

const HEAD = 'apiVersion: cdk8s-placement/v1\nkind: NodeInventory\n';
const POOLS = 'pools:\n  - name: web\n    count: 1\n    allocatable: { cpu: 4, memory: 16Gi }\n';

test('an unquoted version is read where it is unambiguous', () => {
  expect(read(`${HEAD}kubernetesVersion: 1.34\n${POOLS}`).kubernetesVersion).toBe('1.34');
  expect(() => read(`${HEAD}kubernetesVersion: 1.30\n${POOLS}`)).toThrow(/^1.yaml:3: .*number 1.3: put it in quotes/);
});

test.each([
  ['a file without its header', [POOLS], /starts with "apiVersion: cdk8s-placement\/v1"/],
  ['a later version', [HEAD.replace('v1', 'v2') + POOLS], /this release reads/],
  ['a misspelt field', [`${HEAD}${POOLS}    taint: []\n`], /^1.yaml:7: pools\[0\].taint is not a known field; did you mean taints/],
  ['two versions', [`${HEAD}kubernetesVersion: '1.31'\n${POOLS}`, `${HEAD}kubernetesVersion: '1.32'\n`], /^2.yaml:3: .*1.yaml:3 says 1.31/],
])('%s is an error with its place', (_, files, message) => {
  expect(() => read(...files)).toThrow(message);
});
