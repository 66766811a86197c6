import { containers, hasCoherentHostPorts, resourceList, resources } from './container-shapes';
import { affinity, tolerations, topologySpreadConstraints } from './placement-shapes';
import { anything, flag, integer, labels, objectName, oneOf, quantities, reference, renderedText, seconds, text } from './scalars';
import { labelSelector } from './selector-shapes';
import { Fault, StructShape, fault, listOf, mapOf, partOf, struct } from './shape';
import { PodSpec } from '../../kubernetes/types';

export const metadata = partOf({
  name: objectName,
  generateName: objectName,
  namespace: objectName,
  labels,
  annotations: mapOf(text),
  ownerReferences: listOf(partOf({ kind: text, name: text, controller: flag }, 'apiVersion uid blockOwnerDeletion', { required: ['kind', 'name'] })),
  creationTimestamp: text,
  deletionTimestamp: text,
}, 'uid resourceVersion generation selfLink deletionGracePeriodSeconds finalizers managedFields');

export const accessModes = listOf(oneOf('ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod'));
export const volumeMode = oneOf('Filesystem', 'Block');
export const preemptionPolicy = oneOf('PreemptLowerPriority', 'Never');

export const claimSpec = partOf({
  accessModes,
  storageClassName: reference,
  volumeName: text,
  volumeMode,
  selector: labelSelector,
  resources: struct({ requests: quantities, limits: quantities, claims: anything }),
}, 'dataSource dataSourceRef volumeAttributesClassName');

export const claimTemplate = partOf({ metadata, spec: claimSpec }, 'apiVersion kind status');

const volume = partOf({
  name: text,
  persistentVolumeClaim: struct({ claimName: renderedText, readOnly: flag }, { required: ['claimName'] }),
  ephemeral: partOf({ volumeClaimTemplate: claimTemplate }),
  emptyDir: partOf({ medium: text }, 'sizeLimit'),
}, 'configMap secret projected downwardAPI hostPath csi nfs image', { required: ['name'] });

function* isRunnable(spec: PodSpec): Iterable<Fault> {
  if (spec.containers?.length === 0) {
    yield fault('needs at least one container', 'containers');
  }
  if (spec.nodeName && spec.schedulingGates?.length) {
    yield fault('cannot be set while the pod has schedulingGates', 'nodeName');
  }
  if (spec.containers?.some(({ ports }) => ports)) {
    yield* hasCoherentHostPorts(spec);
  }
}

/** As an operator's resource gives it, which may leave the containers to the operator. */
export const partialPodSpec = partOf({
  containers,
  initContainers: containers,
  resources,
  overhead: resourceList,
  nodeName: reference,
  nodeSelector: labels,
  affinity,
  tolerations,
  topologySpreadConstraints,
  hostNetwork: flag,
  volumes: listOf(volume),
  priority: integer(),
  priorityClassName: reference,
  preemptionPolicy,
  runtimeClassName: reference,
  schedulerName: renderedText,
  schedulingGates: listOf(struct({ name: text }, { required: ['name'] })),
  resourceClaims: listOf(partOf({})),
  activeDeadlineSeconds: seconds,
  os: struct({ name: oneOf('linux', 'windows') }, { required: ['name'] }),
}, `ephemeralContainers restartPolicy terminationGracePeriodSeconds dnsPolicy dnsConfig serviceAccountName serviceAccount
    automountServiceAccountToken hostPID hostIPC hostUsers shareProcessNamespace securityContext imagePullSecrets hostname
    hostnameOverride subdomain hostAliases readinessGates enableServiceLinks setHostnameAsFQDN`);

export const podSpec: StructShape = { ...partialPodSpec, expected: ['containers'], rule: isRunnable };

export const podTemplate = partOf({ metadata, spec: podSpec }, '', { expected: ['spec'] });
