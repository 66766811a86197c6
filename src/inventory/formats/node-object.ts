import { isRecord } from '../../input/document';
import { NOT_READY_KEY, UNREACHABLE_KEY } from '../../kubernetes/taints';
import { ResourceList, Taint } from '../../kubernetes/types';
import { ListedNode } from '../declarations';
import { Field } from '../field';
import { InventoryNode } from '../model';
import { readLabels, readListedResources, readName, readResources, readTaints } from '../node-fields';
import { DEFAULT_POD_SLOTS, providerPoolOf, roleOf, withImpliedTaints } from '../well-known';

const SECTIONS: Readonly<Record<string, readonly string[]>> = {
  metadata: ['name', 'labels', 'annotations'],
  spec: ['taints', 'unschedulable'],
  status: ['allocatable', 'capacity', 'conditions'],
};

const SECTION_NAMES = Object.keys(SECTIONS);
const soundLayouts = new Set<string>();

const CONDITION_TAINTS = new Map<string, readonly Taint[]>([
  ['Ready=false', [{ key: NOT_READY_KEY, effect: 'NoSchedule' }, { key: NOT_READY_KEY, effect: 'NoExecute' }]],
  ['Ready=unknown', [{ key: UNREACHABLE_KEY, effect: 'NoSchedule' }, { key: UNREACHABLE_KEY, effect: 'NoExecute' }]],
  ['MemoryPressure=true', [{ key: 'node.kubernetes.io/memory-pressure', effect: 'NoSchedule' }]],
  ['DiskPressure=true', [{ key: 'node.kubernetes.io/disk-pressure', effect: 'NoSchedule' }]],
  ['PIDPressure=true', [{ key: 'node.kubernetes.io/pid-pressure', effect: 'NoSchedule' }]],
  ['NetworkUnavailable=true', [{ key: 'node.kubernetes.io/network-unavailable', effect: 'NoSchedule' }]],
]);

/** Reads a `Node`. It gets no label that it lacks, since the scheduler would not see one. */
export function readNodeObject(source: Field): ListedNode {
  refuseStrayFields(source);
  // Support bundles mask parts of label values, so their syntax is not checked.
  const labels = readLabels(source.at('metadata', 'labels'), (value) => value.string());
  const unschedulable = source.at('spec', 'unschedulable').flag();
  const implied = source.at('status', 'conditions').items().flatMap(taintsOfCondition);
  const node: InventoryNode = {
    name: readName(source.at('metadata', 'name')),
    labels,
    taints: withImpliedTaints(readTaints(source.at('spec', 'taints')), unschedulable, implied),
    unschedulable,
    allocatable: readAllocatable(source),
    pool: providerPoolOf(labels) ?? machineSetOf(source) ?? roleOf(labels),
    kubeletVersion: source.at('status', 'nodeInfo', 'kubeletVersion').ifSet((version) => version.string()),
    images: source.at('status', 'images').ifSet(readImages),
    observed: true,
  };
  return { node, source };
}

function refuseStrayFields(node: Field): void {
  // Nearly all nodes of a file have the same keys, so each layout is looked at once.
  const places = [node, ...SECTION_NAMES.map((section) => node.at(section))];
  const layout = JSON.stringify(places.map((place) => Object.keys(place.mapping())));
  if (soundLayouts.has(layout)) {
    return;
  }
  node.refuseSlips(SECTION_NAMES);
  SECTION_NAMES.forEach((section, index) => {
    const home = places[index + 1].refuseSlips(SECTIONS[section]);
    for (const wrongPlace of places.filter((place) => place !== home)) {
      const stray = SECTIONS[section].find((key) => key in wrongPlace.mapping());
      if (stray !== undefined) {
        wrongPlace.at(stray).fail(`is in the wrong place: it belongs under ${section}`);
      }
    }
  });
  soundLayouts.add(layout);
}

function taintsOfCondition(condition: Field): readonly Taint[] {
  // Unquoted, YAML reads True and False as booleans.
  const status = String(condition.at('status').value).toLowerCase();
  if (!['true', 'false', 'unknown'].includes(status)) {
    condition.at('status').expected('True, False or Unknown');
  }
  return CONDITION_TAINTS.get(`${condition.at('type').string()}=${status}`) ?? [];
}

function readAllocatable(node: Field): ResourceList {
  const size = [node.at('status', 'allocatable'), node.at('status', 'capacity')].find((field) => Object.keys(field.mapping()).length > 0);
  const isLive = node.at('metadata', 'uid').isSet;
  if (size) {
    return { pods: DEFAULT_POD_SLOTS, ...(isLive ? readListedResources(size) : readResources(size)) };
  }
  // A node that has only just registered has no size yet.
  return isLive && node.at('status').isSet
    ? { pods: '0' }
    : node.at('status', 'allocatable').expected('the size of the node, such as { cpu: 4, memory: 16Gi, pods: 110 }');
}

function machineSetOf(node: Field): string | undefined {
  const annotations = node.at('metadata', 'annotations').mapping();
  return /\/(.+)-[a-z0-9]{5}$/.exec(String(annotations['machine.openshift.io/machine']))?.[1];
}

function readImages(field: Field): InventoryNode['images'] {
  // A node lists up to fifty, so a list that is in order is taken as it is.
  if (Array.isArray(field.value) && field.value.every(isWholeImage)) {
    return field.value;
  }
  return field.items().map((image) => ({
    names: image.at('names').strings(),
    sizeBytes: image.at('sizeBytes').ifSet((size) => size.count()) ?? 0,
  }));
}

function isWholeImage(image: unknown): boolean {
  return isRecord(image) && typeof image.sizeBytes === 'number' && Array.isArray(image.names) && image.names.every((name) => typeof name === 'string');
}
