import { checkManifests } from '../../src/analysis/check';
import { CheckOptions } from '../../src/analysis/options';
import { Report } from '../../src/analysis/report';
import { inventoryOf } from '../../src/inventory';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../src/kubernetes/labels';

export const HOST = HOSTNAME_LABEL;
export const ZONE = ZONE_LABEL;
export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

export function node(name: string, { zone, labels, taints, unschedulable, ...allocatable }: any = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { [HOST]: name, ...(zone && { [ZONE]: zone }), ...labels } },
    spec: { taints, unschedulable },
    status: { allocatable: { cpu: '2', memory: '8Gi', pods: '110', ...allocatable } },
  };
}

export function nodes(count: number, props: any = {}) {
  return Array.from({ length: count }, (_, index) => node(`n${index + 1}`, typeof props === 'function' ? props(index) : props));
}

export function podSpec({ cpu, memory, ports, resources = { requests: { cpu, memory } }, ...spec }: any = {}) {
  return { containers: [{ name: 'app', image: 'example.com/app:1', resources, ports }], ...spec };
}

export function workload(
  kind: string,
  name: string,
  { replicas, namespace = 'default', labels, annotations, spec, ...rest }: any = {},
) {
  const template = { metadata: { labels: { app: name, ...labels } }, spec: podSpec(rest) };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace, annotations },
    spec: { replicas, selector: { matchLabels: { app: name } }, template, ...spec },
  };
}

export const deployment = (name: string, props?: any) => workload('Deployment', name, props);
export const replicaSet = (name: string, props?: any) => workload('ReplicaSet', name, props);
export const daemonSet = (name: string, props?: any) => workload('DaemonSet', name, props);
export const statefulSet = (name: string, props?: any) => workload('StatefulSet', name, props);

export function pod(name: string, { namespace = 'default', labels, owner, phase, ...spec }: any = {}) {
  const ownerReferences = owner && [{ apiVersion: 'apps/v1', kind: owner[0], name: owner[1], uid: '1', controller: true }];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace, labels, ownerReferences },
    spec: podSpec(spec),
    status: { phase },
  };
}

export function object(apiVersion: string, kind: string, name: string, fields: object) {
  return { apiVersion, kind, metadata: { name }, ...fields };
}

export const priorityClass = (name: string, value: number) => object('scheduling.k8s.io/v1', 'PriorityClass', name, { value });
export const quota = (hard: object, more = {}) => object('v1', 'ResourceQuota', 'budget', { spec: { hard, ...more } });
export const limitRange = (item: object) =>
  object('v1', 'LimitRange', 'limits', { spec: { limits: [{ type: 'Container', ...item }] } });

export function budget(app: string, spec: object, name = app) {
  return object('policy/v1', 'PodDisruptionBudget', name, { spec: { selector: { matchLabels: { app } }, ...spec } });
}

export function autoscaler(name: string, minReplicas: number, maxReplicas: number) {
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name };
  return object('autoscaling/v2', 'HorizontalPodAutoscaler', name, { spec: { scaleTargetRef, minReplicas, maxReplicas } });
}

export const term = (app: string, topologyKey = HOST) => ({ labelSelector: { matchLabels: { app } }, topologyKey });
export const avoids = (app: string, topologyKey = HOST) => ({ podAntiAffinity: { [REQUIRED]: [term(app, topologyKey)] } });
export const joins = (app: string, topologyKey = HOST) => ({ podAffinity: { [REQUIRED]: [term(app, topologyKey)] } });
export const spread = (app: string, topologyKey = ZONE, more = {}) => [
  { ...term(app, topologyKey), maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', ...more },
];
export const rolling = (maxSurge: number, maxUnavailable: number) => ({
  type: 'RollingUpdate',
  rollingUpdate: { maxSurge, maxUnavailable },
});

/** As the reader gives them: without undefined fields. Each stands on the line of its position. */
export function manifestsOf(objects: readonly object[]) {
  return objects.map((each, index) => ({
    object: JSON.parse(JSON.stringify(each)),
    locate: () => ({ file: 'app.yaml', line: index + 1 }),
  }));
}

export function inputOf(cluster: readonly object[], app: readonly object[], options: CheckOptions = {}) {
  return { inventory: inventoryOf(manifestsOf(cluster)), manifests: manifestsOf(app), options };
}

export function check(cluster: readonly object[], app: readonly object[], options?: CheckOptions): Report {
  return checkManifests(inputOf(cluster, app, options)).report;
}

/** The first deployment alone. */
export function deploy(cluster: readonly object[], app: readonly object[], kubernetesVersion?: string): Report {
  return check(cluster, app, { kubernetesVersion, whatIfs: { rollouts: false } });
}

export const rulesOf = ({ findings }: Report) => findings.map(({ rule }) => rule);
export const fixesOf = ({ findings }: Report) => findings[0].fixes.map(({ description }) => description);
export const explanationOf = ({ findings }: Report) => findings[0].explanation.join(' ');
