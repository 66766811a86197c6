import { InstanceType, PoolDeclaration } from './declarations';
import { InstanceCatalog, TYPE_FACT_LABEL, howToAddTypes } from './instance-catalog';
import { amountOf } from './node-fields';
import { CAPACITY_TYPE_LABEL, EBS_ZONE_LABEL } from './well-known';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL, ZONE_LABEL } from '../kubernetes/labels';
import { formatRequirements, matchesAll } from '../kubernetes/selectors';
import { Labels, Requirement } from '../kubernetes/types';

const MAX_CHOICES = 50_000;
// What Karpenter chooses from where the pool lists no values.
const OPEN_CHOICES = new Map([[CAPACITY_TYPE_LABEL, ['on-demand', 'spot']], [OS_LABEL, ['linux']]]);

function isAboutType({ key }: Requirement): boolean {
  return key === ARCH_LABEL || key === INSTANCE_TYPE_LABEL || TYPE_FACT_LABEL.test(key);
}

/** Every known type that a Karpenter pool may launch, smallest first, once for each set of labels that it may be given. */
export function karpenterChoices(pool: PoolDeclaration, requirements: readonly Requirement[], catalog: InstanceCatalog): InstanceType[] {
  const aboutType = requirements.filter(isAboutType);
  const types = catalog.names.map((name) => withAutoModeLabels(catalog.typeOf(name, pool.platform), aboutType))
    .filter(({ labels }) => matchesAll(aboutType, { [ARCH_LABEL]: 'amd64', ...labels }))
    .sort((a, b) => sizeDifference(a, b, 'cpu') || sizeDifference(a, b, 'memory'));
  if (types.length === 0) {
    const named = aboutType.find(({ key, operator }) => key === INSTANCE_TYPE_LABEL && operator === 'In')?.values ?? [];
    const known = catalog.names.length === 0 ? 'The inventory knows no types' : `None of the ${catalog.names.length} types that the inventory knows does`;
    pool.source.fail(`NodePool ${pool.name} needs an instance type${aboutType.length > 0 ? ` that meets ${formatRequirements(aboutType)}` : ''}. `
      + `${known}. ${howToAddTypes(named, pool.zoneKeys?.includes(EBS_ZONE_LABEL))}`);
  }
  const aboutLabels = requirements.filter((requirement) => !isAboutType(requirement) && requirement.key !== ZONE_LABEL);
  const labelSets = labelChoices(pool, aboutLabels, types.length);
  return types.flatMap((type) => labelSets.map((labels) => ({ ...type, labels: { ...type.labels, ...labels } })));
}

function sizeDifference(a: InstanceType, b: InstanceType, resource: string): number {
  return amountOf(a.allocatable, resource) - amountOf(b.allocatable, resource);
}

// EKS Auto Mode has the same facts under its own domain.
function withAutoModeLabels(type: InstanceType, requirements: readonly Requirement[]): InstanceType {
  if (!requirements.some(({ key }) => key.startsWith('eks.amazonaws.com/'))) {
    return type;
  }
  const labels = Object.entries(type.labels).map(([key, value]) => [key.replace('karpenter.k8s.aws/', 'eks.amazonaws.com/'), value]);
  return { ...type, labels: Object.fromEntries(labels) };
}

function labelChoices(pool: PoolDeclaration, requirements: readonly Requirement[], typeCount: number): Labels[] {
  const listed = new Map<string, readonly string[]>(OPEN_CHOICES);
  requirements.filter(({ operator }) => operator === 'In').forEach(({ key, values = [] }) => listed.set(key, values));
  let choices: Labels[] = [{}];
  for (const [key, values] of listed) {
    const onKey = requirements.filter((requirement) => requirement.key === key);
    const allowed = values.filter((value) => matchesAll(onKey, { [key]: value }));
    if (allowed.length === 0) {
      pool.source.fail(`NodePool ${pool.name} can launch no node, since no value meets ${formatRequirements(onKey)}`);
    }
    if (choices.length * allowed.length * typeCount > MAX_CHOICES) {
      pool.source.fail(`NodePool ${pool.name} allows more than ${MAX_CHOICES} combinations of instance type and labels: list fewer types`);
    }
    choices = choices.flatMap((labels) => allowed.map((value) => ({ ...labels, [key]: value })));
  }
  return choices;
}
