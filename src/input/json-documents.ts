import { Document } from './document';
import { InputError } from './input-error';
import { SourceText } from './source-text';
import { FieldPath } from '../kubernetes/objects';

/** What may stand between the values of a stream, as `jq` writes it or as YAML documents. */
const BETWEEN_VALUES = /(?:\s+|---|#.*)?/y;
const BETWEEN_TOKENS = /[\s,:]*/y;
const LITERAL = /[^\s,\]}]*/y;

/** Where an entry of an object or array starts, and where its value does. */
interface Entry {
  readonly start: number;
  readonly valueStart: number;
}

export function startsLikeJson(text: string): boolean {
  return /[[{]/.test(text.charAt(nextValue(text, 0)));
}

export function parseJsonDocuments(source: SourceText): Document[] {
  const { text } = source;
  const index = new JsonIndex(text);
  const documents: Document[] = [];
  const isOneLine = !text.trimEnd().includes('\n');
  const add = (start: number, value: unknown): void => {
    documents.push({ value, locate: (path = []) => source.locationAt(isOneLine ? 0 : index.offsetOf(start, path)) });
  };
  try {
    add(nextValue(text, 0), JSON.parse(text));
  } catch {
    for (let start = nextValue(text, 0), end; start < text.length; start = nextValue(text, end)) {
      end = endOfValue(text, start);
      add(start, parseRange(source, start, end));
    }
  }
  return documents;
}

function parseRange(source: SourceText, start: number, end: number): unknown {
  const json = source.text.slice(start, end);
  try {
    return JSON.parse(json);
  } catch (error) {
    const { cause, offset } = readSyntaxError((error as Error).message, json);
    throw new InputError(`is not valid JSON: ${cause}`, source.locationAt(start + offset));
  }
}

// V8 gives either a position, or the ten characters on each side, which may be secret and so must not be shown.
function readSyntaxError(message: string, json: string): { cause: string; offset: number } {
  const [, cut, context] = /^Unexpected token .*?, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? [];
  if (context !== undefined) {
    return { cause: 'unexpected character (JSON has no comments, trailing commas or bare words)', offset: json.indexOf(context) + (cut ? 10 : 0) };
  }
  const [, cause, position] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  return Number(position) < json.length
    ? { cause: cause[0].toLowerCase() + cause.slice(1), offset: Number(position) }
    : { cause: 'it ends too early', offset: json.length };
}

/** Finds fields in valid JSON. Each object or array is scanned once, and only if a path leads into it. */
class JsonIndex {
  private readonly entriesByStart = new Map<number, Map<string | number, Entry>>();

  public constructor(private readonly text: string) {}

  public offsetOf(rootStart: number, path: FieldPath): number {
    let entry: Entry = { start: rootStart, valueStart: rootStart };
    for (const step of path) {
      const entries = this.entriesByStart.get(entry.valueStart) ?? this.scan(entry.valueStart);
      const child = entries.get(step);
      if (!child) {
        break;
      }
      entry = child;
    }
    return entry.start;
  }

  private scan(opening: number): Map<string | number, Entry> {
    const { text } = this;
    const entries = new Map<string | number, Entry>();
    this.entriesByStart.set(opening, entries);
    const closing = { '{': '}', '[': ']' }[text[opening]];
    let start = skip(BETWEEN_TOKENS, text, opening + 1);
    while (closing && text[start] !== closing) {
      const keyEnd = closing === '}' ? endOfString(text, start) : start;
      const valueStart = skip(BETWEEN_TOKENS, text, keyEnd);
      entries.set(closing === '}' ? JSON.parse(text.slice(start, keyEnd)) : entries.size, { start, valueStart });
      start = skip(BETWEEN_TOKENS, text, endOfValue(text, valueStart));
    }
    return entries;
  }
}

function skip(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}

function nextValue(text: string, from: number): number {
  let offset = from;
  for (let before = -1; offset > before;) {
    before = offset;
    offset = skip(BETWEEN_VALUES, text, offset);
  }
  return offset;
}

function endOfValue(text: string, start: number): number {
  let depth = 0;
  let offset = start;
  do {
    const character = text[offset];
    if (character === '"') {
      offset = endOfString(text, offset);
    } else if (character === '{' || character === '[') {
      depth++;
      offset++;
    } else if (depth === 0) {
      offset = skip(LITERAL, text, offset + 1);
    } else {
      depth -= character === '}' || character === ']' ? 1 : 0;
      offset++;
    }
  } while (depth > 0 && offset < text.length);
  return offset;
}

function endOfString(text: string, start: number): number {
  let offset = start + 1;
  while (offset < text.length && text[offset] !== '"') {
    offset += text[offset] === '\\' ? 2 : 1;
  }
  return offset + 1;
}
