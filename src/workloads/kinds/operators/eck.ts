import { mergeContainers, preferredApart, sizedClaim } from './parts';
import { nameOf } from '../../../kubernetes/objects';
import { ClaimTemplate, Container, KubeObject, PodTemplate } from '../../../kubernetes/types';
import { itemsAt, naming, podSpecPaths, withLabels } from '../fields';
import { Kind, PodSet } from '../kind';

interface NodeSet {
  readonly name?: string;
  readonly count?: number;
  readonly podTemplate?: PodTemplate;
  readonly volumeClaimTemplates?: readonly ClaimTemplate[];
}

const DATA_VOLUME = 'elasticsearch-data';
const MAIN: Container = { name: 'elasticsearch', resources: { requests: { memory: '2Gi' }, limits: { memory: '2Gi' } } };

function nodeSetPods(object: KubeObject, { name, count = 0, podTemplate, volumeClaimTemplates }: NodeSet, index: number): PodSet {
  const nodeSet = ['spec', 'nodeSets', index];
  const podSpec = [...nodeSet, 'podTemplate', 'spec'];
  const statefulSet = `${nameOf(object)}-es-${name}`;
  const cluster = { 'elasticsearch.k8s.elastic.co/cluster-name': nameOf(object) };
  const labels = { ...cluster, 'elasticsearch.k8s.elastic.co/statefulset-name': statefulSet };
  const affinity = { podAntiAffinity: preferredApart(cluster) };
  const given = itemsAt<Container>(object, [...podSpec, 'containers']);
  const containers = mergeContainers([MAIN], given);
  const hasOwnVolume = itemsAt<{ name?: string }>(object, [...podSpec, 'volumes']).some((volume) => volume?.name === DATA_VOLUME);
  return {
    ...naming(object, name ?? String(index)),
    controller: 'StatefulSet',
    owner: { kind: 'StatefulSet', name: statefulSet },
    template: withLabels({ ...podTemplate, spec: { affinity, ...podTemplate?.spec, containers } }, labels),
    selector: { matchLabels: labels },
    identity: { matchLabels: labels },
    replicas: count,
    claimTemplates: volumeClaimTemplates ?? (hasOwnVolume ? [] : [sizedClaim(DATA_VOLUME, '1Gi', undefined)]),
    hasOwnBudget: true,
    implied: [{ path: [...podSpec, 'affinity'], value: affinity }],
    ...podSpecPaths(podSpec, { replicas: [...nodeSet, 'count'], ...(given.length === containers.length ? {} : { containers: undefined }) }),
  };
}

export const ELASTICSEARCH: Kind = {
  group: 'elasticsearch.k8s.elastic.co',
  kind: 'Elasticsearch',
  podSets: (object) => itemsAt<NodeSet>(object, ['spec', 'nodeSets']).map((nodeSet, index) => nodeSetPods(object, nodeSet ?? {}, index)),
};
