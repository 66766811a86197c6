import { allocatableOf } from './allocatable';
import { InstanceType, PoolDeclaration } from './declarations';
import { InstanceCatalog, TYPE_FACT_LABEL, howToAddTypes } from './instance-catalog';
import { karpenterChoices } from './karpenter-choices';
import { InventoryNode } from './model';
import { amountOf } from './node-fields';
import { DEFAULT_POD_SLOTS, providerPoolOf, roleOf, withImpliedTaints } from './well-known';
import { InputError } from '../input/input-error';
import { ARCH_LABEL, HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL, ZONE_LABEL } from '../kubernetes/labels';
import { matchesAll } from '../kubernetes/selectors';
import { Labels, ResourceList } from '../kubernetes/types';

export interface PoolContext {
  readonly catalog: InstanceCatalog;
  /** The zones that the cluster's nodes show. */
  readonly zones: readonly string[];
  readonly assumptions: Set<string>;
}

type Size = Pick<InstanceType, 'labels' | 'allocatable'>;

export function isSized(allocatable: ResourceList): boolean {
  return allocatable.cpu !== undefined && allocatable.memory !== undefined;
}

/** Names all the types that are missing, so that one round mends them. */
export function refuseUnknownTypes(pools: readonly PoolDeclaration[], catalog: InstanceCatalog): void {
  const unknownOf = (pool: PoolDeclaration): string[] => (
    pool.machine || isSized(pool.allocatable) ? [] : pool.instanceTypes.filter((name) => !catalog.has(name)));
  const unknown = [...new Set(pools.flatMap(unknownOf))];
  if (unknown.length > 0) {
    const cause = `the inventory does not know the size of the instance type${unknown.length > 1 ? 's' : ''} ${unknown.join(', ')}`;
    throw new InputError(`${cause}. ${howToAddTypes(unknown)}`, pools.find((pool) => unknownOf(pool).length > 0)!.source.locate());
  }
}

/** What the pool's nodes look like, in the order in which they are added. They have no name or hostname yet. */
export function templatesOf(pool: PoolDeclaration, members: readonly InventoryNode[], context: PoolContext): InventoryNode[] {
  const hasKnownType = pool.instanceTypes.length > 0 && pool.instanceTypes.every((name) => context.catalog.has(name));
  if (members.length > 0 && !pool.requirements && !hasKnownType && !isSized(pool.allocatable)) {
    return copiesOfMembers(pool, members);
  }
  refuseUnknownTypes([pool], context.catalog);
  const sizes = pool.requirements ? karpenterChoices(pool, pool.requirements, context.catalog) : [smallestSize(pool, context)];
  const estimated = (pool.requirements ? sizes.map(({ labels }) => labels[INSTANCE_TYPE_LABEL]) : pool.instanceTypes)
    .some((name) => context.catalog.isEstimated(name));
  if (estimated) {
    context.assumptions.add('The allocatable size of instance types that only EC2 describes is an estimate. A node of the type gives the exact size.');
  }
  const open = pool.requirements?.find(({ key, operator }) => operator === 'Exists' && key !== ZONE_LABEL && !(key in sizes[0].labels));
  if (open) {
    context.assumptions.add(`NodePool ${pool.name} allows any value of ${open.key}, and its nodes are taken to have none. List the values with In.`);
  }
  const zones = zonesOf(pool, context);
  return sizes.flatMap((size) => (zones.length > 0 ? zones : [undefined]).map((zone) => templateOf(pool, size, zone)));
}

function templateOf(pool: PoolDeclaration, size: Size, zone: string | undefined): InventoryNode {
  const zoneLabels = zone === undefined
    ? {}
    : { ...Object.fromEntries([ZONE_LABEL, ...pool.zoneKeys ?? []].map((key) => [key, zone])), ...pool.zoneLabels?.[zone] };
  // A condensed dump lists every label that its nodes have.
  const defaults: Labels = pool.observed ? {} : { [OS_LABEL]: 'linux', [ARCH_LABEL]: 'amd64' };
  const labels = { ...defaults, ...size.labels, ...pool.labels, ...zoneLabels };
  return {
    name: pool.name,
    labels,
    taints: withImpliedTaints(pool.taints, pool.unschedulable ?? false),
    unschedulable: pool.unschedulable ?? false,
    allocatable: { pods: DEFAULT_POD_SLOTS, ...pool.defaultAllocatable, ...size.allocatable, ...pool.allocatable },
    pool: pool.name || (providerPoolOf(labels) ?? roleOf(labels)),
    observed: pool.observed ?? false,
  };
}

/** A pool that is declared without a size grows by nodes like those that it has, less their passing troubles. */
function copiesOfMembers(pool: PoolDeclaration, members: readonly InventoryNode[]): InventoryNode[] {
  const byZone = new Map(members.map((node) => [node.labels[ZONE_LABEL], node]));
  return (pool.zones.length > 0 ? pool.zones : [...byZone.keys()]).map((zone) => {
    const model = byZone.get(zone) ?? members[0];
    const { [HOSTNAME_LABEL]: hostname, ...labels } = model.labels;
    const lasting = model.taints.filter(({ key }) => !/^node\.kubernetes\.io\/|ClusterAutoscaler$|^karpenter\.sh\//.test(key));
    return templateOf({ ...pool, taints: withImpliedTaints(lasting, false, pool.taints) }, { labels, allocatable: model.allocatable }, zone);
  });
}

function smallestSize(pool: PoolDeclaration, { catalog, assumptions }: PoolContext): Size {
  const types = pool.instanceTypes.map((name) => catalog.typeOf(name, pool.platform));
  const [first = { labels: {}, allocatable: {} }] = types as Size[];
  const labels = Object.fromEntries(Object.entries(first.labels)
    .filter(([key, value]) => !TYPE_FACT_LABEL.test(key) && types.every((type) => type.labels[key] === value)));
  if (pool.machine && !isSized(first.allocatable)) {
    assumptions.add(`The allocatable size of the nodes of ${pool.name} is estimated from the size of their machines.`);
    return { labels, allocatable: allocatableOf(pool.machine, pool.platform ?? 'eks') };
  }
  if (!isSized({ ...first.allocatable, ...pool.allocatable })) {
    pool.source.fail(pool.platform
      ? `${pool.name} says neither the instance type nor the size of its machines: add a dump that holds one of its nodes`
      : 'needs a size: give allocatable with cpu and memory, such as { cpu: "4", memory: "16Gi" }, or an instanceType');
  }
  if (types.length > 1) {
    assumptions.add(`${pool.name} mixes instance types, so each of its nodes is taken to have the least of each resource among them.`);
  }
  const leastOf = (resource: string): Size => types.reduce((a, b) => (amountOf(b.allocatable, resource) < amountOf(a.allocatable, resource) ? b : a));
  const amounts = Object.keys(first.allocatable).map((resource) => [resource, leastOf(resource).allocatable[resource] ?? 0]);
  return { labels, allocatable: Object.fromEntries(amounts) };
}

function zonesOf(pool: PoolDeclaration, context: PoolContext): readonly string[] {
  const onZone = pool.requirements?.filter(({ key }) => key === ZONE_LABEL) ?? [];
  const allowed = (zones: readonly string[]): string[] => zones.filter((zone) => matchesAll(onZone, { [ZONE_LABEL]: zone }));
  if (pool.zones.length > 0 || !pool.likelyZones) {
    return allowed(pool.zones);
  }
  const shown = allowed(context.zones);
  const zones = shown.length > 0 ? shown : pool.likelyZones;
  context.assumptions.add(zones.length > 1
    ? `Pools that name no zones are assumed to span the zones ${zones.join(', ')}.`
    : `Pools that name no zones are assumed to be in one, "${zones[0]}". If they span more, name them, or add a dump of the nodes.`);
  return zones;
}
