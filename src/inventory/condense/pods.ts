import { compact, filterKeys, pick } from './pick';
import { Scrubber, holdsIdentifier } from './scrubber';
import { groupBy } from '../../kubernetes/collections';
import { nameOf, namespaceOf, valueAt, withValueAt } from '../../kubernetes/objects';
import { NOT_READY_KEY, UNREACHABLE_KEY } from '../../kubernetes/taints';
import { Container, KubeObject, PodSpec, Toleration, Volume } from '../../kubernetes/types';
import { TEMPLATE_HASH, TEMPLATE_HASH_LABEL } from '../formats/declared-pods';
import { MIRROR_ANNOTATION, SUMMARY_ANNOTATION } from '../model';

const PLACEMENT_FIELDS = [
  'resources', 'overhead', 'nodeSelector', 'affinity', 'topologySpreadConstraints', 'hostNetwork', 'priority', 'priorityClassName',
  'preemptionPolicy', 'runtimeClassName', 'schedulerName', 'activeDeadlineSeconds', 'os',
];
const DEFAULTS: Readonly<Record<string, unknown>> = { priority: 0, preemptionPolicy: 'PreemptLowerPriority', schedulerName: 'default-scheduler' };
const REVISION_LABELS = [TEMPLATE_HASH_LABEL, 'controller-revision-hash', 'pod-template-generation'];
const NODE_AFFINITY = ['affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'];

interface RunningPod {
  readonly node: string;
  readonly isStatic: boolean;
  readonly entry: Record<string, unknown>;
}

/** One entry for each set of alike pods, with the nodes that they run on. */
export function condensePods(
  pods: readonly KubeObject[], pools: ReadonlyMap<string, readonly string[]>, scrubber: Scrubber, notes: Set<string>,
): { staticPods: object[]; runningPods: object[] } {
  const bound = pods.filter((pod) => specOf(pod).nodeName && !['Succeeded', 'Failed'].includes(valueAt(pod, ['status', 'phase']) ?? ''));
  const running = bound.filter((pod) => pod.metadata?.deletionTimestamp === undefined);
  const noteIf = (count: number, what: string): unknown => count > 0 && notes.add(`${count} of the pods ${what}.`);
  noteIf(bound.length - running.length, 'were terminating, and were left out of the condensed inventory');
  noteIf(running.filter(isUnready).length, 'were not ready, and count as ready in the condensed inventory');
  noteIf(running.filter((pod) => specOf(pod).containers?.some(hasHostAddress)).length, 'held a host port on one address, and now hold it on all');
  noteIf(running.filter((pod) => pod.metadata?.annotations?.[SUMMARY_ANNOTATION]).length, 'were only described, and now count as having no placement rules');

  const groups = groupBy(running.map((pod) => describePod(pod, scrubber)), ({ isStatic, entry }) => JSON.stringify([isStatic, entry]));
  const entriesOf = (isStatic: boolean): object[] => [...groups.values()].filter(([first]) => first.isStatic === isStatic).map((group) => {
    const { spec, ...identity } = scrubber.scrub(group[0].entry);
    const nodes = group.map(({ node }) => node).sort();
    const isPerNode = isStatic || String(identity.owner).startsWith('DaemonSet/');
    return { ...identity, ...(isPerNode ? asPools(nodes, pools) : { nodes }), spec };
  });
  return { staticPods: entriesOf(true), runningPods: entriesOf(false) };
}

function specOf(pod: KubeObject): PodSpec {
  return (pod.spec ?? {}) as PodSpec;
}

function isUnready(pod: KubeObject): boolean {
  return valueAt<{ type: string; status: string }[]>(pod, ['status', 'conditions'])?.some(({ type, status }) => type === 'Ready' && status !== 'True') ?? false;
}

function hasHostAddress({ ports = [] }: Container): boolean {
  return ports.some(({ hostIP }) => hostIP && hostIP !== '0.0.0.0');
}

function describePod(pod: KubeObject, scrubber: Scrubber): RunningPod {
  const { labels = {}, annotations = {}, ownerReferences = [] } = pod.metadata ?? {};
  const nodeName = specOf(pod).nodeName!;
  const reference = ownerReferences.find(({ controller }) => controller) ?? ownerReferences.at(0);
  const isStatic = MIRROR_ANNOTATION in annotations || reference?.kind === 'Node';
  const hash = labels[TEMPLATE_HASH_LABEL];
  const owner = reference?.kind === 'ReplicaSet' && reference.name.endsWith(`-${hash}`)
    ? { kind: 'Deployment', name: reference.name.slice(0, -hash.length - 1) }
    : isStatic ? undefined : reference;
  // Claims are named after a StatefulSet's pod, and after one with an ephemeral volume.
  const keepsName = !owner || owner.kind === 'StatefulSet' || specOf(pod).volumes?.some((volume) => volume.ephemeral);
  const name = keepsName ? nameOf(pod) : owner.name;
  // The controller pins each of a DaemonSet's pods to its node, which `nodes` says already.
  const spec = placementOf(owner?.kind === 'DaemonSet' ? withoutNodeAffinity(specOf(pod)) : specOf(pod));
  const entry = compact({
    name: isStatic && name.endsWith(`-${nodeName}`) ? name.slice(0, -nodeName.length - 1) : name,
    namespace: namespaceOf(pod),
    owner: owner && `${owner.kind}/${owner.name}`,
    labels: filterKeys(labels, (key, value) => !REVISION_LABELS.includes(key) && !(key.endsWith('uid') && holdsIdentifier(value))),
    // The API server copies the hash into rules with matchLabelKeys.
    spec: hash === undefined ? spec : JSON.parse(JSON.stringify(spec), (_, value) => (value === hash ? TEMPLATE_HASH : value)),
  });
  return { node: scrubber.nodeName(nodeName), isStatic, entry };
}

function withoutNodeAffinity(spec: PodSpec): PodSpec {
  const { nodeAffinity, ...others } = withValueAt(spec, NODE_AFFINITY, undefined).affinity!;
  return { ...spec, affinity: compact({ ...others, nodeAffinity }) };
}

/** Only what bears on placement: no image, command, environment or secret. */
export function placementOf(spec: PodSpec): Record<string, unknown> {
  const containerOf = (container: Container): object => compact({
    ...pick(container, ['name', 'restartPolicy']),
    resources: pick(container.resources, ['requests', 'limits']),
    ports: container.ports?.filter(({ hostPort }) => hostPort || spec.hostNetwork).map((port) => pick(port, ['containerPort', 'hostPort', 'protocol'])),
  });
  return compact({
    containers: spec.containers?.map(containerOf),
    initContainers: spec.initContainers?.map(containerOf),
    ...filterKeys(pick(spec, PLACEMENT_FIELDS), (key, value) => DEFAULTS[key] !== value),
    tolerations: spec.tolerations?.filter((toleration) => !isAddedByAdmission(toleration)),
    volumes: spec.volumes?.flatMap(storageOf),
  });
}

function isAddedByAdmission({ key, tolerationSeconds }: Toleration): boolean {
  return (key === NOT_READY_KEY || key === UNREACHABLE_KEY) && tolerationSeconds === 300;
}

function storageOf({ name, persistentVolumeClaim, ephemeral, emptyDir }: Volume): object[] {
  return persistentVolumeClaim || ephemeral || emptyDir ? [{ name, persistentVolumeClaim, ephemeral, emptyDir }] : [];
}

function asPools(nodes: readonly string[], pools: ReadonlyMap<string, readonly string[]>): object {
  const hosts = new Set(nodes);
  const whole = hosts.size < nodes.length ? [] : [...pools].filter(([, members]) => members.every((member) => hosts.has(member)));
  const covered = new Set(whole.flatMap(([, members]) => members));
  return compact({ pools: whole.map(([name]) => name), nodes: nodes.filter((node) => !covered.has(node)) });
}
