import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '../..');

export interface CodeBlock {
  /** The page and line, such as `docs/ci.md:12`. */
  readonly place: string;
  readonly language: string;
  /** What follows the language on the fence. */
  readonly info: string;
  readonly code: string;
}

export interface Program extends CodeBlock {
  /** The blocks of its page that are fenced with `title="NAME"`; of two with one name, the last before the program counts. */
  readonly files: Record<string, string>;
}

/** The generated API reference is left out: its blocks are signatures, not programs. */
export const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md') && name !== 'api.md').map((name) => `docs/${name}`)];

export function blocksOf(page: string): CodeBlock[] {
  const text = readFileSync(join(ROOT, page), 'utf8');
  return [...text.matchAll(/^( *)```(\w*)(.*)\n([^]*?)^\1```$/gm)].map(({ 1: indent, 2: language, 3: info, 4: code, index }) => (
    { place: `${page}:${text.slice(0, index).split('\n').length}`, language, info, code: code.replace(new RegExp(`^${indent}`, 'gm'), '') }
  ));
}

export function titleOf({ info }: CodeBlock) {
  return /title="([^"]+)"/.exec(info)?.[1];
}

export function programsOf(page: string): Program[] {
  const blocks = blocksOf(page);
  return blocks.flatMap((block, index) => {
    const nearestLast = [...blocks.slice(index + 1).reverse(), ...blocks.slice(0, index)];
    const files = Object.fromEntries(nearestLast.filter(titleOf).map((file) => [titleOf(file), file.code]));
    return ['ts', 'typescript'].includes(block.language) ? [{ ...block, files }] : [];
  });
}
