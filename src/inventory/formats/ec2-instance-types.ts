import { ARCH_LABEL } from '../../kubernetes/labels';
import { Labels } from '../../kubernetes/types';
import { DescribedInstanceType } from '../declarations';
import { Field } from '../field';

const AWS_LABEL_PREFIX = 'karpenter.k8s.aws/instance-';
const GPU_RESOURCES = new Map([['nvidia', 'nvidia.com/gpu'], ['amd', 'amd.com/gpu'], ['habana', 'habana.ai/gaudi']]);

/** Reads the output of `aws ec2 describe-instance-types`. */
export function readEc2InstanceTypes(root: Field): DescribedInstanceType[] {
  return root.at('InstanceTypes').items().map((type) => {
    const cores = type.at('VCpuInfo', 'DefaultVCpus').count();
    const memoryMiB = type.at('MemoryInfo', 'SizeInMiB').count();
    const [gpu] = type.at('GpuInfo', 'Gpus').items() as (Field | undefined)[];
    const gpuResource = GPU_RESOURCES.get(lowerCase(gpu?.at('Manufacturer')) ?? '');
    const isArm = type.at('ProcessorInfo', 'SupportedArchitectures').strings().some((arch) => arch.startsWith('arm64'));
    const labels = awsLabels({
      'cpu': cores,
      'memory': memoryMiB,
      'hypervisor': lowerCase(type.at('Hypervisor')),
      'cpu-manufacturer': lowerCase(type.at('ProcessorInfo', 'Manufacturer')),
      'local-nvme': type.at('InstanceStorageInfo', 'NvmeSupport').value === 'unsupported' ? undefined : type.at('InstanceStorageInfo', 'TotalSizeInGB').value,
      'encryption-in-transit-supported': type.at('NetworkInfo', 'EncryptionInTransitSupported').value,
      'gpu-name': lowerCase(gpu?.at('Name')),
      'gpu-manufacturer': lowerCase(gpu?.at('Manufacturer')),
      'gpu-count': gpu?.at('Count').value,
      'gpu-memory': gpu?.at('MemoryInfo', 'SizeInMiB').value,
    });
    return {
      name: type.at('InstanceType').string(),
      labels: { ...labels, ...(type.at('ProcessorInfo').isSet ? { [ARCH_LABEL]: isArm ? 'arm64' : 'amd64' } : {}) },
      machine: {
        cores,
        memoryMiB,
        devices: gpu && gpuResource ? { [gpuResource]: gpu.at('Count').count() } : {},
        podAddresses: podAddressesOf(type.at('NetworkInfo')),
      },
    };
  });
}

/** What an AWS type's name tells, such as `m6gd.2xlarge`; nothing for another vendor's. */
export function labelsOfAwsName(name: string, cores?: number): Labels {
  const [, category, generation, options, size] = /^([a-z]+)(\d+)([-a-z0-9]*)\.([-a-z0-9]+)$/.exec(name) ?? [];
  if (category === undefined) {
    return {};
  }
  const family = category + generation + options;
  const isGraviton = options.startsWith('g') || family === 'a1';
  return { ...awsLabels({ category, generation, family, size, cpu: cores }), [ARCH_LABEL]: isGraviton ? 'arm64' : 'amd64' };
}

function awsLabels(facts: Readonly<Record<string, unknown>>): Labels {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(known.map(([key, value]) => [AWS_LABEL_PREFIX + key, String(value)]));
}

function lowerCase(field: Field | undefined): string | undefined {
  return field?.ifSet((text) => text.string().toLowerCase().replace(/ /g, '-'));
}

// Pods use the default network card only. Each interface keeps one address, and two system pods use the host's.
function podAddressesOf(network: Field): number {
  const defaultCard = network.at('NetworkCards').items()[network.at('DefaultNetworkCardIndex').ifSet((index) => index.count()) ?? 0];
  const interfaces = (defaultCard ?? network).at('MaximumNetworkInterfaces').count();
  return interfaces * Math.max(0, network.at('Ipv4AddressesPerInterface').count() - 1) + 2;
}
