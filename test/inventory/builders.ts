import { dump } from 'js-yaml';
import { Declarations } from '../../src/inventory/declarations';
import { Inventory } from '../../src/inventory/model';
import { readText } from '../../src/inventory/read';
import { resolveDeclarations } from '../../src/inventory/resolve';
import { formatTaint } from '../../src/kubernetes/taints';

export const ZONE = 'topology.kubernetes.io/zone';
export const HOSTNAME = 'kubernetes.io/hostname';
export const INSTANCE_TYPE = 'node.kubernetes.io/instance-type';
export const SIZE = { cpu: '4', memory: '16Gi' };
export const HEADER = { apiVersion: 'cdk8s-placement/v1', kind: 'NodeInventory' };

/** Reads each argument as one file, `1.yaml` and so on: text as it is, and objects as YAML documents. */
export function read(...files: (string | object)[]): Inventory {
  const declarations = new Declarations();
  files.forEach((file, index) => {
    const text = typeof file === 'string' ? file : [file].flat().map((document) => dump(document, { noRefs: true, skipInvalid: true })).join('---\n');
    readText(text, `${index + 1}.yaml`, declarations);
  });
  return resolveDeclarations(declarations);
}

export function node(name: string, labels: object = {}, { spec = {}, status = {}, annotations = {} } = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { [HOSTNAME]: name, ...labels }, annotations },
    spec,
    status: { allocatable: { ...SIZE, pods: '110' }, ...status },
  };
}

export function pod(name: string, nodeName: string | undefined, { metadata = {}, spec = {}, status = { phase: 'Running' } as object } = {}) {
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace: 'default', ...metadata }, spec: { nodeName, containers: [{ name: 'app' }], ...spec }, status };
}

export const names = ({ nodes }: Inventory) => nodes.map(({ name }) => name);
export const zones = ({ nodes }: Inventory) => nodes.map(({ labels }) => labels[ZONE]);
export const taintsOf = ({ taints }: Inventory['nodes'][number]) => taints.map(formatTaint);

export function podsOf({ objects }: Inventory): any[] {
  return objects.map(({ object }) => object).filter(({ kind }) => kind === 'Pod');
}

export const hostsOf = (inventory: Inventory) => podsOf(inventory).map(({ spec }) => spec.nodeName);
