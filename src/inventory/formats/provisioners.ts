import { readEksctl } from './eksctl';
import { readKarpenterPool } from './karpenter';
import { readMachineSet } from './machine-set';
import { Manifest } from '../../input/manifest';
import { groupOf } from '../../kubernetes/objects';
import { likelyIntent } from '../../kubernetes/spelling';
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

function typeOf(object: KubeObject): string {
  return `${groupOf(object)}/${object.kind}`;
}

/** A slip in its kind or group is an error, since the pool would be missed. */
export function isProvisioner(manifest: Manifest): boolean {
  const type = typeOf(manifest.object);
  const intent = ROLES.has(type) ? undefined : likelyIntent(type, ROLES.keys());
  if (intent !== undefined) {
    Field.of(manifest).at('kind').fail(`${type} is not known; did you mean ${intent}?`);
  }
  return ROLES.has(type);
}

export function readProvisioners(manifests: readonly Manifest[], assumptions: Set<string>): { pools: PoolDeclaration[]; version?: string } {
  const all = (role: string): Field[] => manifests.filter(({ object }) => ROLES.get(typeOf(object)) === role).map(Field.of);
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
