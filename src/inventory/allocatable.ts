import { Machine, Platform } from './declarations';
import { ResourceList } from '../kubernetes/types';

// The hypervisor and the kernel keep a share of the advertised memory. This is Karpenter's estimate of it.
const MEMORY_OVERHEAD = 0.075;
const EVICTION_THRESHOLD_MIB = 100;
const OPENSHIFT = { millicores: 500, memoryMiB: 1024, pods: 250 };

/** An estimate of what the platform's kubelet leaves for pods. */
export function allocatableOf({ cores, memoryMiB, devices, podAddresses = 110 }: Machine, platform: Platform): ResourceList {
  const managedCap = cores < 30 ? 110 : 250;
  const pods = { 'eks': podAddresses, 'eks-managed': Math.min(podAddresses, managedCap), 'openshift': OPENSHIFT.pods }[platform];
  const reserved = platform === 'openshift' ? OPENSHIFT : { millicores: eksReservedMillicores(cores), memoryMiB: 11 * pods + 255 };
  const memory = Math.floor(memoryMiB * (1 - MEMORY_OVERHEAD)) - reserved.memoryMiB - EVICTION_THRESHOLD_MIB;
  return { cpu: `${Math.max(0, cores * 1000 - reserved.millicores)}m`, memory: `${Math.max(0, memory)}Mi`, pods: `${pods}`, ...devices };
}

// 6% of the first core, 1% of the second, 0.5% of the next two, and 0.25% of the rest.
function eksReservedMillicores(cores: number): number {
  const within = (from: number, to: number): number => Math.max(0, Math.min(cores, to) - from);
  return Math.floor(60 * within(0, 1) + 10 * within(1, 2) + 5 * within(2, 4) + 2.5 * within(4, Infinity));
}

/** EKS reserves 1Gi of the disk, and evicts at 10% free. */
export function eksEphemeralStorage(volumeGiB: number): ResourceList {
  return { 'ephemeral-storage': `${Math.max(0, Math.floor((volumeGiB * 0.9 - 1) * 1024))}Mi` };
}
