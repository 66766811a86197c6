import { isDeepStrictEqual } from 'node:util';
import { FAILSAFE_SCHEMA, NOT_RESOLVED, boolYaml11Tag, defineScalarTag, mapTag, mergeTag, nullYaml11Tag } from 'js-yaml';

const PREFIXED_INTEGER = /^0(?:x[\da-f]+|o?[0-7]+|b[01]+)$/i;
const DECIMAL = /^(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

// Kubernetes reads YAML 1.1 but for its base-60 numbers (`12:30`), and also takes `0o17` and `1e3`.
function resolveNumber(source: string): number | typeof NOT_RESOLVED {
  const digits = source.replace(/^[-+]|_/g, '');
  const amount = PREFIXED_INTEGER.test(digits) ? Number(digits.replace(/^0(?=\d)/, '0o')) : DECIMAL.test(digits) ? Number(digits) : NaN;
  if (!Number.isFinite(amount)) {
    return NOT_RESOLVED;
  }
  return source[0] === '-' ? 0 - amount : amount;
}

const loadOnly = { identify: (): boolean => false };

/** Scalars as Kubernetes reads them: `yes` is true, `0644` is octal, and dates stay text. */
export const KUBERNETES_SCHEMA = FAILSAFE_SCHEMA.withTags(
  nullYaml11Tag,
  boolYaml11Tag,
  mergeTag,
  defineScalarTag('tag:yaml.org,2002:float', { ...loadOnly, resolve: resolveNumber, implicit: true, implicitFirstChars: [...'+-.0123456789'] }),
  defineScalarTag('tag:yaml.org,2002:int', { ...loadOnly, resolve: resolveNumber }),
  ['binary', 'timestamp'].map((name) => defineScalarTag(`tag:yaml.org,2002:${name}`, { ...loadOnly, resolve: (source) => source })),
);

/** Also takes a key twice with the same value, as Helm charts often write labels. */
export const REPEATED_KEYS_SCHEMA = KUBERNETES_SCHEMA.withTags({
  ...mapTag,
  addPair: (fields: Record<string, unknown>, key: unknown, value: unknown): string => (
    mapTag.has(fields, key) && !isDeepStrictEqual(mapTag.get(fields, key), value)
      ? 'duplicated mapping key'
      : mapTag.addPair(fields, key, value)
  ),
});
