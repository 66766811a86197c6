import { LIMITS } from './limits';

const HELM_SYNTAX = /\{\{-?\s*(?:\$?\.(?:Values|Release|Chart|Capabilities)\b|include\s|toYaml\s)/;
const TEMPLATE_LINE = /^[^"'#]*\{\{/;

export const SPECIAL_SPACES = 'has no-break or other special spaces, as a copy from a web page leaves them; use plain ones';
const UNRENDERED_TEMPLATE = 'is a template that has not been rendered; check its output, as in `helm template CHART | cdk8s-placement check - …`';

/** The parser's reasons that would puzzle a user, or that quote text which may be secret. */
const CLEARER: readonly [RegExp, string][] = [
  [/^duplicated mapping key/, 'this key is given twice, and Kubernetes would silently drop one of its values; merge the two, or put `---` between two objects'],
  [/alias/, 'an alias (*name) has no anchor (&name) before it in the same document; quote a value that starts with *'],
  [/\btag\b/, 'a tag (!name) is unknown or does not suit its value; quote a value that starts with !'],
  [/^deficient indentation|^unexpected end of/, 'a quote or a bracket is not closed'],
  [/^nesting exceeded/, `it is nested more deeply than the limit of ${LIMITS.nesting} levels`],
  [/^merge keys exceeded/, 'its merge keys (<<) expand past the limit'],
  [/^null byte/, 'it holds null bytes, so it is binary, or UTF-16 without a byte order mark; save it as UTF-8'],
];

/** Faults that the parser notices only later, or in other words, by the lines that give them away. */
const TELLTALE_LINES: readonly [RegExp, string][] = [
  [/^<{7} /, 'has a merge conflict that is not resolved'],
  [/^ *(?:-|[\w./-]+:)?[\u00a0\u2000-\u200b\u3000]/, SPECIAL_SPACES],
  [/^```/, 'has the ``` fence of a Markdown code block; remove those lines'],
  [/^\/[/*]/, 'has a // or /* comment, which neither JSON nor YAML allows'],
];

/** The cause of a parser's error in `text`, and its line there, from 0. */
export function describeYamlFault(reason: string, line: number, text: string): { cause: string; line: number } {
  const lines = text.split('\n');
  if (TEMPLATE_LINE.test(lines[line] ?? '') || HELM_SYNTAX.test(text) || (reason.includes('complex keys') && text.includes('{{'))) {
    const first = lines.findIndex((candidate) => TEMPLATE_LINE.test(candidate) || HELM_SYNTAX.test(candidate));
    return { cause: UNRENDERED_TEMPLATE, line: first < 0 ? line : first };
  }
  for (const [pattern, cause] of TELLTALE_LINES) {
    const first = lines.findIndex((candidate) => pattern.test(candidate));
    if (first >= 0) {
      return { cause, line: first };
    }
  }
  return { cause: `is not valid YAML: ${CLEARER.find(([pattern]) => pattern.test(reason))?.[1] ?? reason}`, line };
}
