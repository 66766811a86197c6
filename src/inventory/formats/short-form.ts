import { readInstanceType, readNode, readPool, readReservation } from './declared-nodes';
import { readDaemonSet, readPod } from './declared-pods';
import { Declarations } from '../declarations';
import { Field } from '../field';
import { readName, readPoolName, readVersion } from '../node-fields';

export const SHORT_FORM = { apiVersion: 'cdk8s-placement/v1', kind: 'NodeInventory' };
export const SHORT_FORM_KEYS = [
  'apiVersion', 'kind', 'kubernetesVersion', 'observed', 'pools', 'nodes', 'instanceTypes',
  'daemonSets', 'staticPods', 'runningPods', 'reservations', 'assumptions',
];

/** Also true of one that lacks its header, so that the error can show it. */
export function isShortForm(document: Readonly<Record<string, unknown>>): boolean {
  return document.kind === SHORT_FORM.kind
    || String(document.apiVersion).startsWith('cdk8s-placement')
    || (document.kind === undefined && ['pools', 'nodes', 'instanceTypes'].some((key) => key in document));
}

export function readShortForm(root: Field, into: Declarations): void {
  if (root.at('apiVersion').value !== SHORT_FORM.apiVersion || root.at('kind').value !== SHORT_FORM.kind) {
    root.fail(`this release reads the short form that starts with "apiVersion: ${SHORT_FORM.apiVersion}" and "kind: ${SHORT_FORM.kind}"`);
  }
  const observed = root.only(SHORT_FORM_KEYS).at('observed').flag();
  const eachNamed = (key: string, readKey: (field: Field) => string, read: (name: string, props: Field) => unknown): void => {
    root.at(key).items().forEach((item) => read(readKey(item.at('name')), item.without('name')));
  };
  root.at('kubernetesVersion').ifSet((source) => into.versions.push({ version: readUnquotedVersion(source), source }));
  eachNamed('pools', readPoolName, (name, props) => into.pools.push({ ...readPool(name, props), observed }));
  eachNamed('nodes', readName, (name, props) => into.pools.push({ ...readNode(name, props), observed }));
  eachNamed('instanceTypes', readPoolName, (name, props) => into.instanceTypes.push(readInstanceType(name, props)));
  eachNamed('daemonSets', readName, (name, props) => into.objects.push(readDaemonSet(name, props)));
  eachNamed('staticPods', readName, (name, props) => into.pods.push(readPod(name, props, { isStatic: true, observed })));
  eachNamed('runningPods', readName, (name, props) => into.pods.push(readPod(name, props, { observed })));
  root.at('reservations').items().forEach((item) => into.reservations.push(readReservation(item)));
  root.at('assumptions').strings().forEach((assumption) => into.assumptions.add(assumption));
}

// YAML reads 1.34 as a number, which is harmless, and 1.30 as 1.3, which is not.
function readUnquotedVersion(field: Field): string {
  return typeof field.value === 'number' && /^1\.\d\d$/.test(String(field.value)) ? String(field.value) : readVersion(field);
}
