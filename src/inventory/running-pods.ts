import { ClusterNodes } from './cluster-nodes';
import { Declarations, PodDeclaration } from './declarations';
import { Field } from './field';
import { ownedBy } from './formats/declared-pods';
import { distinctObjects, refuseUnknown } from './listed-objects';
import { InventoryNode, MIRROR_ANNOTATION } from './model';
import { isControlPlane } from './well-known';
import { Manifest } from '../input/manifest';
import { idOf, nameOf, namespaceOf, valueAt } from '../kubernetes/objects';
import { hasLabels, selectsNode } from '../kubernetes/selectors';
import { blockingTaints } from '../kubernetes/taints';
import { ObjectMeta, PodSpec, PodTemplate } from '../kubernetes/types';
import { validateInventoryObjects } from '../workloads/validation';

const MAX_PODS = 1_000_000;

/** The inventory's objects, each once, with the declared, static and DaemonSet pods bound to their nodes. */
export function withRunningPods({ objects: listed, pods: declared }: Declarations, cluster: ClusterNodes, assumptions: Set<string>): Manifest[] {
  const { nodes } = cluster;
  const nodeNamed = new Map(nodes.map((node) => [node.name, node]));
  const objects = distinctObjects(listed, nodeNamed, assumptions);
  const bind = (source: Field, metadata: ObjectMeta, spec: PodSpec, nodeName: string): void => {
    const object = { apiVersion: 'v1', kind: 'Pod', metadata, spec: { ...spec, nodeName } };
    // A dump may hold the very pod, as with a static pod's mirror.
    if (!objects.has(idOf(object))) {
      objects.set(idOf(object), { object, locate: () => source.locate() });
    }
    if (objects.size > MAX_PODS) {
      source.fail(`takes the inventory past the limit of ${MAX_PODS} pods`);
    }
  };
  const uniqueName = nameCounter();
  for (const pod of declared) {
    const annotations = pod.isStatic ? { ...pod.metadata.annotations, [MIRROR_ANNOTATION]: 'true' } : pod.metadata.annotations;
    for (const node of hostsOf(pod, nodeNamed, cluster)) {
      const name = pod.nodes?.length === 1 && !pod.isStatic ? pod.metadata.name : `${pod.metadata.name}-${node.name}`;
      bind(pod.source, { ...pod.metadata, annotations, name: uniqueName(pod.metadata.namespace, name) }, pod.spec, node.name);
    }
  }
  for (const [daemonSet, hosts] of missingDaemons([...objects.values()], nodes)) {
    const { metadata, spec = {} } = templateOf(daemonSet);
    const name = nameOf(daemonSet.object);
    const shared = { namespace: namespaceOf(daemonSet.object), labels: metadata?.labels, ...ownedBy('DaemonSet', name) };
    hosts.forEach((node) => bind(Field.of(daemonSet), { ...shared, name: `${name}-${node.name}` }, spec, node.name));
  }
  return [...objects.values()];
}

function nameCounter(): (namespace: string | undefined, name: string) => string {
  const uses = new Map<string, number>();
  return (namespace, name) => {
    const use = (uses.get(`${namespace}/${name}`) ?? 0) + 1;
    uses.set(`${namespace}/${name}`, use);
    return use === 1 ? name : `${name}.${use}`;
  };
}

function hostsOf(pod: PodDeclaration, nodeNamed: ReadonlyMap<string, InventoryNode>, cluster: ClusterNodes): InventoryNode[] {
  const { source, nodes, pools, nodeLabels } = pod;
  const inPools = (pools ?? []).flatMap((pool) => [
    ...cluster.namesInPool.get(pool) ?? refuseUnknown(source.at('pools'), 'pool', pool, [...cluster.namesInPool.keys()].map(String)),
  ]);
  const named = [...nodes ?? [], ...inPools].map((name) => nodeNamed.get(name) ?? refuseUnknown(source.at('nodes'), 'node', name, nodeNamed.keys()));
  const isOnControlPlane = pod.isStatic && !nodes && !pools && !nodeLabels;
  const hosts = (nodes || pools ? named : cluster.nodes)
    .filter(({ labels }) => (isOnControlPlane ? isControlPlane(labels) : hasLabels(labels, nodeLabels ?? {})));
  if (hosts.length === 0) {
    source.fail(isOnControlPlane
      ? `Pod ${pod.metadata.name} names no node, so it is taken for a static pod of the control plane, but no node has the label `
        + 'node-role.kubernetes.io/control-plane. Add those nodes, or say which node it runs on.'
      : `pod ${pod.metadata.name} runs on no node of the inventory: check its nodeLabels`);
  }
  return hosts;
}

function templateOf(daemonSet: Manifest): PodTemplate {
  return valueAt<PodTemplate>(daemonSet.object, ['spec', 'template']) ?? {};
}

/** Where a dump shows a DaemonSet's pods, it shows them all, and only declared nodes lack theirs. */
function missingDaemons(objects: readonly Manifest[], nodes: readonly InventoryNode[]): [Manifest, InventoryNode[]][] {
  const daemonSets = objects.filter(({ object }) => object.kind === 'DaemonSet');
  validateInventoryObjects(daemonSets);
  const hostsOfDaemon = new Map(daemonSets.map(({ object }) => [idOf(object), new Set<unknown>()]));
  for (const { object } of daemonSets.length > 0 ? objects : []) {
    const owner = object.metadata?.ownerReferences?.[0];
    if (owner?.kind === 'DaemonSet') {
      hostsOfDaemon.get(`DaemonSet/${namespaceOf(object)}/${owner.name}`)?.add(valueAt(object, ['spec', 'nodeName']));
    }
  }
  return daemonSets.map((daemonSet) => {
    const { spec = {} } = templateOf(daemonSet);
    const hosts = hostsOfDaemon.get(idOf(daemonSet.object))!;
    const lacking = nodes.filter((node) => hosts.size === 0 || (!node.observed && !hosts.has(node.name)));
    // DaemonSets tolerate the taints of a node's condition.
    const isEligible = (node: InventoryNode): boolean => selectsNode(spec, node)
      && blockingTaints(node.taints, spec.tolerations).every(({ key }) => key.startsWith('node.kubernetes.io/'));
    return [daemonSet, lacking.filter(isEligible)];
  });
}
