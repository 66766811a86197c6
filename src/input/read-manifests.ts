import { basename, resolve } from 'node:path';
import { Document, isRecord } from './document';
import { filesIn, isFolder } from './folders';
import { InputError } from './input-error';
import { Manifest } from './manifest';
import { manifestsOf } from './manifests-of';
import { parseDocuments } from './parse';
import { displayName, readTextFile } from './text-file';

export interface ReadOptions {
  /** For the objects that name none. */
  readonly namespace?: string;
  /** Files to pass over in folders, such as an inventory that lies beside the manifests. */
  readonly except?: readonly string[];
}

/** The kinds that bear on placement and belong to no namespace. */
export const CLUSTER_WIDE_KINDS: ReadonlySet<string> = new Set([
  'Node', 'Namespace', 'PersistentVolume', 'StorageClass', 'CSINode', 'CSIDriver', 'PriorityClass', 'RuntimeClass',
]);

/** With any of these, the files of a folder are not what gets deployed. */
const KUSTOMIZE_EDITS = ['patches', 'patchesStrategicMerge', 'patchesJson6902', 'replicas', 'replacements', 'components', 'transformers', 'helmCharts'];

/** The Kubernetes objects in files, in folders and, for `-`, on standard input. A file that is reached twice is read once. */
export function readManifests(paths: readonly string[], { namespace, except = [] }: ReadOptions = {}): Manifest[] {
  const seen = new Set<string>();
  const isNew = (file: string): boolean => seen.size < seen.add(resolve(file)).size;
  const isWanted = (file: string): boolean => !except.some((other) => resolve(other) === resolve(file)) && isNew(file);
  const manifests = paths.flatMap((path) => (isFolder(path) ? readFolder(path, isWanted) : [path].filter(isNew).flatMap(readFile)));
  return namespace === undefined ? manifests : manifests.map((manifest) => inNamespace(manifest, namespace));
}

function readFile(path: string): Manifest[] {
  const file = displayName(path);
  const documents = parseDocuments(readTextFile(path), file);
  if (documents.length === 0) {
    throw new InputError('is empty; did the command that writes it fail?', { file });
  }
  return manifestsOf(documents);
}

function readFolder(folder: string, isWanted: (file: string) => boolean): Manifest[] {
  const files = filesIn(folder);
  if (files.length === 0) {
    throw new InputError('holds no .yaml, .yml or .json file', { file: folder });
  }
  return files.filter(isWanted).flatMap((file) => {
    const text = readTextFile(file);
    if (/^kustomization\.ya?ml$/.test(basename(file))) {
      parseDocuments(text, file).forEach(refuseUnbuiltKustomization);
      return [];
    }
    // Other tools' files need not even parse.
    const mayHoldObjects = text.includes('apiVersion') || (text.includes('metadata') && /kind|items/.test(text));
    return mayHoldObjects ? manifestsOf(parseDocuments(text, file).filter(({ value }) => isMeantForKubernetes(value))) : [];
  });
}

// Two of the marks are enough, so that a manifest which lacks one is an error and is not skipped.
function isMeantForKubernetes(value: unknown): boolean {
  if (Array.isArray(value)) {
    return value.some(isMeantForKubernetes);
  }
  return isRecord(value) && ['apiVersion', 'kind', 'metadata', 'spec', 'items'].filter((mark) => mark in value).length >= 2;
}

function refuseUnbuiltKustomization({ value, locate }: Document): void {
  const edit = isRecord(value) && KUSTOMIZE_EDITS.find((field) => field in value);
  if (edit) {
    throw new InputError(
      `has ${edit}, so its files are not what gets deployed; check its output, as in \`kustomize build DIR | cdk8s-placement check - …\``,
      locate([edit]),
    );
  }
}

function inNamespace(manifest: Manifest, namespace: string): Manifest {
  const { object } = manifest;
  if (!isRecord(object.metadata) || object.metadata.namespace || CLUSTER_WIDE_KINDS.has(object.kind)) {
    return manifest;
  }
  return { ...manifest, object: { ...object, metadata: { ...object.metadata, namespace } } };
}
