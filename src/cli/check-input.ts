import { readStoredList } from './stored-list';
import type { CheckInput } from '../analysis/check';
import { InputError, STANDARD_INPUT, readManifests } from '../input';
import { readInventory } from '../inventory';
import { CustomKind } from '../workloads/kinds';
import { kindFrom } from '../workloads/kinds/custom-kind';

/** Where the commands and the plugin find their input. */
export interface InputFiles {
  readonly inventory: readonly string[];
  readonly namespace?: string;
  readonly customKinds?: readonly string[];
}

export function readCheckInput(paths: readonly string[], files: InputFiles, onProgress?: CheckInput['onProgress']): CheckInput {
  if (paths.includes(STANDARD_INPUT) && files.inventory.includes(STANDARD_INPUT)) {
    throw new InputError('standard input (-) can hold the manifests or the inventory, but not both');
  }
  const manifests = readManifests(paths, { namespace: files.namespace, except: files.inventory });
  const inventory = readInventory([...files.inventory]);
  return { manifests, inventory, customKinds: files.customKinds?.flatMap(readCustomKinds), onProgress };
}

function readCustomKinds(file: string): CustomKind[] {
  return readStoredList(file, 'kinds').map(({ value, locate }) => {
    try {
      kindFrom(value as CustomKind);
    } catch (error) {
      throw new InputError((error as Error).message, locate());
    }
    return value as CustomKind;
  });
}
