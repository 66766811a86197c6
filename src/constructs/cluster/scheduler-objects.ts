import { createHash } from 'node:crypto';
import { ApiObject, Yaml } from 'cdk8s';
import { Construct } from 'constructs';
import { clusterWideObject } from './cluster-wide';
import { HOSTNAME_LABEL, OS_LABEL } from '../../kubernetes/labels';
import { ResourceList } from '../../kubernetes/types';

const RBAC_GROUP = 'rbac.authorization.k8s.io';
const RBAC_VERSION = `${RBAC_GROUP}/v1`;
const CONFIG_FOLDER = '/etc/kube-scheduler';
const CONFIG_FILE = 'config.yaml';

export interface SchedulerOptions {
  readonly name: string;
  readonly namespace: string;
  readonly image: string;
  readonly replicas: number;
  readonly weights: ResourceList;
}

/** Adds a kube-scheduler's account, roles, configuration and Deployment, and gives back the Deployment. */
export function addSchedulerObjects(scope: Construct, options: SchedulerOptions): ApiObject {
  const metadata = { name: options.name, namespace: options.namespace };
  const config = Yaml.stringify(configurationOf(options));
  new ApiObject(scope, 'ServiceAccount', { apiVersion: 'v1', kind: 'ServiceAccount', metadata });
  addRoles(scope, options);
  new ApiObject(scope, 'Config', { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { [CONFIG_FILE]: config } });
  return new ApiObject(scope, 'Deployment', { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: deploymentSpecOf(options, config) });
}

function configurationOf({ name, namespace, weights }: SchedulerOptions): object {
  const resources = Object.entries(weights).map(([resource, weight]) => ({ name: resource, weight }));
  return {
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    // With the stock lease, it would compete with the default scheduler for one lock.
    leaderElection: { leaderElect: true, resourceName: name, resourceNamespace: namespace },
    profiles: [{
      schedulerName: name,
      // Balancing, and the spreading that pods get unasked, would outvote packing. A pod's own spread rules still hold.
      plugins: { score: { disabled: [{ name: 'NodeResourcesBalancedAllocation' }] } },
      pluginConfig: [
        { name: 'NodeResourcesFit', args: { scoringStrategy: { type: 'MostAllocated', resources } } },
        { name: 'PodTopologySpread', args: { defaultingType: 'List' } },
      ],
    }],
  };
}

function addRoles(scope: Construct, { name, namespace }: SchedulerOptions): void {
  const binding = (kind: string, role: string): object => ({
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
    roleRef: { apiGroup: RBAC_GROUP, kind, name: role },
  });
  for (const role of ['kube-scheduler', 'volume-scheduler']) {
    const metadata = { name: `${name}-as-${role}` };
    clusterWideObject(scope, `As-${role}`, { apiVersion: RBAC_VERSION, kind: 'ClusterRoleBinding', metadata, ...binding('ClusterRole', `system:${role}`) });
  }
  new ApiObject(scope, 'AuthenticationReader', {
    apiVersion: RBAC_VERSION,
    kind: 'RoleBinding',
    metadata: { name: `${name}-authentication-reader`, namespace: 'kube-system' },
    ...binding('Role', 'extension-apiserver-authentication-reader'),
  });
  // The stock role lets a scheduler create any lease, but read and renew only the stock one.
  const metadata = { name: `${name}-lease`, namespace };
  const rules = [{ apiGroups: ['coordination.k8s.io'], resources: ['leases'], resourceNames: [name], verbs: ['get', 'update'] }];
  new ApiObject(scope, 'LeaseRole', { apiVersion: RBAC_VERSION, kind: 'Role', metadata, rules });
  new ApiObject(scope, 'LeaseBinding', { apiVersion: RBAC_VERSION, kind: 'RoleBinding', metadata, ...binding('Role', metadata.name) });
}

function deploymentSpecOf({ name, image, replicas }: SchedulerOptions, config: string): object {
  const labels = { 'app.kubernetes.io/name': name };
  const probe = { httpGet: { path: '/healthz', port: 10259, scheme: 'HTTPS' } };
  const apart = { weight: 100, podAffinityTerm: { topologyKey: HOSTNAME_LABEL, labelSelector: { matchLabels: labels } } };
  return {
    replicas,
    selector: { matchLabels: labels },
    template: {
      // kube-scheduler reads its configuration once, so a new one must restart it.
      metadata: { labels, annotations: { 'cdk8s-placement/config-hash': createHash('sha256').update(config).digest('hex').slice(0, 16) } },
      spec: {
        serviceAccountName: name,
        priorityClassName: 'system-cluster-critical',
        nodeSelector: { [OS_LABEL]: 'linux' },
        affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [apart] } },
        securityContext: { runAsNonRoot: true, runAsUser: 65532, seccompProfile: { type: 'RuntimeDefault' } },
        containers: [{
          name: 'kube-scheduler',
          image,
          command: ['kube-scheduler', `--config=${CONFIG_FOLDER}/${CONFIG_FILE}`],
          resources: { requests: { cpu: '100m', memory: '128Mi' } },
          livenessProbe: { ...probe, initialDelaySeconds: 15 },
          readinessProbe: probe,
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
          volumeMounts: [{ name: 'config', mountPath: CONFIG_FOLDER, readOnly: true }],
        }],
        volumes: [{ name: 'config', configMap: { name } }],
      },
    },
  };
}
