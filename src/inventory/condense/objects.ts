import { compact, filterKeys, pick } from './pick';
import { placementOf } from './pods';
import { Scrubber } from './scrubber';
import { nameOf, valueAt } from '../../kubernetes/objects';
import { KubeObject, Labels, PodTemplate } from '../../kubernetes/types';

const PLACEMENT_ANNOTATION = /is-default-class$|node-selector$|\/selected-node$|\/storage-class$|^cdk8s-placement\b/;
/** The parameters that tell a regional disk from a zonal one. */
const REPLICATION_PARAMETER = /^(replication-type|skuname|storageaccounttype|type)$/i;

type Reduce = (object: KubeObject) => Record<string, unknown>;

const specWith = (...keys: string[]): Reduce => ({ spec, status }) => compact({ spec: pick(spec, keys), status: pick(status, ['phase']) });
const wholeSpec: Reduce = ({ spec }) => ({ spec });

/** What bears on placement, for each kind that does. */
const REDUCERS = new Map<string, Reduce>(Object.entries({
  Namespace: () => ({}),
  PriorityClass: (object) => pick(object, ['value', 'globalDefault', 'preemptionPolicy']),
  RuntimeClass: (object) => pick(object, ['handler', 'overhead', 'scheduling']),
  StorageClass: (object) => compact({
    ...pick(object, ['provisioner', 'volumeBindingMode', 'allowedTopologies']),
    parameters: filterKeys(object.parameters as Labels | undefined, (key) => REPLICATION_PARAMETER.test(key)),
  }),
  LimitRange: wholeSpec,
  ResourceQuota: ({ spec, status }) => compact({ spec, status }),
  PodDisruptionBudget: wholeSpec,
  HorizontalPodAutoscaler: specWith('scaleTargetRef', 'minReplicas', 'maxReplicas'),
  ScaledObject: specWith('scaleTargetRef', 'minReplicaCount', 'maxReplicaCount'),
  Scheduler: specWith('defaultNodeSelector'),
  ConfigMap: (object) => ({ data: schedulerConfigsIn(object) }),
  Service: ({ spec }) => ({ spec: pick(spec, ['selector']) }),
  PersistentVolumeClaim: specWith('accessModes', 'storageClassName', 'volumeName', 'volumeMode', 'selector', 'resources'),
  PersistentVolume: reduceVolume,
  CSINode: (object) => ({
    spec: { drivers: valueAt<object[]>(object, ['spec', 'drivers'])?.map((driver) => ({ ...pick(driver, ['name', 'allocatable']), nodeID: nameOf(object) })) },
  }),
  DaemonSet: (object) => {
    const { metadata, spec = {} } = valueAt<PodTemplate>(object, ['spec', 'template']) ?? {};
    return { spec: { ...pick(object.spec, ['selector']), template: { metadata: pick(metadata, ['labels']), spec: placementOf(spec) } } };
  },
} satisfies Record<string, Reduce>));

function schedulerConfigsIn({ data }: KubeObject): Labels {
  return filterKeys(data as Labels | undefined, (_, text) => /^\s*"?kind"?: *["']?KubeSchedulerConfiguration/m.test(text));
}

function reduceVolume(volume: KubeObject): Record<string, unknown> {
  const driver = valueAt<string>(volume, ['spec', 'csi', 'driver']);
  const localSource = ['local', 'hostPath'].find((source) => valueAt(volume, ['spec', source]));
  const spec = compact({
    ...pick(volume.spec, ['capacity', 'accessModes', 'storageClassName', 'volumeMode', 'nodeAffinity']),
    claimRef: pick(valueAt(volume, ['spec', 'claimRef']), ['namespace', 'name']),
    csi: driver && { driver, volumeHandle: nameOf(volume) },
    ...(localSource ? { [localSource]: { path: `/${nameOf(volume)}` } } : {}),
  });
  return compact({ spec, status: pick(volume.status, ['phase']) });
}

/** The objects that bear on placement, cut down to the fields that do. */
export function condenseObjects(objects: readonly KubeObject[], scrubber: Scrubber, notes: Set<string>): object[] {
  const unread = new Set(objects.map(({ kind }) => kind).filter((kind) => !REDUCERS.has(kind)));
  if (unread.size > 0) {
    notes.add(`These kinds were left out of the condensed inventory: ${[...unread].sort().join(', ')}.`);
  }
  const matters = (object: KubeObject): boolean => object.kind !== 'ConfigMap' || Object.keys(schedulerConfigsIn(object)).length > 0;
  return objects.filter((object) => REDUCERS.has(object.kind) && matters(object)).map((object) => scrubber.scrub({
    apiVersion: object.apiVersion,
    kind: object.kind,
    metadata: compact({
      ...pick(object.metadata, ['name', 'namespace', 'labels']),
      ...(object.kind === 'CSINode' ? { name: scrubber.nodeName(nameOf(object)) } : {}),
      // Of several default classes, the newest counts.
      ...(object.kind === 'StorageClass' ? pick(object.metadata, ['creationTimestamp']) : {}),
      annotations: filterKeys(object.metadata?.annotations, (key) => PLACEMENT_ANNOTATION.test(key)),
    }),
    ...REDUCERS.get(object.kind)!(object),
  }));
}
