import { Manifest } from '../../input/manifest';
import { ObjectMeta, PodSpec } from '../../kubernetes/types';
import { validateShapes } from '../../workloads/validation';
import { PodDeclaration } from '../declarations';
import { Field } from '../field';
import { readLabels, readName, readResources } from '../node-fields';

export const DAEMON_SET_KEYS = ['namespace', 'labels', 'requests', 'hostPorts', 'spec', 'nodeLabels'];
export const POD_KEYS = [...DAEMON_SET_KEYS, 'nodes', 'pools', 'owner'];
export const TEMPLATE_HASH_LABEL = 'pod-template-hash';

// Stands for the hash of whichever revision runs.
export const TEMPLATE_HASH = '5c5c5c5c5c';

export function readPod(name: string, source: Field, { isStatic = false, observed = false } = {}): PodDeclaration {
  const labels = readLabels(source.only(POD_KEYS).at('labels'));
  const ownership = source.at('owner').ifSet(readOwner);
  return {
    source,
    isStatic,
    metadata: {
      name,
      namespace: source.at('namespace').ifSet(readName) ?? (isStatic ? 'kube-system' : 'default'),
      ...ownership,
      labels: { ...labels, ...ownership?.labels },
    },
    spec: readSpec(name, source, observed),
    nodes: source.at('nodes').ifSet((nodes) => nodes.strings()),
    pools: source.at('pools').ifSet((pools) => pools.strings()),
    nodeLabels: source.at('nodeLabels').ifSet(readLabels),
  };
}

/** It tolerates every taint, as most node agents do, unless `spec` says otherwise. */
export function readDaemonSet(name: string, source: Field): Manifest {
  const labels = source.only(DAEMON_SET_KEYS).at('labels').ifSet(readLabels) ?? { 'cdk8s-placement/daemon-set': name.slice(0, 63) };
  const spec = { tolerations: [{ operator: 'Exists' }], nodeSelector: readLabels(source.at('nodeLabels')), ...readSpec(name, source) };
  return {
    object: {
      apiVersion: 'apps/v1',
      kind: 'DaemonSet',
      metadata: { name, namespace: source.at('namespace').ifSet(readName) ?? 'kube-system' },
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    },
    locate: () => source.locate(),
  };
}

function readSpec(name: string, source: Field, observed = false): PodSpec {
  const spec = source.at('spec').mapping() as PodSpec;
  const requests = readResources(source.at('requests'));
  const ports = source.at('hostPorts').items().map((port) => port.count(65535)).map((port) => ({ containerPort: port, hostPort: port }));
  if (spec.containers !== undefined && (source.at('requests').isSet || ports.length > 0)) {
    source.at('spec', 'containers').fail('cannot be combined with requests or hostPorts: give them in the containers');
  }
  // Kubernetes wants a device's limit to equal its request.
  const limits = Object.fromEntries(Object.entries(requests).filter(([resource]) => /\/|^hugepages-/.test(resource)));
  const whole = { containers: [{ name: 'main', resources: { requests, limits }, ports }], ...spec };
  // A cluster has accepted what was condensed from it, perhaps under later rules.
  if (!observed && source.at('spec').isSet) {
    validateShapes([{ object: { apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec: whole }, locate: (path) => source.locate(path) }]);
  }
  return whole;
}

function readOwner(field: Field): ObjectMeta {
  const [, kind, name] = /^([A-Z]\w*)\/([^/]+)$/.exec(field.string()) ?? field.expected('Kind/name, such as Deployment/web');
  return kind === 'Deployment'
    ? { ...ownedBy('ReplicaSet', `${name}-${TEMPLATE_HASH}`), labels: { [TEMPLATE_HASH_LABEL]: TEMPLATE_HASH } }
    : ownedBy(kind, name);
}

export function ownedBy(kind: string, name: string): ObjectMeta {
  return { ownerReferences: [{ kind, name, controller: true }] };
}
