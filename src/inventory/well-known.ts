import { labelValue } from '../kubernetes/labels';
import { CORDON_TAINT } from '../kubernetes/taints';
import { Labels, Taint } from '../kubernetes/types';

export const DUMP_COMMAND = 'kubectl get nodes,pods,ns,pv,pvc,sc,pc,runtimeclass,limitrange,quota,pdb,ds -A -o yaml';
export const DEFAULT_POD_SLOTS = '110';
export const ROLE_PREFIX = 'node-role.kubernetes.io/';
export const KARPENTER_POOL_LABEL = 'karpenter.sh/nodepool';
export const CAPACITY_TYPE_LABEL = 'karpenter.sh/capacity-type';
export const EKSCTL_GROUP_LABEL = 'alpha.eksctl.io/nodegroup-name';
export const EBS_ZONE_LABEL = 'topology.ebs.csi.aws.com/zone';
/** Kubernetes leaves vowels and look-alike digits out of the names that it generates. */
export const GENERATED_CHARACTER = '[bcdfghjklmnpqrstvwxz2456789]';

const POOL_LABELS = [
  KARPENTER_POOL_LABEL,
  'karpenter.sh/provisioner-name',
  'eks.amazonaws.com/nodegroup',
  EKSCTL_GROUP_LABEL,
  'cloud.google.com/gke-nodepool',
  'kubernetes.azure.com/agentpool',
  'agentpool',
  'doks.digitalocean.com/node-pool',
  'kops.k8s.io/instancegroup',
  'hypershift.openshift.io/nodePool',
  'worker.gardener.cloud/pool',
  'k8s.scaleway.com/pool-name',
  'ibm-cloud.kubernetes.io/worker-pool-name',
];
const CONTROL_PLANE_ROLES = ['control-plane', 'master', 'controlplane'];

export function providerPoolOf(labels: Labels): string | undefined {
  const key = POOL_LABELS.find((each) => labelValue(labels, each));
  return key && labels[key];
}

/** A MachineSet's name starts with its cluster's id. */
export function withoutClusterId(pool: string): string {
  return pool.replace(new RegExp(`^.+-${GENERATED_CHARACTER}{5}-(?=.)`), '');
}

/** The most telling role: infra nodes are workers too. */
export function roleOf(labels: Labels): string | undefined {
  const roles = Object.keys(labels).filter((key) => key.startsWith(ROLE_PREFIX)).map((key) => key.slice(ROLE_PREFIX.length)).sort();
  return CONTROL_PLANE_ROLES.find((role) => roles.includes(role))
    ?? roles.find((role) => role !== 'worker')
    ?? roles[0]
    ?? labelValue(labels, 'kubernetes.io/role');
}

export function isControlPlane(labels: Labels): boolean {
  return CONTROL_PLANE_ROLES.includes(roleOf(labels) ?? '');
}

/** Adds the taints that Kubernetes' node controller would, unless they are there. */
export function withImpliedTaints(taints: readonly Taint[], unschedulable: boolean, implied: readonly Taint[] = []): readonly Taint[] {
  const missing = [...implied, ...(unschedulable ? [CORDON_TAINT] : [])]
    .filter(({ key, effect }) => !taints.some((taint) => taint.key === key && taint.effect === effect));
  return [...taints, ...missing];
}
