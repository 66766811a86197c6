import { Declarations } from './declarations';
import { Inventory } from './model';
import { readFiles, readManifest } from './read';
import { resolveDeclarations } from './resolve';
import { Manifest } from '../input/manifest';

/** The cluster that these Nodes, Pods and other objects make up. */
export function inventoryOf(manifests: readonly Manifest[]): Inventory {
  const declarations = new Declarations();
  manifests.forEach((manifest) => readManifest(manifest, declarations));
  return resolveDeclarations(declarations);
}

/** The cluster that these files and folders describe, in any mix of formats. */
export function readInventory(paths: readonly string[]): Inventory {
  const declarations = new Declarations();
  readFiles(paths, declarations);
  return resolveDeclarations(declarations);
}
