import { isDeepStrictEqual } from 'node:util';
import { Field } from './field';
import { formatLocation } from '../input/location';
import { Manifest } from '../input/manifest';
import { groupOf, idOf, valueAt } from '../kubernetes/objects';
import { likelyIntent } from '../kubernetes/spelling';

const CLUSTER_SET_FIELDS = [['metadata', 'uid'], ['metadata', 'resourceVersion'], ['metadata', 'ownerReferences'], ['status', 'phase']];

/** Dumps may overlap, and may be of different ages. The same in what a person wrote is a slip. */
export function distinctObjects(
  listed: readonly Manifest[], nodeNamed: ReadonlyMap<string, unknown>, assumptions: Set<string>,
): Map<string, Manifest> {
  const objects = new Map<string, Manifest>();
  let strays = 0;
  for (const manifest of listed) {
    const { object } = manifest;
    const key = object.kind === 'Pod' ? idOf(object) : `${groupOf(object)}/${idOf(object)}`;
    const nodeName = object.kind === 'Pod' ? valueAt<string>(object, ['spec', 'nodeName']) : undefined;
    const isStray = nodeName && !nodeNamed.has(nodeName);
    if (!isFromCluster(manifest)) {
      refuseDuplicate(manifest, objects.get(key));
      if (isStray) {
        refuseUnknown(Field.of(manifest).at('spec', 'nodeName'), 'node', nodeName, nodeNamed.keys());
      }
    }
    if (isStray) {
      strays++;
    } else {
      objects.set(key, manifest);
    }
  }
  if (strays > 0) {
    assumptions.add(`${strays} of the running pods are on nodes that the inventory lacks, and are left out.`);
  }
  return objects;
}

function refuseDuplicate(manifest: Manifest, first: Manifest | undefined): void {
  if (first && !isFromCluster(first) && !isDeepStrictEqual(first.object, manifest.object)) {
    Field.of(manifest).fail(`${idOf(manifest.object)} is a duplicate: the inventory already has another from ${formatLocation(first.locate())}`);
  }
}

export function isFromCluster({ object }: Manifest): boolean {
  return CLUSTER_SET_FIELDS.some((path) => valueAt(object, path) !== undefined);
}

export function refuseUnknown(field: Field, what: string, name: string, known: Iterable<string>): never {
  const intent = likelyIntent(name, known);
  return field.fail(`names the ${what} ${name}, which is not in the inventory${intent ? `; did you mean ${intent}?` : ''}`);
}
