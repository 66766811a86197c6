import { REGION_LABEL, OS_LABEL } from '../../kubernetes/labels';
import { Labels, Taint } from '../../kubernetes/types';
import { eksEphemeralStorage } from '../allocatable';
import { PoolDeclaration } from '../declarations';
import { Field } from '../field';
import { MAX_NODES } from '../model';
import { readLabels, readPoolName, readTaintText, readTaints } from '../node-fields';
import { EBS_ZONE_LABEL, EKSCTL_GROUP_LABEL } from '../well-known';

const DEFAULT_COUNT = 2;
const DEFAULT_INSTANCE_TYPE = 'm5.large';
const DEFAULT_VOLUME_GIB = 80;
const GROUP_KEYS = [
  'name', 'labels', 'taints', 'desiredCapacity', 'minSize', 'maxSize', 'instanceType', 'instanceTypes', 'instanceName',
  'instancesDistribution', 'availabilityZones', 'maxPodsPerNode', 'volumeSize', 'volumeName', 'volumeType',
];

/** Reads the node groups of an eksctl `ClusterConfig`. */
export function readEksctl(config: Field, assumptions: Set<string>): PoolDeclaration[] {
  config.refuseSlips(['nodeGroups', 'managedNodeGroups', 'availabilityZones']);
  if (config.at('fargateProfiles').items().length > 0) {
    assumptions.add('Fargate profiles are not modelled: their pods are checked against the node groups.');
  }
  return [
    ...config.at('nodeGroups').items().map((group) => readGroup(group, config, false, assumptions)),
    ...config.at('managedNodeGroups').items().map((group) => readGroup(group, config, true, assumptions)),
  ];
}

function readGroup(group: Field, config: Field, isManaged: boolean, assumptions: Set<string>): PoolDeclaration {
  const name = readPoolName(group.refuseSlips(GROUP_KEYS).at('name'));
  const region = config.at('metadata', 'region').ifSet((field) => field.string());
  const { count, min, max } = readSize(group);
  const maxPods = group.at('maxPodsPerNode').ifSet((field) => field.count());
  const clusterZones = config.at('availabilityZones').strings();
  const subnetZones = ['private', 'public'].flatMap((kind) => config.at('vpc', 'subnets', kind).entries())
    .map(([key, subnet]) => subnet.at('az').ifSet((zone) => zone.string()) ?? key)
    .filter((zone) => region !== undefined && zone.startsWith(region));
  const zones = [group.at('availabilityZones').strings(), clusterZones, [...new Set(subnetZones)]].find((list) => list.length > 0) ?? [];
  if (max > count) {
    assumptions.add('An eksctl node group with room up to maxSize is assumed to be grown by an autoscaler. If none runs, lower maxSize.');
  }
  return {
    name,
    source: group,
    count,
    autoscale: min < max ? { min, max } : undefined,
    labels: {
      ...(region ? { [REGION_LABEL]: region } : {}),
      ...platformLabels(name, group, config, isManaged),
      ...readLabels(group.at('labels')),
    },
    taints: readGroupTaints(group.at('taints')),
    zones,
    // eksctl picks three of the region's zones, and us-west-1 has only two.
    likelyZones: (region === 'us-west-1' ? ['a', 'c'] : ['a', 'b', 'c']).map((letter) => `${region ?? ''}${letter}`),
    zoneKeys: [EBS_ZONE_LABEL],
    instanceTypes: readInstanceTypes(name, group, assumptions),
    platform: isManaged ? 'eks-managed' : 'eks',
    allocatable: { ...(maxPods ? { pods: maxPods } : {}), ...group.at('volumeSize').ifSet((size) => eksEphemeralStorage(size.count())) },
    defaultAllocatable: eksEphemeralStorage(DEFAULT_VOLUME_GIB),
    yieldsToDump: true,
  };
}

function readSize(group: Field): { count: number; min: number; max: number } {
  const [desired, least, most] = ['desiredCapacity', 'minSize', 'maxSize'].map((key) => group.at(key).ifSet((field) => field.count(MAX_NODES)));
  const min = least ?? desired ?? DEFAULT_COUNT;
  const count = desired ?? min;
  const max = most ?? count;
  if (count < min || count > max) {
    group.fail(`needs minSize (${min}) <= desiredCapacity (${count}) <= maxSize (${max})`);
  }
  return { count, min, max };
}

function platformLabels(name: string, group: Field, config: Field, isManaged: boolean): Labels {
  const isWindows = String(group.at('amiFamily').value).startsWith('Windows');
  return {
    [OS_LABEL]: isWindows ? 'windows' : 'linux',
    'alpha.eksctl.io/cluster-name': config.at('metadata', 'name').string(),
    [EKSCTL_GROUP_LABEL]: name,
    ...(isManaged ? { 'eks.amazonaws.com/nodegroup': name, 'eks.amazonaws.com/capacityType': group.at('spot').flag() ? 'SPOT' : 'ON_DEMAND' } : {}),
  };
}

function readGroupTaints(taints: Field): Taint[] {
  return Array.isArray(taints.value)
    ? readTaints(taints)
    : taints.entries().map(([key, field]) => readTaintText(field, `${key}=${field.string().includes(':') ? '' : ':'}${field.string()}`));
}

function readInstanceTypes(name: string, group: Field, assumptions: Set<string>): string[] {
  const listed = [...group.at('instanceTypes').strings(), ...group.at('instancesDistribution', 'instanceTypes').strings()];
  const single = group.at('instanceType').ifSet((type) => type.string());
  if (listed.length > 0 || single !== undefined) {
    return listed.length > 0 ? listed : [single!];
  }
  if (group.at('instanceSelector').isSet) {
    group.at('instanceSelector').fail('names no instance types: check the output of `eksctl create cluster --dry-run`, which lists them');
  }
  if (group.at('launchTemplate').isSet) {
    assumptions.add(`Node group ${name} takes its instance type from a launch template, so it is assumed to be ${DEFAULT_INSTANCE_TYPE}.`);
  }
  return [DEFAULT_INSTANCE_TYPE];
}
