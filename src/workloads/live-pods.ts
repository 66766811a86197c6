import { isDeepStrictEqual } from 'node:util';
import { PodSource } from './kinds/pod-source';
import { podTermsOf } from './pod-terms';
import { allContainers, amountsOf } from './requests';
import { Manifest } from '../input';
import { MIRROR_ANNOTATION, SUMMARY_ANNOTATION } from '../inventory/model';
import { nameOf, namespaceOf, valueAt } from '../kubernetes/objects';
import { requirementsOf } from '../kubernetes/selectors';
import { Container, KubeObject, LabelSelector, Labels, PodSpec, Toleration } from '../kubernetes/types';

/** A pod of the inventory that holds a place on a node. */
export interface LivePod {
  readonly manifest: Manifest;
  readonly labels: Labels;
  readonly spec: PodSpec;
  readonly nodeName: string;
  /** `Kind/namespace/name` of what keeps it running: a Deployment rather than its ReplicaSet, or the pod itself. */
  readonly ownerId: string;
  readonly isStatic: boolean;
  /** Read from `kubectl describe`, which shows only its cpu and memory. */
  readonly isSummary: boolean;
}

const HASH_OWNERS = [
  ['pod-template-hash', 'Deployment'],
  ['rollouts-pod-template-hash', 'Rollout'],
];

export function findLivePods(objects: readonly Manifest[], assumptions: Set<string>): LivePod[] {
  const pods: LivePod[] = [];
  for (const manifest of objects) {
    const { object } = manifest;
    if (object.kind !== 'Pod' || ['Succeeded', 'Failed'].includes(valueAt(object, ['status', 'phase']) ?? '')) {
      continue;
    }
    const spec = valueAt<PodSpec>(object, ['spec']) ?? {};
    if (!spec.nodeName) {
      assumptions.add('Pods in the inventory that have no node yet are left out.');
    } else {
      const { labels = {}, annotations = {}, ownerReferences } = object.metadata ?? {};
      const isStatic = MIRROR_ANNOTATION in annotations || ownerReferences?.[0]?.kind === 'Node';
      const isSummary = SUMMARY_ANNOTATION in annotations;
      pods.push({ manifest, labels, spec, nodeName: spec.nodeName, ownerId: ownerIdOf(object, isStatic), isStatic, isSummary });
    }
  }
  return pods;
}

function ownerIdOf(pod: KubeObject, isStatic: boolean): string {
  const { ownerReferences = [], labels = {} } = pod.metadata ?? {};
  const owner = ownerReferences.find(({ controller }) => controller) ?? ownerReferences[0];
  if (!owner || isStatic) {
    return `Pod/${namespaceOf(pod)}/${nameOf(pod)}`;
  }
  const [label, kind] = HASH_OWNERS.find(([key]) => owner.kind === 'ReplicaSet' && owner.name.endsWith(`-${labels[key]}`)) ?? [];
  return label
    ? `${kind}/${namespaceOf(pod)}/${owner.name.slice(0, -labels[label].length - 1)}`
    : `${owner.kind}/${namespaceOf(pod)}/${owner.name}`;
}

/** The ids under which a pod's owner may stand in the manifests. Jobs of a CronJob, and ReplicaSets, are named after theirs. */
export function ownerCandidates({ ownerId, manifest }: LivePod): string[] {
  return [
    ownerId,
    ownerId.replace(/^Job(\/.*)-\d{8,}$/, 'CronJob$1'),
    ownerId.replace(/^ReplicaSet(\/.*)-[b-df-hj-np-tv-z2-9]{5,10}$/, 'Deployment$1'),
    `Pod/${namespaceOf(manifest.object)}/${nameOf(manifest.object)}`,
  ];
}

/**
 * Whether a running pod has the requests and placement rules of the admitted template.
 * What webhooks have added to the pod, such as sidecars, is no change.
 */
export function isUpToDate(pod: LivePod, running: PodSpec, source: PodSource, wanted: PodSpec): boolean {
  const containers = new Map(allContainers(running).map((container) => [container.name, container]));
  // A Job's labels hold its uid.
  const labels = Object.entries(source.controller === 'Job' ? {} : (source.template.metadata?.labels ?? {}));
  const tolerations = new Set(running.tolerations?.map(tolerationKey));
  return (
    labels.every(([key, value]) => key === source.revisionLabel || pod.labels[key] === value) &&
    allContainers(wanted).every((container) => isDeepStrictEqual(demandsOf(container), demandsOf(containers.get(container.name)))) &&
    (wanted.tolerations ?? []).every((toleration) => tolerations.has(tolerationKey(toleration))) &&
    isDeepStrictEqual(rulesOf(running, source), rulesOf(wanted, source))
  );
}

function tolerationKey({ key = '', operator = 'Equal', value = '', effect = '' }: Toleration): string {
  return [key, operator, value, effect].join();
}

function demandsOf(container: Container | undefined): unknown {
  const hostPorts = container?.ports?.filter(({ hostPort }) => hostPort).map(({ hostPort, protocol = 'TCP' }) => [hostPort, protocol]);
  return [amountsOf(container?.resources?.requests), hostPorts ?? []];
}

function rulesOf(spec: PodSpec, { controller }: PodSource): unknown {
  // The API server copies matchLabelKeys into a pod's selectors, and a DaemonSet replaces its pods' node affinity.
  const selector = (given: LabelSelector | undefined, ...ownKeys: (readonly string[] | undefined)[]): unknown =>
    given &&
    requirementsOf(given)
      .filter(({ key }) => !ownKeys.flat().includes(key))
      .map((each) => [each.key, each.operator, each.values].join())
      .sort();
  return {
    nodeSelector: { ...spec.nodeSelector },
    nodeAffinity: controller === 'DaemonSet' ? undefined : { ...spec.affinity?.nodeAffinity },
    podRequests: amountsOf(spec.resources?.requests),
    priority: spec.priority,
    terms: podTermsOf(spec).map(({ term, repels, weight }) => [
      repels,
      weight,
      term.topologyKey,
      term.namespaces ?? [],
      selector(term.namespaceSelector),
      selector(term.labelSelector, term.matchLabelKeys, term.mismatchLabelKeys),
    ]),
    spread: (spec.topologySpreadConstraints ?? []).map(({ labelSelector, ...rest }) => [
      rest,
      selector(labelSelector, rest.matchLabelKeys),
    ]),
  };
}

/** Stands in for the manifest of a workload that the inventory shows only through its pods. */
export function sourceOfLivePod({ ownerId, manifest, labels, spec }: LivePod): PodSource {
  const [kind, namespace, name] = ownerId.split('/');
  const known = (['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'Pod'] as const).find((controller) => controller === kind);
  const template = { metadata: { labels, annotations: manifest.object.metadata?.annotations }, spec };
  return { id: ownerId, namespace, controller: known ?? 'ReplicaSet', owner: { kind, name }, template, replicas: 0, paths: {} };
}

/** A running pod shows that its classes exist, even where the dump leaves them out. */
export function classesImpliedBy(pods: readonly LivePod[]): Manifest[] {
  const implied = new Map<string, Manifest>();
  const imply = (apiVersion: string, kind: string, name: string | undefined, fields: object, pod: Manifest): void => {
    if (name && !implied.has(`${kind}/${name}`)) {
      implied.set(`${kind}/${name}`, { object: { apiVersion, kind, metadata: { name }, ...fields }, locate: () => pod.locate() });
    }
  };
  for (const { spec, manifest } of pods) {
    imply(
      'scheduling.k8s.io/v1',
      'PriorityClass',
      spec.priorityClassName,
      { value: spec.priority, preemptionPolicy: spec.preemptionPolicy },
      manifest,
    );
    imply('node.k8s.io/v1', 'RuntimeClass', spec.runtimeClassName, { overhead: { podFixed: spec.overhead } }, manifest);
  }
  return [...implied.values()];
}
