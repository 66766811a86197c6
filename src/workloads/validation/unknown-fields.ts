import { didYouMean } from './scalars';
import { Shape, StructShape } from './shape';
import { FieldPath, formatPath } from '../../kubernetes/objects';
import { likelyIntent } from '../../kubernetes/spelling';

/** Fields that are a fault wherever they do not belong, since Kubernetes would drop or refuse them. */
const PLACEMENT_FIELDS = [
  'affinity', 'nodeAffinity', 'podAffinity', 'podAntiAffinity', 'nodeSelector', 'nodeName', 'tolerations', 'topologySpreadConstraints',
  'requiredDuringSchedulingIgnoredDuringExecution', 'preferredDuringSchedulingIgnoredDuringExecution', 'priorityClassName',
  'runtimeClassName', 'schedulerName', 'schedulingGates', 'hostNetwork', 'hostPort', 'resources', 'requests', 'limits', 'containers',
  'initContainers', 'volumes', 'volumeClaimTemplates', 'replicas', 'parallelism', 'strategy', 'updateStrategy', 'rollingUpdate',
  'maxSurge', 'maxUnavailable', 'podManagementPolicy',
];

/** Slips that spelling does not reveal. */
const MISNOMERS = new Map([
  ['taints', 'tolerations'],
  ['antiAffinity', 'podAntiAffinity'],
  ['nodeAntiAffinity', 'nodeAffinity'],
  ['replicaCount', 'replicas'],
  ['strategy', 'updateStrategy'],
  ['updateStrategy', 'strategy'],
  ['selector', 'labelSelector'],
  ['requiredDuringSchedulingRequiredDuringExecution', 'requiredDuringSchedulingIgnoredDuringExecution'],
]);

const SHORTEST_STEM = 6;

/** What is wrong with a field that its struct does not check; undefined if it is harmless. `path` leads from `root` to the struct. */
export function unknownFieldFault(name: string, shape: StructShape, root: Shape, path: FieldPath): string | undefined {
  if (shape.unchecked?.includes(name)) {
    return undefined;
  }
  const checked = [...shape.fields.keys()];
  const intent = likelyField(name, [...checked, ...shape.unchecked ?? []]);
  if (intent !== undefined) {
    return shape.fields.has(intent) ? `is not a field${didYouMean(intent)}` : undefined;
  }
  const placementField = PLACEMENT_FIELDS.includes(name) ? name : likelyIntent(MISNOMERS.get(name) ?? name, PLACEMENT_FIELDS) ?? MISNOMERS.get(name);
  if (shape.unchecked && !PLACEMENT_FIELDS.includes(placementField ?? '')) {
    return undefined;
  }
  const home = nearestHome(placementField ?? name, root, path);
  if (home) {
    return `is in the wrong place; it belongs at ${home}`;
  }
  return shape.unchecked ? 'is not a field of this kind of object' : `is not a field here; the fields are ${checked.join(', ')}`;
}

function likelyField(name: string, candidates: readonly string[]): string | undefined {
  const sharesStem = (candidate: string): boolean => (
    Math.min(name.length, candidate.length) >= SHORTEST_STEM && candidate.toLowerCase().startsWith(name.toLowerCase())
  );
  const plain = MISNOMERS.get(name) ?? name.normalize('NFKC').trim();
  return candidates.find((candidate) => candidate === plain) ?? likelyIntent(name, candidates) ?? candidates.find(sharesStem);
}

/** Of the places where the field is valid, the one that is the fewest steps from `path`. */
function nearestHome(name: string, root: Shape, path: FieldPath): string | undefined {
  const keys = path.filter((step) => typeof step === 'string');
  const stepsTo = (home: readonly string[]): number => {
    const shared = home.findIndex((step, index) => step.replace('[]', '') !== keys[index]);
    return home.length + keys.length - 2 * (shared < 0 ? home.length : shared);
  };
  const [nearest] = [...homesOf(name, root, [])].sort((first, second) => stepsTo(first) - stepsTo(second));
  return nearest && formatPath(nearest);
}

function* homesOf(name: string, shape: Shape, path: readonly string[]): Iterable<string[]> {
  if (shape.type === 'list') {
    yield* homesOf(name, shape.item, [...path.slice(0, -1), `${path.at(-1)}[]`]);
  } else if (shape.type === 'struct') {
    for (const [key, field] of shape.fields) {
      yield* key === name ? [[...path, key]] : homesOf(name, field, [...path, key]);
    }
  }
}
