import { allocatableOf } from './allocatable';
import { Declarations, DescribedInstanceType, InstanceType, Platform } from './declarations';
import { labelsOfAwsName } from './formats/ec2-instance-types';
import { SHORT_FORM } from './formats/short-form';
import { InventoryNode } from './model';
import { amountOf } from './node-fields';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, labelValue } from '../kubernetes/labels';
import { Labels } from '../kubernetes/types';

/** Labels that follow from the instance type alone, and that only a cloud's Karpenter sets. */
export const TYPE_FACT_LABEL = /^(karpenter\.k8s\.aws\/instance-|eks\.amazonaws\.com\/instance-|karpenter\.azure\.com\/sku-)/;

/** The sizes of instance types: as the user states them, else as a node shows them, else estimated from EC2's description. */
export class InstanceCatalog {
  private readonly known = new Map<string, InstanceType>();
  private readonly described: ReadonlyMap<string, DescribedInstanceType>;

  public constructor({ instanceTypes, describedInstanceTypes }: Declarations, nodes: readonly Pick<InventoryNode, 'labels' | 'allocatable'>[]) {
    this.described = new Map(describedInstanceTypes.map((type) => [type.name, type]));
    for (const { labels, allocatable } of nodes) {
      const name = labelValue(labels, INSTANCE_TYPE_LABEL) ?? labelValue(labels, 'beta.kubernetes.io/instance-type');
      const memory = amountOf(allocatable, 'memory');
      const smallest = this.known.get(name ?? '');
      if (name !== undefined && memory > 0 && (!smallest || memory < amountOf(smallest.allocatable, 'memory'))) {
        const facts = Object.entries(labels).filter(([key]) => key === ARCH_LABEL || TYPE_FACT_LABEL.test(key));
        this.known.set(name, { name, allocatable, labels: Object.fromEntries(facts) });
      }
    }
    instanceTypes.forEach((type) => this.known.set(type.name, type));
  }

  public get names(): string[] {
    return [...new Set([...this.known.keys(), ...this.described.keys()])].sort();
  }

  public has(name: string): boolean {
    return this.known.has(name) || this.described.has(name);
  }

  public isEstimated(name: string): boolean {
    return !this.known.has(name) && this.described.has(name);
  }

  /** Of an unknown type, only what its name tells. */
  public typeOf(name: string, platform: Platform = 'eks'): InstanceType {
    const known = this.known.get(name);
    const described = this.described.get(name);
    const allocatable = known?.allocatable ?? (described ? allocatableOf(described.machine, platform) : {});
    // The system takes less than a core.
    const cores = Math.ceil(amountOf(allocatable, 'cpu') / 1000);
    return {
      name,
      allocatable,
      labels: { ...labelsOfAwsName(name, cores), ...labelsOfAzureName(name), ...described?.labels, ...known?.labels, [INSTANCE_TYPE_LABEL]: name },
    };
  }
}

function labelsOfAzureName(name: string): Labels {
  const [, family, cores, features, version = '1'] = /^Standard_([A-Z])[A-Z]*(\d+)([a-z]*)(?:\w*_v(\d+))?$/.exec(name) ?? [];
  return family === undefined ? {} : {
    'karpenter.azure.com/sku-name': name,
    'karpenter.azure.com/sku-family': family,
    'karpenter.azure.com/sku-cpu': cores,
    'karpenter.azure.com/sku-version': version,
    [ARCH_LABEL]: features.includes('p') ? 'arm64' : 'amd64',
  };
}

/** The ways to teach the inventory these types, to end an error with. */
export function howToAddTypes(names: readonly string[], isOnAws: boolean = names.every((name) => ARCH_LABEL in labelsOfAwsName(name))): string {
  const example = names[0] ?? 'TYPE';
  return [
    'Add one of these to the inventory:',
    ...(isOnAws ? [`  - the output of: aws ec2 describe-instance-types --output json --instance-types ${names.join(' ') || example}`] : []),
    '  - a dump that holds a node of the type: kubectl get nodes -o yaml',
    `  - in code: inventory.addInstanceType('${example}', { allocatable: { cpu: '...', memory: '...', pods: '...' } })`,
    '  - a file such as:',
    `      apiVersion: ${SHORT_FORM.apiVersion}`,
    `      kind: ${SHORT_FORM.kind}`,
    '      instanceTypes:',
    ...(names.length > 0 ? names : [example]).map((name) => `        - { name: ${name}, allocatable: { cpu: ..., memory: ..., pods: ... } }`),
  ].join('\n');
}
