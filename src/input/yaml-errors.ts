import { LIMITS } from './limits';

const HELM_SYNTAX = /\{\{-?\s*(?:\$?\.(?:Values|Release|Chart|Capabilities)\b|include\s|toYaml\s)/;

export const UNRENDERED_TEMPLATE = 'is a template that has not been rendered; check its output, as in `helm template CHART | cdk8s-placement check - …`';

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

export function describeYamlFault(reason: string, faultyLine: string, text: string): string {
  if (/^[^"'#]*\{\{/.test(faultyLine) || HELM_SYNTAX.test(text)) {
    return UNRENDERED_TEMPLATE;
  }
  if (/^(?:<{7}|={7}|>{7})/.test(faultyLine) || /^<{7} /m.test(text)) {
    return 'has a merge conflict that is not resolved';
  }
  const cause = /^ *[\u00a0\u2000-\u200b\u3000]/.test(faultyLine)
    ? 'it is indented with no-break or other special spaces, as a copy from a web page leaves them'
    : CLEARER.find(([pattern]) => pattern.test(reason))?.[1];
  return `is not valid YAML: ${cause ?? reason}`;
}
