import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileError, STANDARD_INPUT } from './text-file';

export function isFolder(path: string): boolean {
  try {
    return path !== STANDARD_INPUT && statSync(path).isDirectory();
  } catch (error) {
    throw fileError(error, 'read', path);
  }
}

/** The YAML and JSON files in a folder and below it, in a fixed order. Hidden files and node_modules are left out. */
export function filesIn(folder: string): string[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most runs name only files, and need not wait for it to load
  const { globSync } = require('tinyglobby') as typeof import('tinyglobby');
  return globSync('**/*.{yaml,yml,json}', { cwd: folder, ignore: ['**/node_modules/**'], caseSensitiveMatch: false })
    .sort()
    .map((file) => join(folder, file));
}
