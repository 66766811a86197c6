import { container, sizedClaim } from './parts';
import { FieldPath, idOf, nameOf, namespaceOf, valueAt } from '../../../kubernetes/objects';
import { ClaimTemplate, KubeObject, Labels, ResourceRequirements } from '../../../kubernetes/types';
import { fieldsUnder, itemsAt, naming, pathsOf, readFields } from '../fields';
import { Kind, Lookup, PodSet } from '../kind';

interface Storage {
  readonly type?: string;
  readonly id?: number;
  readonly size?: string;
  readonly class?: string;
}

const GROUP = 'kafka.strimzi.io';
const CLUSTER_LABEL = 'strimzi.io/cluster';
const HELPERS = { entityOperator: 'entity-operator', cruiseControl: 'cruise-control', kafkaExporter: 'kafka-exporter' };

function claimsOf(storage: Storage | undefined): ClaimTemplate[] {
  const disks = storage?.type === 'jbod' ? itemsAt<Storage>(storage, ['volumes']) : [storage];
  return disks.flatMap((disk) => (
    disk?.type === 'persistent-claim' ? [sizedClaim(disk === storage ? 'data' : `data-${disk.id}`, disk.size, disk.class)] : []
  ));
}

/** The pods of one section of an object, which has `replicas`, `resources`, `storage` and `template.pod`. */
function sectionPods(object: KubeObject, section: FieldPath, name: string, identity: Labels, labels: Labels): Omit<PodSet, 'id' | 'namespace'> {
  const pod = [...section, 'template', 'pod'];
  const fields = fieldsUnder(pod, ['affinity', 'tolerations', 'topologySpreadConstraints', 'priorityClassName', 'schedulerName']);
  const containers = [[], ['topicOperator'], ['userOperator']].flatMap((part) => {
    const resources = valueAt<ResourceRequirements>(object, [...section, ...part, 'resources']);
    return resources || part.length === 0 ? [container(part[0]?.toLowerCase() ?? 'main', resources)] : [];
  });
  return {
    controller: 'StatefulSet',
    owner: { kind: 'StrimziPodSet', name },
    template: {
      metadata: { labels: { ...valueAt<Labels>(object, [...pod, 'metadata', 'labels']), 'strimzi.io/kind': 'Kafka', ...labels, ...identity } },
      spec: { ...readFields(object, fields), containers },
    },
    selector: { matchLabels: identity },
    identity: { matchLabels: identity },
    replicas: valueAt<number>(object, [...section, 'replicas']) ?? 1,
    claimTemplates: claimsOf(valueAt(object, [...section, 'storage'])),
    hasOwnBudget: true,
    ...pathsOf(fields, { replicas: [...section, 'replicas'] }),
  };
}

function nodePool(object: KubeObject, lookup: Lookup): PodSet[] | string {
  const cluster = object.metadata?.labels?.[CLUSTER_LABEL];
  if (cluster === undefined) {
    return `it has no ${CLUSTER_LABEL} label to name its Kafka`;
  }
  const kafkaId = `Kafka/${namespaceOf(object)}/${cluster}`;
  const shared = valueAt<{ resources?: object; template?: { pod?: object }; rack?: object }>(lookup(kafkaId), ['spec', 'kafka']);
  const inheritedPod = shared?.template?.pod;
  // What the pool leaves out comes from its Kafka; what it sets replaces the Kafka's whole field.
  const spec = { resources: shared?.resources, ...valueAt<object>(object, ['spec']) };
  const template = { pod: valueAt(object, ['spec', 'template', 'pod']) ?? inheritedPod };
  const roles = itemsAt<string>(object, ['spec', 'roles']);
  const identity = { [CLUSTER_LABEL]: cluster, 'strimzi.io/pool-name': nameOf(object) };
  const pods = sectionPods({ ...object, spec: { ...spec, template } }, ['spec'], `${cluster}-${nameOf(object)}`, identity, {
    'strimzi.io/name': `${cluster}-kafka`,
    'strimzi.io/broker-role': String(roles.includes('broker')),
    'strimzi.io/controller-role': String(roles.includes('controller')),
  });
  const inherits = inheritedPod !== undefined && template.pod === inheritedPod;
  return [{
    ...naming(object),
    ...pods,
    ...(inherits && { paths: { replicas: pods.paths.replicas }, implied: [{ path: ['spec', 'template', 'pod'], value: inheritedPod }] }),
    assumptions: [
      ...(shared ? [] : [`${kafkaId} is not in the manifests, so ${idOf(object)} is taken to inherit nothing from it.`]),
      ...(shared?.rack ? [`The nodes of ${idOf(object)} are taken to have the label that its rack awareness needs.`] : []),
    ],
  }];
}

function kafka(object: KubeObject): PodSet[] {
  const isEnabled = (feature: string): boolean => object.metadata?.annotations?.[`strimzi.io/${feature}`] === 'enabled';
  const has = (...path: FieldPath): boolean => valueAt(object, ['spec', ...path]) !== undefined;
  const podsOf = (section: string, suffix: string): PodSet => {
    const name = `${nameOf(object)}-${suffix}`;
    return { ...naming(object, section), ...sectionPods(object, ['spec', section], name, { 'strimzi.io/name': name }, { [CLUSTER_LABEL]: nameOf(object) }) };
  };
  const helpers = Object.entries(HELPERS).filter(([section]) => has(section)).map(([section, suffix]): PodSet => {
    const { owner, paths: { replicas, ...paths }, ...pods } = podsOf(section, suffix);
    return { ...pods, paths, controller: 'ReplicaSet', owner: { ...owner, kind: 'Deployment' } };
  });
  return [
    ...(has('kafka', 'replicas') && !isEnabled('node-pools') ? [podsOf('kafka', 'kafka')] : []),
    ...(has('zookeeper') && !isEnabled('kraft') ? [podsOf('zookeeper', 'zookeeper')] : []),
    ...helpers,
  ];
}

export const KAFKA_NODE_POOL: Kind = { group: GROUP, kind: 'KafkaNodePool', podSets: nodePool };
export const KAFKA: Kind = { group: GROUP, kind: 'Kafka', podSets: kafka };
