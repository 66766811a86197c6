import { readEksctl } from './eksctl';
import { readKarpenterPool } from './karpenter';
import { readMachineSet } from './machine-set';
import { Manifest } from '../../input/manifest';
import { groupOf } from '../../kubernetes/objects';
import { KubeObject } from '../../kubernetes/types';
import { parseVersion } from '../../kubernetes/version';
import { PoolDeclaration } from '../declarations';
import { Field } from '../field';

const ROLES = new Map([
  ['eksctl.io/ClusterConfig', 'eksctl'],
  ['machine.openshift.io/MachineSet', 'machineSet'],
  ['autoscaling.openshift.io/MachineAutoscaler', 'machineAutoscaler'],
  ['karpenter.sh/NodePool', 'nodePool'],
  ['karpenter.k8s.aws/EC2NodeClass', 'nodeClass'],
  ['karpenter.azure.com/AKSNodeClass', 'nodeClass'],
]);

function roleOf(object: KubeObject): string | undefined {
  return ROLES.get(`${groupOf(object)}/${object.kind}`);
}

export function isProvisioner(object: KubeObject): boolean {
  return roleOf(object) !== undefined;
}

export function readProvisioners(manifests: readonly Manifest[], assumptions: Set<string>): { pools: PoolDeclaration[]; version?: string } {
  const all = (role: string): Field[] => manifests.filter(({ object }) => roleOf(object) === role).map(Field.of);
  const autoscalers = all('machineAutoscaler');
  const nodeClasses = all('nodeClass');
  return {
    pools: [
      ...all('eksctl').flatMap((config) => readEksctl(config, assumptions)),
      ...all('machineSet').map((machineSet) => readMachineSet(machineSet, autoscalers)),
      ...all('nodePool').map((pool) => readKarpenterPool(pool, nodeClasses)),
    ],
    // It may also be "latest" or "auto".
    version: all('eksctl').map((config) => config.at('metadata', 'version').ifSet((field) => field.string()) ?? '').find(parseVersion),
  };
}
