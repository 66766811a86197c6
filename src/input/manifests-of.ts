import { Document, isRecord } from './document';
import { InputError } from './input-error';
import { Manifest } from './manifest';
import { FieldPath, valueAt } from '../kubernetes/objects';
import { likelyIntent } from '../kubernetes/spelling';
import { KubeObject } from '../kubernetes/types';

const IDENTITY = {
  kind: { syntax: /^[a-z][a-z\d-]*$/i, example: 'Deployment' },
  apiVersion: { syntax: /^(?:[a-z\d.-]+\/)?[a-z\d.]+$/, example: 'apps/v1' },
};

/** The Kubernetes objects in documents, with lists flattened. Anything else is an error. */
export function manifestsOf(documents: readonly Document[]): Manifest[] {
  const manifests: Manifest[] = [];

  function collect(document: Document, value: unknown, at: FieldPath, implied?: Partial<KubeObject>): void {
    if (Array.isArray(value)) {
      value.forEach((item, index) => item === null || collect(document, item, at.concat(index), implied));
      return;
    }
    if (!isRecord(value)) {
      throw new InputError('is plain text, not a Kubernetes object with apiVersion and kind', document.locate(at));
    }
    const object = value.kind && value.apiVersion ? value : { ...implied ?? evidentKind(value), ...value };
    if (isList(object)) {
      // The API server leaves kind and apiVersion out of the items of a typed list, such as a NodeList.
      const kind = String(object.kind).slice(0, -'List'.length);
      collect(document, object.items ?? [], [...at, 'items'], kind ? { apiVersion: object.apiVersion as string, kind } : undefined);
    } else if (object.kind || Object.keys(object).length > 0) {
      requireText(object, 'kind', document, at);
      requireText(object, 'apiVersion', document, at);
      manifests.push({ object: object as KubeObject, locate: (path = []) => document.locate([...at, ...path]) });
    }
  }

  documents.forEach((document) => collect(document, document.value, []));
  return manifests;
}

// Tools that save what a Go client returns leave the kind out of the list too.
function evidentKind(value: Record<string, unknown>): Partial<KubeObject> {
  if (Array.isArray(value.items)) {
    return { kind: 'List' };
  }
  return valueAt(value, ['status', 'nodeInfo']) ? { apiVersion: 'v1', kind: 'Node' } : {};
}

// A custom resource's kind may end in List too, and then it has a name.
function isList({ kind, items, metadata }: Record<string, unknown>): boolean {
  return typeof kind === 'string' && kind.endsWith('List') && (items !== undefined || !(isRecord(metadata) && metadata.name));
}

function requireText(object: Record<string, unknown>, field: keyof typeof IDENTITY, document: Document, at: FieldPath): void {
  const { syntax, example } = IDENTITY[field];
  if (typeof object[field] === 'string' && syntax.test(object[field])) {
    return;
  }
  const slip = Object.keys(object).find((key) => likelyIntent(key, [field]));
  const cause = field in object ? `${field} must be a plain ASCII name, such as ${example}` : `has no ${field}, so it is not a Kubernetes object`;
  throw new InputError(slip ? `${cause}; is ${slip} meant to be ${field}?` : cause, document.locate([...at, slip ?? field]));
}
