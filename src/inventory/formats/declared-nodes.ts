import { HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, ZONE_LABEL, formatLabel, labelValue } from '../../kubernetes/labels';
import { Labels, Quantity, Taint } from '../../kubernetes/types';
import { InstanceType, PoolDeclaration } from '../declarations';
import { Field } from '../field';
import { MAX_NODES, Reservation } from '../model';
import { readDeclaredSize, readLabelValue, readLabels, readName, readQuantity, readResources, readTaints } from '../node-fields';
import { withImpliedTaints } from '../well-known';

// The same fields are arguments in code and entries of the short form.
const SHAPE_KEYS = ['allocatable', 'instanceType', 'labels', 'taints', 'unschedulable'];
export const POOL_KEYS = ['count', 'zones', 'autoscale', ...SHAPE_KEYS, 'nodeNames', 'zoneLabels'];
export const NODE_KEYS = [...SHAPE_KEYS, 'zone'];
export const INSTANCE_TYPE_KEYS = ['allocatable', 'labels'];
export const RESERVATION_KEYS = ['perNode', 'nodeLabels'];

type Shape = Pick<PoolDeclaration, 'source' | 'labels' | 'taints' | 'unschedulable' | 'instanceTypes' | 'allocatable'>;

function readShape(source: Field): Shape {
  const labels = readLabels(source.at('labels'));
  const instanceType = source.at('instanceType').ifSet(readLabelValue);
  const allocatable = readDeclaredSize(source.at('allocatable'));
  const isSized = allocatable.cpu !== undefined && allocatable.memory !== undefined;
  const sizingType = instanceType ?? (isSized ? undefined : labelValue(labels, INSTANCE_TYPE_LABEL));
  return {
    source,
    labels,
    taints: readTaints(source.at('taints'), 'NoSchedule'),
    unschedulable: source.at('unschedulable').flag(),
    instanceTypes: sizingType ? [sizingType] : [],
    allocatable,
  };
}

export function readNode(name: string, source: Field): PoolDeclaration {
  const shape = readShape(source.only(NODE_KEYS));
  return { ...shape, name: '', count: 1, nodeNames: [name], zones: readZones(shape, source.at('zone').ifSet((zone) => [zone]) ?? []) };
}

export function readPool(name: string, source: Field): PoolDeclaration {
  const shape = readShape(source.only(POOL_KEYS));
  const zones = readZones(shape, source.at('zones').items());
  const autoscale = source.at('autoscale').ifSet((bounds) => readBounds(bounds.only(['min', 'max']).at('min'), bounds.at('max')));
  const nodeNames = source.at('nodeNames').ifSet((names) => names.items().map(readName));
  const count = source.at('count').ifSet((field) => field.count(MAX_NODES)) ?? nodeNames?.length ?? autoscale?.min
    ?? source.at('count').expected('the number of nodes, unless autoscale is given');
  if (nodeNames && nodeNames.length !== count) {
    source.at('nodeNames').fail(`has ${nodeNames.length} names, but count is ${count}`);
  }
  if (autoscale && (count < autoscale.min || count > autoscale.max)) {
    source.at('count').expected(`within the bounds of autoscale, ${autoscale.min} to ${autoscale.max}`);
  }
  if (HOSTNAME_LABEL in shape.labels && (autoscale?.max ?? count) > 1) {
    source.at('labels', HOSTNAME_LABEL).fail('would give every node of the pool the same hostname: use nodeNames');
  }
  const zoneLabels = source.at('zoneLabels').only(zones).entries().map(([zone, labels]) => [zone, readLabels(labels)]);
  return { ...shape, name, count, autoscale, nodeNames, zones, zoneLabels: Object.fromEntries(zoneLabels) };
}

/** A pool whose nodes also get the labels and taints that mark it. */
export function readMarkedPool(name: string, source: Field, labels: Labels, taints: readonly Taint[]): PoolDeclaration {
  const pool = readPool(name, source);
  const clash = Object.keys(labels).find((key) => (labelValue(pool.labels, key) ?? labels[key]) !== labels[key]);
  if (clash !== undefined) {
    source.at('labels', clash).fail(`contradicts the label that marks the pool, ${formatLabel(clash, labels[clash])}`);
  }
  return { ...pool, labels: { ...pool.labels, ...labels }, taints: withImpliedTaints(taints, false, pool.taints) };
}

function readZones({ labels, source }: Shape, fields: readonly Field[]): string[] {
  const zones = fields.map(readLabelValue);
  const labelled = labelValue(labels, ZONE_LABEL);
  if (labelled !== undefined && zones.some((zone) => zone !== labelled)) {
    source.at('labels', ZONE_LABEL).fail(`is ${labelled}, which contradicts the zones that are given (${zones.join(', ')})`);
  }
  return labelled === undefined ? zones : [labelled];
}

export function readBounds(minField: Field, maxField: Field): { min: number; max: number } {
  const min = minField.ifSet((field) => field.count(MAX_NODES)) ?? 0;
  const max = maxField.count(MAX_NODES);
  return min <= max ? { min, max } : maxField.expected(`at least the minimum, ${min}`);
}

export function readInstanceType(name: string, source: Field): InstanceType {
  const allocatable = readDeclaredSize(source.only(INSTANCE_TYPE_KEYS).at('allocatable'));
  ['cpu', 'memory'].forEach((resource) => readQuantity(source.at('allocatable', resource)));
  return { name, allocatable, labels: readLabels(source.at('labels')) };
}

export function readReservation(source: Field): Reservation {
  if (source.only(RESERVATION_KEYS).at('perNode').entries().length === 0) {
    source.at('perNode').expected('what to hold back, such as { cpu: "20%", memory: "2Gi" }');
  }
  return { perNode: readResources(source.at('perNode'), readShare), nodeLabels: readLabels(source.at('nodeLabels')) };
}

function readShare(field: Field): Quantity {
  if (typeof field.value !== 'string' || !field.value.endsWith('%')) {
    return readQuantity(field);
  }
  return /^(100|\d{1,2})%$/.test(field.value) ? field.value : field.expected('a whole percentage from 0% to 100%');
}
