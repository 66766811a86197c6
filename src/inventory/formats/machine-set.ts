import { readBounds } from './declared-nodes';
import { REGION_LABEL } from '../../kubernetes/labels';
import { Machine, PoolDeclaration } from '../declarations';
import { Field } from '../field';
import { MAX_NODES } from '../model';
import { readLabels, readName, readTaints } from '../node-fields';
import { EBS_ZONE_LABEL, ROLE_PREFIX } from '../well-known';

/** Reads an OpenShift `MachineSet`, with the `MachineAutoscaler` that scales it. */
export function readMachineSet(machineSet: Field, autoscalers: readonly Field[]): PoolDeclaration {
  const name = readName(machineSet.at('metadata', 'name'));
  const spec = machineSet.at('spec').refuseSlips(['replicas', 'template']);
  const machine = spec.at('template', 'spec').refuseSlips(['metadata', 'taints', 'providerSpec']);
  const provider = machine.at('providerSpec', 'value');
  const firstOf = (...paths: string[][]): string | undefined => paths.map((path) => provider.at(...path)).find(({ isSet }) => isSet)?.string();
  const instanceType = firstOf(['instanceType'], ['vmSize'], ['machineType'], ['flavor'], ['profile']);
  const region = firstOf(['placement', 'region'], ['location'], ['region']);
  const zone = firstOf(['placement', 'availabilityZone'], ['zone'], ['availabilityZone']);
  const scaling = autoscalers.find((autoscaler) => autoscaler.at('spec', 'scaleTargetRef', 'name').value === name)?.at('spec');
  const autoscale = scaling && readBounds(scaling.at('minReplicas'), scaling.at('maxReplicas'));
  const replicas = spec.at('replicas').ifSet((field) => field.count(MAX_NODES)) ?? 1;
  return {
    name,
    source: machineSet,
    count: autoscale ? Math.min(Math.max(replicas, autoscale.min), autoscale.max) : replicas,
    autoscale,
    labels: {
      // Every machine of a set boots as a worker, whatever other role it is given.
      [`${ROLE_PREFIX}worker`]: '',
      'node.openshift.io/os_id': 'rhcos',
      ...(region ? { [REGION_LABEL]: region } : {}),
      ...readLabels(machine.at('metadata').refuseSlips(['labels']).at('labels')),
    },
    taints: readTaints(machine.at('taints')),
    // Azure numbers its zones within a region.
    zones: !zone ? [] : [/^\d$/.test(zone) ? `${region}-${zone}` : zone],
    zoneKeys: provider.at('placement').isSet ? [EBS_ZONE_LABEL] : [],
    instanceTypes: instanceType ? [instanceType] : [],
    machine: readMachine(provider, machineSet.at('metadata', 'annotations')),
    platform: 'openshift',
    allocatable: {},
    yieldsToDump: true,
  };
}

/** vSphere states the size itself. On clouds, a live MachineSet has it in annotations. */
function readMachine(provider: Field, annotations: Field): Machine | undefined {
  const annotated = (key: string): number => Number(annotations.at(`machine.openshift.io/${key}`).value);
  const cores = provider.at('numCPUs').ifSet((field) => field.count()) ?? annotated('vCPU');
  const memoryMiB = provider.at('memoryMiB').ifSet((field) => field.count()) ?? annotated('memoryMb');
  const gpus = annotated('GPU');
  return Number.isSafeInteger(cores) && Number.isSafeInteger(memoryMiB)
    ? { cores, memoryMiB, devices: Number.isSafeInteger(gpus) && gpus > 0 ? { 'nvidia.com/gpu': gpus } : {} }
    : undefined;
}
