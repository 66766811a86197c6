import { container, preferredApart, requiredApart, sizedClaim } from './parts';
import { HOSTNAME_LABEL } from '../../../kubernetes/labels';
import { nameOf, valueAt } from '../../../kubernetes/objects';
import { Affinity, ClaimSpec, KubeObject, Labels, NodeAffinity, ObjectMeta, PodAffinity, ResourceRequirements } from '../../../kubernetes/types';
import { fieldsUnder, itemsAt, naming, pathsOf, readFields } from '../fields';
import { Kind, PodSet } from '../kind';

interface Storage {
  readonly size?: string;
  readonly storageClass?: string;
  readonly pvcTemplate?: ClaimSpec;
}

interface AffinityConfiguration {
  readonly enablePodAntiAffinity?: boolean;
  readonly podAntiAffinityType?: string;
  readonly topologyKey?: string;
  readonly nodeAffinity?: NodeAffinity;
  readonly additionalPodAffinity?: PodAffinity;
  readonly additionalPodAntiAffinity?: PodAffinity;
}

interface ClusterSpec {
  readonly instances?: number;
  readonly affinity?: AffinityConfiguration;
  readonly resources?: ResourceRequirements;
  readonly inheritedMetadata?: ObjectMeta;
  readonly storage?: Storage;
  readonly walStorage?: Storage;
  readonly enablePDB?: boolean;
}

const AFFINITY = ['spec', 'affinity'];
const FIELDS = {
  ...fieldsUnder(AFFINITY, ['nodeSelector', 'tolerations']),
  ...fieldsUnder(['spec'], ['topologySpreadConstraints', 'priorityClassName', 'schedulerName']),
};
const { paths, writable: PLAIN_WRITABLE } = pathsOf(FIELDS, { replicas: ['spec', 'instances'] });
const WRITABLE = {
  ...PLAIN_WRITABLE,
  nodeAffinity: [...AFFINITY, 'nodeAffinity'],
  podAffinity: [...AFFINITY, 'additionalPodAffinity'],
  podAntiAffinity: [...AFFINITY, 'additionalPodAntiAffinity'],
};

function affinityOf(config: AffinityConfiguration, labels: Labels): Affinity {
  const apart = config.podAntiAffinityType === 'required' ? requiredApart : preferredApart;
  const generated = config.enablePodAntiAffinity === false ? {} : apart(labels, config.topologyKey || HOSTNAME_LABEL);
  const joined = Object.entries(generated).map(([list, terms]) => [list, [...terms, ...itemsAt(config.additionalPodAntiAffinity, [list])]]);
  return {
    ...(config.nodeAffinity && { nodeAffinity: config.nodeAffinity }),
    ...(config.additionalPodAffinity && { podAffinity: config.additionalPodAffinity }),
    podAntiAffinity: { ...config.additionalPodAntiAffinity, ...Object.fromEntries(joined) },
  };
}

function cluster(object: KubeObject): PodSet[] {
  const spec = valueAt<ClusterSpec>(object, ['spec']) ?? {};
  const labels = { 'cnpg.io/cluster': nameOf(object), 'cnpg.io/podRole': 'instance' };
  const disks = Object.entries({ 'pgdata': spec.storage, 'pg-wal': spec.walStorage });
  return [{
    ...naming(object),
    // The operator makes the pods itself, one after the other and each with its own disks, as a StatefulSet would.
    controller: 'StatefulSet',
    ordered: true,
    firstOrdinal: 1,
    template: {
      metadata: { labels: { ...spec.inheritedMetadata?.labels, ...labels } },
      spec: { ...readFields(object, FIELDS), affinity: affinityOf(spec.affinity ?? {}, labels), containers: [container('postgres', spec.resources)] },
    },
    selector: { matchLabels: labels },
    identity: { matchLabels: labels },
    replicas: spec.instances ?? 1,
    claimTemplates: disks.flatMap(([name, disk]) => (disk ? [sizedClaim(name, disk.size, disk.storageClass, disk.pvcTemplate)] : [])),
    hasOwnBudget: spec.enablePDB !== false,
    paths,
    writable: WRITABLE,
  }];
}

export const CLOUDNATIVE_PG: Kind = { group: 'postgresql.cnpg.io', kind: 'Cluster', podSets: cluster };
