import { isRecord } from '../../input/document';
import { HOSTNAME_LABEL } from '../../kubernetes/labels';
import { NODE_NAME_FIELD } from '../../kubernetes/selectors';

const IDENTIFIER = new RegExp([
  '\\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\\b',
  '\\b\\d{1,3}(?:\\.\\d{1,3}){3}\\b',
  '\\b\\d{1,3}(?:-\\d{1,3}){3}\\b',
  '\\b(?:i|ami|vol|sg|subnet|vpc|eni|lt|cr)-[0-9a-f]{8,}\\b',
  '[0-9a-f]{16,}',
  '\\b\\d{12}\\b',
].join('|'), 'gi');
const PLAIN_WORD = /^(?:(?=[a-z]*[aeiouy])[a-z]+|[a-z]{0,3}|k[38]s)\d{0,3}$/;
// Long numbers in these are sizes.
const AMOUNTS = new Set(['requests', 'limits', 'overhead', 'podFixed', 'capacity', 'hard', 'used', 'allocatable', 'perNode']);

export function holdsIdentifier(text: string): boolean {
  return text.search(IDENTIFIER) >= 0;
}

/** As people name nodes. Generated names have long runs of digits, or words without vowels. */
export function isPlainName(name: string): boolean {
  return !holdsIdentifier(name) && name.split(/[-.]/).every((word) => PLAIN_WORD.test(word));
}

/** Whether a label or a field, by its key, may hold a node's name. */
export function isNodeNameKey(key: string): boolean {
  return /host|node/i.test(key) && !/role|pool|group/i.test(key);
}

/** Replaces addresses and ids. Equal ones get equal aliases, so that what referred to each other still does. */
export class Scrubber {
  private readonly aliases = new Map<string, string>();

  /** @param nodeNames the new name for each node's name and hostname */
  public constructor(private readonly nodeNames: ReadonlyMap<string, string>) {}

  public get hasReplaced(): boolean {
    return this.aliases.size > 0;
  }

  public nodeName(name: string): string {
    return this.nodeNames.get(name) ?? name;
  }

  public scrub<T>(value: T, parentKey: string = ''): T {
    if (typeof value === 'string') {
      // A node called "master" shares its name with much that is no node.
      const isNodeName = this.nodeNames.has(value) && (isNodeNameKey(parentKey) || !isPlainName(value));
      return (isNodeName ? this.nodeName(value) : value.replace(IDENTIFIER, (id) => this.aliasOf(id))) as T;
    }
    if (Array.isArray(value)) {
      return value.map((item) => this.scrub(item)) as T;
    }
    if (!isRecord(value)) {
      return value;
    }
    const fields = Object.entries(this.withNewNodeNames(value)).map(([key, field]) => [key, AMOUNTS.has(key) ? field : this.scrub(field, key)]);
    return Object.fromEntries(fields) as T;
  }

  /** Storage drivers pin volumes by their own copy of the hostname label, which the short form lacks. */
  private withNewNodeNames(fields: Record<string, unknown>): Record<string, unknown> {
    const { key, values } = fields;
    if (typeof key !== 'string' || !(isNodeNameKey(key) || key === NODE_NAME_FIELD) || !Array.isArray(values) || !this.nodeNames.has(values[0])) {
      return fields;
    }
    return { ...fields, key: key === NODE_NAME_FIELD ? key : HOSTNAME_LABEL, values: values.map((name) => this.nodeName(name)) };
  }

  private aliasOf(id: string): string {
    const alias = this.aliases.get(id) ?? `id${this.aliases.size + 1}`;
    this.aliases.set(id, alias);
    return alias;
  }
}
