import { ZONE_LABEL } from '../../kubernetes/labels';
import { requirementsOf } from '../../kubernetes/selectors';
import { Requirement, ResourceList } from '../../kubernetes/types';
import { eksEphemeralStorage } from '../allocatable';
import { PoolDeclaration } from '../declarations';
import { Field } from '../field';
import { MAX_NODES } from '../model';
import { amountOf, readLabels, readName, readQuantity, readResources, readTaints } from '../node-fields';
import { EBS_ZONE_LABEL, KARPENTER_POOL_LABEL } from '../well-known';

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt', 'Gte', 'Lte'];
const DEFAULT_VOLUME_GIB = 20;

/** Reads a Karpenter `NodePool`, with its node class. Startup taints are left out, since they pass. */
export function readKarpenterPool(pool: Field, nodeClasses: readonly Field[]): PoolDeclaration {
  const name = readName(pool.at('metadata', 'name'));
  const template = pool.at('spec').refuseSlips(['template', 'limits', 'replicas']).at('template').refuseSlips(['metadata', 'spec']);
  const spec = template.at('spec').refuseSlips(['requirements', 'taints', 'startupTaints', 'nodeClassRef']);
  const labels = readLabels(template.at('metadata').refuseSlips(['labels']).at('labels'));
  const requirements = [...spec.at('requirements').items().map(readRequirement), ...requirementsOf({ matchLabels: labels })];
  const nodeClass = nodeClasses.find((candidate) => candidate.at('metadata', 'name').value === spec.at('nodeClassRef', 'name').value);
  const isOnAws = !/azure|AKS/.test(`${spec.at('nodeClassRef', 'group').value} ${spec.at('nodeClassRef', 'kind').value}`);
  const replicas = pool.at('spec', 'replicas').ifSet((field) => field.count(MAX_NODES));
  const max = pool.at('spec', 'limits', 'nodes').ifSet((field) => amountOf({ nodes: readQuantity(field) }, 'nodes')) ?? MAX_NODES;
  const limits = pool.at('spec', 'limits').ifSet((field) => readResources(field.without('nodes')));
  const namedZones = requirements.find(({ key, operator }) => key === ZONE_LABEL && operator === 'In')?.values;
  const subnetZones = nodeClass?.at('status', 'subnets').items().map((subnet) => subnet.at('zone').string());
  return {
    name,
    source: pool,
    count: replicas ?? 0,
    autoscale: replicas === undefined ? { min: 0, max: Math.min(max, MAX_NODES), limits } : undefined,
    labels: { ...labels, [KARPENTER_POOL_LABEL]: name },
    taints: readTaints(spec.at('taints')),
    zones: [...new Set(namedZones ?? subnetZones)],
    likelyZones: ['unknown'],
    zoneKeys: isOnAws ? [EBS_ZONE_LABEL] : [],
    instanceTypes: [],
    platform: 'eks',
    allocatable: nodeClass?.ifSet(readClassOverrides) ?? {},
    defaultAllocatable: isOnAws ? eksEphemeralStorage(DEFAULT_VOLUME_GIB) : {},
    requirements,
    yieldsToDump: true,
  };
}

function readRequirement(field: Field): Requirement {
  const key = field.refuseSlips(['key', 'operator', 'values']).at('key').string();
  const operator = field.at('operator').string();
  const values = field.at('values').strings();
  if (!OPERATORS.includes(operator)) {
    field.at('operator').expected(`one of ${OPERATORS.join(', ')}`);
  }
  if (operator === 'Gte' || operator === 'Lte') {
    const bound = Number(values[0]) + (operator === 'Gte' ? -1 : 1);
    return bound < 0 ? { key, operator: 'Exists' } : { key, operator: operator.slice(0, 2), values: [`${bound}`] };
  }
  return { key, operator, values };
}

function readClassOverrides(nodeClass: Field): ResourceList {
  const spec = nodeClass.at('spec');
  const maxPods = [spec.at('kubelet', 'maxPods'), spec.at('maxPods')].find((field) => field.isSet)?.count();
  // Bottlerocket lists its system disk first, and keeps pods' data on the last.
  const disk = spec.at('blockDeviceMappings').items().pop()?.at('ebs', 'volumeSize').ifSet(readQuantity);
  return {
    ...(maxPods === undefined ? {} : { pods: maxPods }),
    ...(disk === undefined ? {} : eksEphemeralStorage(amountOf({ disk }, 'disk') / 2 ** 30)),
  };
}
