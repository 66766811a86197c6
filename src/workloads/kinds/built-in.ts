import { naming, podSpecPaths, selectorOf, withLabels } from './fields';
import { Kind, PodSet } from './kind';
import { FieldPath, nameOf, valueAt } from '../../kubernetes/objects';
import { ClaimTemplate, KubeObject, LabelSelector, Labels, PodSpec, PodTemplate, UpdateStrategy } from '../../kubernetes/types';

interface ControllerSpec {
  readonly replicas?: number;
  readonly selector?: LabelSelector;
  readonly template?: PodTemplate;
  readonly strategy?: UpdateStrategy;
  readonly updateStrategy?: UpdateStrategy;
  readonly podManagementPolicy?: string;
  readonly ordinals?: { readonly start?: number };
  readonly volumeClaimTemplates?: readonly ClaimTemplate[];
}

interface JobSpec {
  readonly template?: PodTemplate;
  readonly parallelism?: number;
  readonly completions?: number;
  readonly suspend?: boolean;
  readonly manualSelector?: boolean;
}

export const TEMPLATE_HASH_LABEL = 'pod-template-hash';
export const REVISION_HASH_LABEL = 'controller-revision-hash';
const JOB_NAME_LABEL = 'batch.kubernetes.io/job-name';

const POD_SPEC = ['spec', 'template', 'spec'];
const REPLICAS = ['spec', 'replicas'];
const REPLICA_SET_PATHS = podSpecPaths(POD_SPEC, { replicas: REPLICAS });
const DEPLOYMENT_PATHS = podSpecPaths(POD_SPEC, { replicas: REPLICAS, strategy: ['spec', 'strategy'] });
const DEPLOYMENT_WRITABLE = { ...DEPLOYMENT_PATHS.writable, rollingUpdate: ['spec', 'strategy', 'rollingUpdate'] };
const STATEFUL_SET_PATHS = podSpecPaths(POD_SPEC, { replicas: REPLICAS, strategy: ['spec', 'updateStrategy'] });
const DAEMON_SET_PATHS = podSpecPaths(POD_SPEC, { strategy: ['spec', 'updateStrategy'] });
const POD_PATHS = podSpecPaths(['spec']);

function specOf(object: KubeObject): ControllerSpec {
  return valueAt(object, ['spec']) ?? {};
}

/** The pods of any object that is laid out as a ReplicaSet is. */
export function replicaSet(object: KubeObject): PodSet {
  const { template = {}, selector, replicas = 1 } = specOf(object);
  const { id, namespace, owner } = naming(object);
  const { paths, writable } = REPLICA_SET_PATHS;
  const identity = selector ?? selectorOf(template.metadata?.labels);
  return { id, namespace, owner, controller: 'ReplicaSet', template, selector, identity, replicas, paths, writable };
}

function replicationController(object: KubeObject): PodSet {
  const pods = replicaSet(object);
  const selector = selectorOf(valueAt<Labels>(object, ['spec', 'selector'])) ?? selectorOf(pods.template.metadata?.labels);
  return { ...pods, selector, identity: selector };
}

function deployment(object: KubeObject): PodSet {
  // Much faster than a spread that adds fields, and most workloads come through here.
  return Object.assign(replicaSet(object), {
    controller: 'Deployment',
    revisionLabel: TEMPLATE_HASH_LABEL,
    strategy: specOf(object).strategy,
    paths: DEPLOYMENT_PATHS.paths,
    writable: DEPLOYMENT_WRITABLE,
  } satisfies Partial<PodSet>);
}

function statefulSet(object: KubeObject): PodSet {
  const spec = specOf(object);
  return {
    ...replicaSet(object),
    ...STATEFUL_SET_PATHS,
    controller: 'StatefulSet',
    template: withLabels(spec.template, { [REVISION_HASH_LABEL]: nameOf(object) }),
    revisionLabel: REVISION_HASH_LABEL,
    strategy: spec.updateStrategy,
    ordered: spec.podManagementPolicy !== 'Parallel',
    firstOrdinal: spec.ordinals?.start,
    claimTemplates: spec.volumeClaimTemplates,
  };
}

function daemonSet(object: KubeObject): PodSet {
  const strategy = specOf(object).updateStrategy;
  return { ...replicaSet(object), ...DAEMON_SET_PATHS, controller: 'DaemonSet', revisionLabel: REVISION_HASH_LABEL, strategy };
}

function jobRun(object: KubeObject, jobSpec: FieldPath): PodSet {
  const { template = {}, parallelism = 1, completions = Infinity, suspend, manualSelector } = valueAt<JobSpec>(object, jobSpec) ?? {};
  const name = nameOf(object);
  // The name stands in for the uid, which is as unique and cannot be known.
  const added = { [JOB_NAME_LABEL]: name, 'job-name': name, 'batch.kubernetes.io/controller-uid': name, 'controller-uid': name };
  const hasFixedName = object.kind === 'Job' && object.metadata?.name !== undefined && !manualSelector;
  return {
    ...naming(object),
    ...podSpecPaths([...jobSpec, 'template', 'spec'], { replicas: [...jobSpec, 'parallelism'] }),
    controller: 'Job',
    template: manualSelector ? template : withLabels(template, added),
    identity: selectorOf(template.metadata?.labels) ?? (hasFixedName ? selectorOf({ [JOB_NAME_LABEL]: name }) : undefined),
    replicas: suspend === true || valueAt(object, ['spec', 'suspend']) === true ? 0 : Math.min(parallelism, completions),
  };
}

function pod(object: KubeObject): PodSet {
  const template = { metadata: object.metadata, spec: valueAt<PodSpec>(object, ['spec']) };
  // Pods can come in tens of thousands, and spreading objects is slow.
  const { id, namespace, owner } = naming(object);
  const { paths, writable } = POD_PATHS;
  return { id, namespace, owner, paths, writable, controller: 'Pod', template, identity: selectorOf(object.metadata?.labels), replicas: 1 };
}

export const BUILT_IN_KINDS: readonly Kind[] = [
  { group: 'apps', kind: 'Deployment', podSets: (object) => [deployment(object)] },
  { group: 'apps', kind: 'ReplicaSet', podSets: (object) => [replicaSet(object)] },
  { group: 'apps', kind: 'StatefulSet', podSets: (object) => [statefulSet(object)] },
  { group: 'apps', kind: 'DaemonSet', podSets: (object) => [daemonSet(object)] },
  { group: 'batch', kind: 'Job', podSets: (object) => [jobRun(object, ['spec'])] },
  { group: 'batch', kind: 'CronJob', podSets: (object) => [jobRun(object, ['spec', 'jobTemplate', 'spec'])] },
  { group: '', kind: 'ReplicationController', podSets: (object) => [replicationController(object)] },
  { group: '', kind: 'Pod', podSets: (object) => [pod(object)] },
];
