import { compact, filterKeys } from './pick';
import { holdsIdentifier, isNodeNameKey, isPlainName } from './scrubber';
import { groupBy } from '../../kubernetes/collections';
import { HOSTNAME_LABEL, ZONE_LABEL, isLabelValue } from '../../kubernetes/labels';
import { formatQuantity } from '../../kubernetes/quantity';
import { CORDON_TAINT, formatTaint } from '../../kubernetes/taints';
import { Labels, ResourceList } from '../../kubernetes/types';
import { prefixOf } from '../cluster-nodes';
import { InventoryNode } from '../model';
import { amountOf, isRequestable } from '../node-fields';
import { withoutClusterId } from '../well-known';

/** Machines of one type differ a little in these. */
const UNEVEN_RESOURCES = ['memory', 'ephemeral-storage'];
const SIZE_TOLERANCE = 0.01;
const ACCOUNT_LABEL = /^kubernetes\.azure\.com\/(cluster|network-|.*resourcegroup)/;

export interface CondensedPools {
  readonly entries: readonly Record<string, unknown>[];
  /** The new name for each node's name and hostname. */
  readonly nodeNames: ReadonlyMap<string, string>;
  /** The nodes' new names, by pool. */
  readonly members: ReadonlyMap<string, readonly string[]>;
}

/** Folds alike nodes into pools, and adds a note for each thing that is lost. */
export function condensePools(nodes: readonly InventoryNode[], notes: Set<string>): CondensedPools {
  const keepsNames = nodes.every(({ name }) => isPlainName(name));
  const scrubbed = withoutIdentifiers(nodes, notes);
  const zonal = zonalKeys(scrubbed);
  const likeness = (node: InventoryNode): string => JSON.stringify([
    node.pool, ZONE_LABEL in node.labels, node.unschedulable, node.taints.map(formatTaint),
    filterKeys(node.labels, (key) => !zonal.has(key)), filterKeys(node.allocatable, (key) => !UNEVEN_RESOURCES.includes(key)),
  ]);
  const hostnameOf = new Map(nodes.map(({ name, labels }) => [name, labels[HOSTNAME_LABEL] as string | undefined]));
  const nodeNames = new Map<string, string>();
  const members = new Map<string, string[]>();
  const uses = new Map<string, number>();

  const entries = [...groupBy(scrubbed, likeness).values()].flatMap(splitBySize).map((group) => {
    const [first] = group;
    const name = uniquePoolName(first.pool && withoutClusterId(first.pool), uses);
    const { ordered, zones } = inZoneOrder(group);
    const numbered = ordered.map((_, index) => `${prefixOf({ name })}-${index + 1}`);
    const names = keepsNames ? ordered.map((node) => node.name) : numbered;
    ordered.forEach((node, index) => [hostnameOf.get(node.name) ?? node.name, node.name].forEach((old) => nodeNames.set(old, names[index])));
    members.set(name, names);
    const zoneLabels = ordered.map(({ labels }) => [labels[ZONE_LABEL], filterKeys(labels, (key) => zonal.has(key) && key !== ZONE_LABEL)]);
    return compact({
      name,
      ...(names.join() === numbered.join() ? { count: group.length } : { nodeNames: names }),
      zones,
      allocatable: leastSize(group, notes),
      labels: filterKeys(first.labels, (key) => !zonal.has(key)),
      zoneLabels: zones.length > 0 ? compact(Object.fromEntries(zoneLabels)) : undefined,
      taints: first.taints.filter(({ key }) => !first.unschedulable || key !== CORDON_TAINT.key).map(formatTaint),
      unschedulable: first.unschedulable || undefined,
    });
  });

  if ([...nodeNames].some(([old, name]) => old !== name)) {
    notes.add('Nodes and their hostnames were renamed when the inventory was condensed, so a rule that names one finds no node.');
  }
  if (new Set([...hostnameOf.values()].filter(Boolean)).size < nodes.length) {
    notes.add('Some nodes lacked a hostname label or shared one. In the condensed inventory each has its own.');
  }
  return { entries, nodeNames, members };
}

function withoutIdentifiers(nodes: readonly InventoryNode[], notes: Set<string>): InventoryNode[] {
  const dropped = new Set<string>();
  const scrubbed = nodes.map((node) => {
    const isPrivate = (key: string, value: string): boolean => holdsIdentifier(`${key} ${value}`) || ACCOUNT_LABEL.test(key) || !isLabelValue(value)
      || (isNodeNameKey(key) && [node.name, node.labels[HOSTNAME_LABEL]].includes(value));
    const labels = filterKeys(node.labels, (key, value) => key !== HOSTNAME_LABEL && !isPrivate(key, value));
    Object.keys(node.labels).filter((key) => !(key in labels) && key !== HOSTNAME_LABEL).forEach((key) => dropped.add(key));
    return { ...node, labels };
  });
  if (dropped.size > 0) {
    notes.add(`Node labels that hold a name, an address or an id were left out of the condensed inventory: ${[...dropped].sort().join(', ')}.`);
  }
  return scrubbed;
}

/** The zone label, and those that follow it. */
function zonalKeys(nodes: readonly InventoryNode[]): Set<string> {
  const zones = [...groupBy(nodes, ({ labels }) => labels[ZONE_LABEL]).values()];
  const keys = new Set(nodes.flatMap(({ labels }) => Object.keys(labels).filter((key) => /zone/i.test(key))));
  const follows = (key: string): boolean => zones.every(([first, ...rest]) => (
    (ZONE_LABEL in first.labels || !(key in first.labels)) && rest.every(({ labels }) => labels[key] === first.labels[key])));
  return new Set([...keys].filter(follows));
}

function splitBySize(nodes: readonly InventoryNode[]): InventoryNode[][] {
  return UNEVEN_RESOURCES.reduce((groups, resource) => groups.flatMap((group) => {
    const sizeOf = (node: InventoryNode): number => amountOf(node.allocatable, resource);
    const bands: InventoryNode[][] = [];
    for (const node of [...group].sort((a, b) => sizeOf(a) - sizeOf(b))) {
      const band = bands.at(-1);
      if (band && sizeOf(node) <= sizeOf(band[0]) * (1 + SIZE_TOLERANCE)) {
        band.push(node);
      } else {
        bands.push([node]);
      }
    }
    return bands;
  }), [[...nodes]]);
}

function leastSize(group: readonly InventoryNode[], notes: Set<string>): ResourceList {
  const size = filterKeys(group[0].allocatable, (resource) => isRequestable(resource) && amountOf(group[0].allocatable, resource) > 0);
  for (const resource of UNEVEN_RESOURCES.filter((uneven) => uneven in size)) {
    const amounts = new Set(group.map(({ allocatable }) => amountOf(allocatable, resource)));
    size[resource] = formatQuantity(resource, Math.min(...amounts));
    if (amounts.size > 1) {
      notes.add(`Nodes whose memory or disk differ by under ${SIZE_TOLERANCE * 100}% were condensed to the smallest of them.`);
    }
  }
  return { cpu: '0', memory: '0', pods: '0', ...size };
}

/** Zones get nodes in turn. Where that would not give each zone its number, every node's zone is listed. */
function inZoneOrder(group: readonly InventoryNode[]): { ordered: InventoryNode[]; zones: string[] } {
  const zoneOf = ({ labels }: { labels: Labels }): string => labels[ZONE_LABEL] ?? '';
  const byName = [...group].sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const byZone = [...groupBy(byName, zoneOf).values()].sort((a, b) => b.length - a.length || (zoneOf(a[0]) < zoneOf(b[0]) ? -1 : 1));
  const ordered = byZone[0].flatMap((_, turn) => byZone.flatMap((nodes) => nodes[turn] ?? []));
  const isEven = byZone[0].length - byZone.at(-1)!.length <= 1;
  return { ordered, zones: ZONE_LABEL in group[0].labels ? (isEven ? byZone.map(([node]) => node) : ordered).map(zoneOf) : [] };
}

// A number would make the pool's name look like that of a node of the first pool.
function uniquePoolName(pool: string | undefined, uses: Map<string, number>): string {
  const base = pool === undefined || holdsIdentifier(pool) || !isLabelValue(pool) ? 'nodes' : pool;
  const use = (uses.get(prefixOf({ name: base })) ?? 0) + 1;
  uses.set(prefixOf({ name: base }), use);
  return use === 1 ? base : uniquePoolName(`${base.slice(0, 50)}-v${use}`, uses);
}
