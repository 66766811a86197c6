import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Document } from '../../input/document';
import { SourceLocation } from '../../input/location';
import { Manifest } from '../../input/manifest';
import { manifestsOf } from '../../input/manifests-of';
import { tidy } from '../../input/tidy';
import { FieldPath, idOf, valueAt } from '../../kubernetes/objects';
import { listIds } from '../core/identity';
import { Rendering } from '../core/rendering';
import { hasLastWord, renderWithoutTrace } from '../core/wrapping';
import { Placed } from '../merge/place';

function startsWith(path: FieldPath, prefix: FieldPath): boolean {
  return prefix.every((step, index) => step === path[index]);
}

/** A field leads to the construct that wrote it, and so does a parent that would not be there but for our constructs. */
function locate(object: ApiObject, { origins, unplaced }: Placed, path: FieldPath = []): SourceLocation {
  const origin = [...origins].reverse().find((written) => startsWith(path, written.path))
    ?? (valueAt(unplaced, path) === undefined ? origins.find((written) => startsWith(written.path, path)) : undefined);
  // Users know a cdk8s-plus workload by its own path, not by that of the object inside it.
  const { scope } = object.node;
  return { ...origin?.placer._location, constructPath: (object.node.id === 'Resource' && scope ? scope : object).node.path };
}

/** The objects as the API server would read them from what synth writes. The checker gets copies, so it cannot change the output. */
export function manifestsFor(objects: readonly ApiObject[], rendering: Rendering): Manifest[] {
  let length = 0;
  const documents = objects.map((object): Document => {
    const placed = rendering.placed(object);
    const text = JSON.stringify(hasLastWord(object) ? placed.json : renderWithoutTrace(object, () => object.toJson()));
    length += text.length;
    return { value: JSON.parse(text), locate: (path) => locate(object, placed, path) };
  });
  tidy(documents, length);
  return manifestsOf(documents);
}

/** The id, in reports, of the one workload that a construct is or holds; or else of its one object. */
export function workloadIdOf(construct: IConstruct, rendering: Rendering, reject: (cause: string) => never): string {
  const workloads = rendering.workloadsIn(construct);
  const objects = rendering.objectsIn(construct);
  if (workloads.length === 0 && objects.length === 1) {
    return idOf(rendering.placed(objects[0]).json);
  }
  if (workloads.length !== 1) {
    reject(`"${construct.node.path}" holds ${workloads.length === 0 ? 'no workload' : `several workloads (${listIds(workloads)})`}; pass exactly one`);
  }
  return workloads[0].pods.id;
}
