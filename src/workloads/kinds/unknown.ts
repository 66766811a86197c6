import { groupOf, valueAt } from '../../kubernetes/objects';
import { KubeObject } from '../../kubernetes/types';

const POD_FIELDS = new Set([
  'containers', 'podTemplate', 'podSpec', 'image', 'replicas', 'replicaCount', 'instances', 'members', 'minReplicas',
  'affinity', 'nodeAffinity', 'podAntiAffinity', 'tolerations', 'topologySpreadConstraints', 'nodeSelector', 'nodePlacement', 'placement',
  'priorityClassName', 'activeCount',
]);

// Objects that install more manifests, which we do not see.
const INSTALLERS = new Set([
  'argoproj.io/Application', 'argoproj.io/ApplicationSet', 'helm.toolkit.fluxcd.io/HelmRelease', 'helm.cattle.io/HelmChart',
  'kustomize.toolkit.fluxcd.io/Kustomization', 'operators.coreos.com/Subscription',
]);

// Groups that speak of pods, nodes or replicas, and make no pods.
const PODLESS_GROUPS = /(^|\.)(k8s\.io|cluster\.x-k8s\.io|karpenter\.sh|machine\.openshift\.io|eksctl\.io|kyverno\.io|gatekeeper\.sh|cilium\.io|cert-manager\.io)$/;
const PODLESS_KINDS = new Set([
  'keda.sh/ScaledObject', 'kafka.strimzi.io/KafkaTopic', 'image.toolkit.fluxcd.io/ImageRepository',
  'autoscaling.openshift.io/MachineAutoscaler', 'machineconfiguration.openshift.io/MachineConfigPool', 'build.openshift.io/BuildConfig',
]);

function podFieldIn(spec: unknown): string | undefined {
  // Breadth first, so the field named is the most telling; the set keeps YAML aliases from being walked twice.
  const queue = new Set([spec]);
  for (const value of queue) {
    for (const [key, child] of typeof value === 'object' && value !== null ? Object.entries(value) : []) {
      if (POD_FIELDS.has(key) || (key === 'requests' && (child?.cpu ?? child?.memory) !== undefined)) {
        return key;
      }
      queue.add(child);
    }
  }
  return undefined;
}

/** Why an object of a kind that is not in the table seems to make pods; undefined if it does not. */
export function signOfPods(object: KubeObject): string | undefined {
  const group = groupOf(object);
  const name = `${group}/${object.kind}`;
  if (INSTALLERS.has(name)) {
    return 'it installs manifests that are not here';
  }
  // Only built-in groups have no dot. There, a pod template marks a workload under a wrong or retired apiVersion.
  const isPlainBuiltIn = !group.includes('.') && valueAt(object, ['spec', 'template']) === undefined;
  const field = isPlainBuiltIn || PODLESS_GROUPS.test(group) || PODLESS_KINDS.has(name) ? undefined : podFieldIn(object.spec);
  return field && `its kind (${object.apiVersion} ${object.kind}) is not known, and its "${field}" field suggests that it makes pods`;
}
