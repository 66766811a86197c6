import * as fc from 'fast-check';
import { InputError } from '../../../src/input/input-error';
import { withValueAt } from '../../../src/kubernetes/objects';
import { CustomKind, findPodSources } from '../../../src/workloads/kinds';
import { REQUIRED, builtInManifests, template } from '../../constructs/builders';
import { OPERATOR_RESOURCES, kafkaWith, withSpec } from '../../constructs/operator-resources';

const find = (objects: any[], kinds?: CustomKind[]) => findPodSources(objects.map((object) => ({ object, locate: () => ({}) })), kinds);
const sourcesOf = (...objects: any[]): any[] => find(objects).sources.map(({ source }) => source);
const custom = (apiVersion: string, kind: string, spec: object) => ({ apiVersion, kind, metadata: { name: 'one' }, spec });
const builtIn = Object.fromEntries(builtInManifests('a').map((manifest) => [manifest.kind, manifest]));
const { router, registry, monitoring, prometheus, alertmanager, rollout, postgres, kafkaPool, elasticsearch } = OPERATOR_RESOURCES;

describe('built-in kinds', () => {
  test('each makes one pod by default, under its controller', () => {
    expect(sourcesOf(...Object.values(builtIn)).map(({ controller, replicas }) => `${controller} ${replicas}`))
      .toEqual(['Deployment 1', 'ReplicaSet 1', 'StatefulSet 1', 'DaemonSet 1', 'ReplicaSet 1', 'Job 1', 'Job 1', 'Pod 1']);
  });

  test.each([
    [{ parallelism: 5 }, 5],
    [{ parallelism: 5, completions: 2 }, 2],
    [{ completions: 9 }, 1],
    [{ parallelism: 5, suspend: true }, 0],
  ])('a Job with %j runs %d pods at once', (spec, replicas) => {
    expect(sourcesOf(withSpec(builtIn.Job, spec))[0]).toMatchObject({ replicas, template: { metadata: { labels: { 'job-name': 'a-job' } } } });
  });

  test('a suspended CronJob runs none', () => {
    expect(sourcesOf(withSpec(builtIn.CronJob, { suspend: true }))[0].replicas).toBe(0);
  });

  test.each([
    ['test', 0], ['pre-delete,post-rollback', 0], ['pre-install, pre-delete', 1], ['post-upgrade', 1],
  ])('the Helm hook %p counts %d times', (hook, count) => {
    expect(sourcesOf(withValueAt(builtIn.Job, ['metadata', 'annotations'], { 'helm.sh/hook': hook }))).toHaveLength(count);
  });
});

describe('operators', () => {
  test('a router runs on workers, one a node, or holds the host\'s ports', () => {
    const endpointPublishingStrategy = { type: 'HostNetwork', hostNetwork: { httpPort: 8080 } };
    const [balanced, hosted] = sourcesOf(router, withSpec(router, { endpointPublishingStrategy }));
    expect(balanced).toMatchObject({ namespace: 'openshift-ingress', owner: { name: 'router-default' }, replicas: 2 });
    expect(balanced.template.spec.nodeSelector).toHaveProperty(['node-role.kubernetes.io/worker']);
    expect(balanced.template.spec.affinity.podAntiAffinity[REQUIRED]).toHaveLength(1);
    const ports = [8080, 443, 1936].map((containerPort) => ({ containerPort }));
    expect(hosted.template.spec).toMatchObject({ hostNetwork: true, containers: [{ ports }] });
    expect(hosted.strategy.rollingUpdate.maxSurge).toBe(0);
  });

  test('the registry loses its default spread to a node selector, and its pods when it is removed', () => {
    const [plain, selected, removed] = sourcesOf(registry, withSpec(registry, { nodeSelector: { a: 'b' } }), withSpec(registry, { managementState: 'Removed' }));
    expect([plain, selected].map(({ template: { spec } }) => spec.topologySpreadConstraints?.length)).toEqual([3, undefined]);
    expect(removed.replicas).toBe(0);
  });

  test('the monitoring ConfigMap makes a set for each enabled component, and no other ConfigMap makes any', () => {
    expect(sourcesOf(monitoring).reduce((sum, { replicas }) => sum + replicas, 0)).toBe(13);
    expect(sourcesOf({ ...monitoring, metadata: { name: 'other' } }, withValueAt(monitoring, ['metadata', 'namespace'], 'shop'))).toEqual([]);
  });

  test('Prometheus counts shards and sidecars, and Alertmanager requests 200Mi unless told otherwise', () => {
    const reloader = { name: 'config-reloader', resources: { requests: { cpu: '1' } } };
    const [sharded, alerts] = sourcesOf(withSpec(prometheus, { shards: 3, containers: [reloader] }), alertmanager);
    expect(sharded).toMatchObject({ replicas: 6, template: { spec: { containers: [reloader, { name: 'prometheus' }] } } });
    expect(alerts.template.spec.containers[0].resources.requests).toEqual({ memory: '200Mi' });
  });

  test('a blue-green Rollout runs two whole sets', () => {
    expect(sourcesOf(withSpec(rollout, { strategy: { blueGreen: {} } }))[0].strategy.rollingUpdate).toEqual({ maxSurge: '100%', maxUnavailable: 0 });
  });

  test('a Rollout takes the template of its workloadRef, and is unchecked without it', () => {
    const borrower = custom('argoproj.io/v1alpha1', 'Rollout', { replicas: 4, workloadRef: { kind: 'Deployment', name: 'a-deployment' } });
    expect(sourcesOf(borrower, builtIn.Deployment)[0]).toMatchObject({ replicas: 4, template: builtIn.Deployment.spec.template });
    expect(find([borrower]).unchecked[0].reason).toMatch(/not in the manifests/);
  });

  test('CloudNativePG adds its own anti-affinity to the user\'s', () => {
    const term = { topologyKey: 'rack', labelSelector: {} };
    const affinity = { podAntiAffinityType: 'required', topologyKey: 'zone', additionalPodAntiAffinity: { [REQUIRED]: [term] } };
    expect(sourcesOf(withSpec(postgres, { affinity }))[0].template.spec.affinity.podAntiAffinity).toMatchObject({ [REQUIRED]: [{ topologyKey: 'zone' }, term] });
  });

  test('a Kafka pool inherits from its Kafka, which makes only its helpers\' pods', () => {
    const resources = { requests: { memory: '8Gi' } };
    const [pool, ...rest] = sourcesOf(kafkaPool, kafkaWith({ resources }, { entityOperator: {} }));
    expect(pool).toMatchObject({ replicas: 3, claimTemplates: [{ metadata: { name: 'data-0' } }], template: { spec: { containers: [{ resources }] } } });
    expect(rest.map(({ id }) => id)).toEqual(['Kafka/default/events/entityOperator']);
  });

  test('each Elasticsearch node set requests 2Gi by default', () => {
    expect(sourcesOf(elasticsearch).map(({ id, replicas, template: { spec } }) => [id, replicas, spec.containers[0].resources.requests.memory]))
      .toEqual([['Elasticsearch/default/logs/masters', 3, '2Gi'], ['Elasticsearch/default/logs/data', 2, '2Gi']]);
  });

  test('a field of the wrong type never crashes the table', () => {
    const keys = ['nodePlacement', 'nodeSelector', 'matchExpressions', 'affinity', 'additionalPodAntiAffinity', 'containers', 'storage', 'volumes',
      'template', 'pod', 'nodeSets', 'podTemplate', 'spec', 'strategy', 'canary', 'workloadRef', 'roles', 'resources', 'kafka', 'metadata', 'labels'];
    const junk = fc.constantFrom<unknown>(1, 'text', true, [], [1], ['text'], [{}], {});
    const manifests = fc.constantFrom(...Object.values(OPERATOR_RESOURCES), kafkaWith({ replicas: 1 }));
    fc.assert(fc.property(manifests, fc.array(fc.constantFrom(...keys), { maxLength: 3 }), junk, (manifest, path, value) => {
      expect(() => find([withValueAt(manifest, ['spec', ...path], value)])).not.toThrow();
    }), { seed: 1, numRuns: 3000 });
  });
});

describe('unknown kinds', () => {
  test.each([
    [custom('ceph.rook.io/v1', 'CephCluster', { cephVersion: { image: 'ceph' } }), 1],
    [custom('serving.knative.dev/v1', 'Service', { template: template('a') }), 1],
    [custom('helm.toolkit.fluxcd.io/v2', 'HelmRelease', {}), 1],
    [custom('monitoring.coreos.com/v1', 'ServiceMonitor', { selector: {}, endpoints: [] }), 0],
    [custom('machine.openshift.io/v1beta1', 'MachineSet', { replicas: 3 }), 0],
    [custom('v1', 'PersistentVolume', { nodeAffinity: {} }), 0],
    [custom('extensions/v1beta1', 'Deployment', { template: template('a') }), 1],
    [custom('autoscaling/v2', 'HorizontalPodAutoscaler', { minReplicas: 2 }), 0],
  ])('are unchecked only if they seem to make pods (%#)', (manifest, count) => {
    expect(find([manifest]).unchecked).toHaveLength(count);
  });
});

describe('custom kinds', () => {
  const cache = { apiGroup: 'example.com', kind: 'Cache' };

  test('can hold a whole pod template', () => {
    const { sources } = find([custom('example.com/v1', 'Cache', { size: 4, pod: template('a') })], [{ ...cache, podTemplatePath: 'spec.pod', replicasPath: 'spec.size' }]);
    expect(sources[0].source).toMatchObject({ replicas: 4, template: template('a'), paths: { tolerations: ['spec', 'pod', 'spec', 'tolerations'] } });
  });

  test('can hold single fields', () => {
    const spec = { nodes: { disk: 'ssd' }, resources: { requests: { cpu: 1 } } };
    const kind = { ...cache, nodeSelectorPath: 'spec.nodes', resourcesPath: 'spec.resources', podLabels: { cache: '{name}' }, defaultReplicas: 3 };
    expect(find([custom('example.com/v1', 'Cache', spec)], [kind]).sources[0].source).toMatchObject({
      replicas: 3,
      template: { metadata: { labels: { cache: 'one' } }, spec: { nodeSelector: spec.nodes, containers: [{ resources: spec.resources }] } },
    });
  });

  test.each([
    [{ apiGroup: 'example.com/v1' }, /without the version/],
    [{ replicaPath: 'spec.size' }, /use replicasPath/],
    [{ replicasPath: '/spec/size' }, /keys joined by dots/],
    [{ defaultReplicas: -1 }, /whole number/],
  ])('refuse %j', (fields, cure) => {
    expect(() => find([], [{ ...cache, ...fields }])).toThrow(InputError);
    expect(() => find([], [{ ...cache, ...fields }])).toThrow(cure);
  });
});
