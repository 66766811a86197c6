import { claim, container, mergeContainers, requesting } from './parts';
import { idOf, nameOf, valueAt } from '../../../kubernetes/objects';
import { ClaimTemplate, Container, KubeObject, ObjectMeta, ResourceRequirements } from '../../../kubernetes/types';
import { COMMON_FIELDS, fieldsUnder, itemsAt, naming, pathsOf, readFields } from '../fields';
import { Kind, PodSet } from '../kind';

interface MonitoringSpec {
  readonly replicas?: number;
  readonly shards?: number;
  readonly resources?: ResourceRequirements;
  readonly podMetadata?: ObjectMeta;
  readonly hostNetwork?: boolean;
  readonly storage?: { readonly emptyDir?: object; readonly ephemeral?: object; readonly volumeClaimTemplate?: ClaimTemplate };
  readonly thanos?: { readonly resources?: ResourceRequirements };
}

const FIELDS = fieldsUnder(['spec'], [...COMMON_FIELDS, 'priorityClassName', 'initContainers']);
const RELOADER = container('config-reloader', requesting('10m', '50Mi'));

function specOf(object: KubeObject): MonitoringSpec {
  return valueAt(object, ['spec']) ?? {};
}

function statefulPods(object: KubeObject, app: string, generated: readonly Container[]): PodSet {
  const { replicas = 1, shards = 1, podMetadata, storage, hostNetwork } = specOf(object);
  const name = nameOf(object);
  const selector = { matchLabels: { 'app.kubernetes.io/name': app, [app]: name } };
  const labels = { 'app.kubernetes.io/instance': name, 'app.kubernetes.io/managed-by': 'prometheus-operator', ...selector.matchLabels };
  const disk = storage?.emptyDir || storage?.ephemeral ? undefined : storage?.volumeClaimTemplate;
  return {
    ...naming(object),
    controller: 'StatefulSet',
    owner: { kind: 'StatefulSet', name: `${app}-${name}` },
    template: {
      metadata: { labels: { ...podMetadata?.labels, ...labels } },
      spec: {
        ...readFields(object, FIELDS),
        ...(hostNetwork && { hostNetwork }),
        containers: mergeContainers([...generated, RELOADER], itemsAt(object, ['spec', 'containers'])),
      },
    },
    selector,
    identity: selector,
    replicas: shards > 1 ? replicas * shards : replicas,
    claimTemplates: disk && [claim(disk.metadata?.name ?? `${app}-${name}-db`, disk.spec)],
    ...pathsOf(FIELDS, shards > 1 ? {} : { replicas: ['spec', 'replicas'] }),
    assumptions: [
      'The config reloader of Prometheus and Alertmanager pods is taken to request 10m and 50Mi, as it does by default.',
      ...(shards > 1 ? [`The ${shards} shards of ${idOf(object)} are taken as one StatefulSet.`] : []),
    ],
  };
}

function prometheus(object: KubeObject): PodSet[] {
  const { resources, thanos } = specOf(object);
  const main = { ...container('prometheus', resources), ports: [{ containerPort: 9090 }] };
  return [statefulPods(object, 'prometheus', [main, ...(thanos ? [container('thanos-sidecar', thanos.resources)] : [])])];
}

function alertmanager(object: KubeObject): PodSet[] {
  const { resources } = specOf(object);
  const main = container('alertmanager', { ...resources, requests: { memory: '200Mi', ...resources?.requests } });
  return [statefulPods(object, 'alertmanager', [{ ...main, ports: [{ containerPort: 9093 }] }])];
}

export const PROMETHEUS: Kind = { group: 'monitoring.coreos.com', kind: 'Prometheus', podSets: prometheus };
export const ALERTMANAGER: Kind = { group: 'monitoring.coreos.com', kind: 'Alertmanager', podSets: alertmanager };
