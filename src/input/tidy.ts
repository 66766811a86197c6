import { Document } from './document';
import { InputError } from './input-error';
import { LIMITS, MIB } from './limits';
import { SPECIAL_SPACES } from './yaml-errors';

/** In these, Kubernetes reads `key:` with nothing after it as an empty string. */
const TEXT_COLLECTIONS = new Set(['labels', 'matchLabels', 'nodeSelector', 'values']);
const SELECTOR_FIELDS = new Set(['matchLabels', 'matchExpressions', 'nodeSelectorTerms']);

/** Drops null fields in place, and refuses nesting and alias expansion past the limits, so that later code may recurse freely. */
export function tidy(documents: readonly Document[], textLength: number): void {
  let bytesLeft = textLength + LIMITS.aliasExpansionBytes;

  function visit(value: unknown, name: string, depth: number, document: Document): void {
    bytesLeft -= name.length + (typeof value === 'string' ? value.length : 0) + 1;
    if (bytesLeft < 0) {
      throw new InputError(`its aliases expand it by more than the limit of ${LIMITS.aliasExpansionBytes / MIB} MiB`, document.locate());
    }
    if (typeof value !== 'object' || value === null) {
      return;
    }
    if (depth >= LIMITS.nesting) {
      throw new InputError(`is nested more deeply than the limit of ${LIMITS.nesting} levels, or has an alias inside its own anchor`, document.locate());
    }
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) {
        if (value[index] === null && TEXT_COLLECTIONS.has(name)) {
          value[index] = '';
        }
        visit(value[index], '', depth + 1, document);
      }
      return;
    }
    const fields = value as Record<string, unknown>;
    for (const key in fields) {
      // YAML takes such spaces for the start of a key at the top, where Kubernetes would never look for it.
      if (depth === 0 && /^[\s\u200b]/.test(key)) {
        throw new InputError(SPECIAL_SPACES, document.locate([key]));
      }
      const field = fields[key];
      if (field !== null) {
        visit(field, key, depth + 1, document);
      } else if (TEXT_COLLECTIONS.has(name) && !SELECTOR_FIELDS.has(key)) {
        fields[key] = '';
      } else {
        delete fields[key];
      }
    }
  }

  documents.forEach((document) => visit(document.value, '', 0, document));
}
