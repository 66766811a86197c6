import { CLUSTER_CRITICAL, container, requesting, requiredApart, rolling } from './parts';
import { OS_LABEL, ZONE_LABEL } from '../../../kubernetes/labels';
import { idOf, nameOf, valueAt } from '../../../kubernetes/objects';
import { requirementsOf } from '../../../kubernetes/selectors';
import { KubeObject, LabelSelector, Labels, PodSpec } from '../../../kubernetes/types';
import { pathsOf, readFields } from '../fields';
import { Kind, PodSet } from '../kind';

interface IngressControllerSpec {
  readonly replicas?: number;
  readonly nodePlacement?: { readonly nodeSelector?: LabelSelector };
  readonly endpointPublishingStrategy?: {
    readonly type?: string;
    readonly hostNetwork?: { readonly httpPort?: number; readonly httpsPort?: number; readonly statsPort?: number };
  };
  readonly logging?: { readonly access?: { readonly destination?: { readonly type?: string } } };
}

const TOLERATIONS = { tolerations: ['spec', 'nodePlacement', 'tolerations'] };
const MATCH_LABELS = ['spec', 'nodePlacement', 'nodeSelector', 'matchLabels'];
const WORKERS = { [OS_LABEL]: 'linux', 'node-role.kubernetes.io/worker': '' };
const REQUESTS = requesting('100m', '256Mi');

/** The operator turns the selector into a plain map, and fails if it cannot. */
function asMap(selector: LabelSelector): Labels | undefined {
  const requirements = Array.isArray(selector.matchExpressions ?? []) ? requirementsOf(selector) : undefined;
  const isPlain = requirements?.every((requirement) => requirement?.operator === 'In' && requirement.values?.length === 1);
  return isPlain ? Object.fromEntries(requirements!.map(({ key, values }) => [key, values![0]])) : undefined;
}

function router(object: KubeObject): PodSet[] | string {
  const spec = valueAt<IngressControllerSpec>(object, ['spec']) ?? {};
  const { replicas = 2, endpointPublishingStrategy: publishing } = spec;
  const nodeSelector = spec.nodePlacement?.nodeSelector ? asMap(spec.nodePlacement.nodeSelector) : WORKERS;
  if (!nodeSelector) {
    return 'its nodeSelector has matchExpressions, which the ingress operator refuses; use matchLabels';
  }
  const labels = { 'ingresscontroller.operator.openshift.io/deployment-ingresscontroller': nameOf(object) };
  const selector = { matchLabels: labels };
  const hostNetwork = publishing?.type === 'HostNetwork';
  const { httpPort, httpsPort, statsPort } = publishing?.hostNetwork ?? {};
  const ports = [httpPort || 80, httpsPort || 443, statsPort || 1936].map((containerPort) => ({ containerPort }));
  const logs = spec.logging?.access?.destination?.type === 'Container' ? [container('logs', REQUESTS)] : [];
  const podSpec: PodSpec = {
    ...readFields(object, TOLERATIONS),
    nodeSelector,
    hostNetwork,
    priorityClassName: CLUSTER_CRITICAL,
    containers: [{ ...container('router', REQUESTS), ports }, ...logs],
    topologySpreadConstraints: [{ topologyKey: ZONE_LABEL, maxSkew: 1, whenUnsatisfiable: 'ScheduleAnyway', labelSelector: selector }],
    ...(replicas > 1 && !hostNetwork ? { affinity: { podAntiAffinity: requiredApart(labels) } } : {}),
  };
  return [{
    id: idOf(object),
    namespace: 'openshift-ingress',
    controller: 'Deployment',
    owner: { kind: 'Deployment', name: `router-${nameOf(object)}` },
    template: { metadata: { labels }, spec: podSpec },
    selector,
    identity: selector,
    replicas,
    strategy: rolling({ maxSurge: hostNetwork ? 0 : '25%', maxUnavailable: hostNetwork || replicas >= 4 ? '25%' : '50%' }),
    hasOwnBudget: true,
    ...pathsOf({ ...TOLERATIONS, nodeSelector: MATCH_LABELS }, { replicas: ['spec', 'replicas'] }),
    assumptions: [
      ...(spec.replicas === undefined ? [`${idOf(object)} sets no replicas, and is taken to run 2.`] : []),
      ...(publishing?.type ? [] : [`${idOf(object)} sets no endpointPublishingStrategy, and is taken not to use the host's ports.`]),
    ],
  }];
}

export const OPENSHIFT_ROUTER: Kind = { group: 'operator.openshift.io', kind: 'IngressController', podSets: router };
