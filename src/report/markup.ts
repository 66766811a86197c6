import { printableLines } from './printable';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** HTML or XML that is safe to put in a page as it is. */
export class Markup {
  public constructor(public readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template tag that escapes every value but other markup, so that users' names stay text. */
export function markup(literals: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(literals.reduce((source, literal, index) => source + sourceOf(values[index - 1]) + literal));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) {
    return content.source;
  }
  if (typeof content === 'object') {
    return content.map(sourceOf).join('');
  }
  return content === false || content === undefined ? '' : printableLines(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character]);
}
