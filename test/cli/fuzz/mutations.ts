import { dump } from 'js-yaml';
import { parseDocuments } from '../../../src/input';
import { FieldPath, valueAt, withValueAt } from '../../../src/kubernetes/objects';
import { Random } from '../../../src/kubernetes/random';

const ODD_VALUES: readonly unknown[] = [
  null, true, 0, 1, 7, -1, 0.5, 2000, 2 ** 31 - 1, 1e30, '', ' ', '0', '5', '0%', '100%', '999999%', '1m', '7Ei', '1e99', '1.5Gi', 'web', 'default',
  'constructor', '__proto__', 'toString', 'a/b/c', 'x'.repeat(300), '<script>', '\u001b[2J', '{{ .Values.x }}', 'Exists', 'NoExecute', 'NotIn',
  [], [null], [[]], [{}], ['a'], [1], {}, { a: 'b' }, { a: {} }, { constructor: '1' },
];
const ODD_KEYS = ['constructor', '__proto__', 'toString', 'length', '', 'items', 'spec', 'kind'];
const ODD_TEXT = [...'\t\n\0 :-#&*!|>[]{}"\'%@,?\u00a0\ufeff', '\n---\n', '\n...\n', '<<: ', '&a ', '*a '];

function pathsIn(value: unknown, path: FieldPath = []): FieldPath[] {
  const parts = Array.isArray(value) ? [...value.entries()] : typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return parts.flatMap(([step, part]) => [[...path, step], ...pathsIn(part, [...path, step])]);
}

/** Changes one field: its value, its name or its place. */
export function mutateValue<T>(root: T, random: Random): T {
  const paths = pathsIn(root);
  if (paths.length === 0) {
    return root;
  }
  const path = random.pick(paths);
  const value = valueAt(root, path);
  const name = path.at(-1)!;
  const without = withValueAt(root, path, undefined);
  const alike = paths.map((other) => valueAt(root, other)).filter((other) => typeof other === typeof value);
  return random.pick([
    () => withValueAt(root, path, random.pick(ODD_VALUES)),
    () => withValueAt(root, path, random.pick(ODD_VALUES.filter((odd) => typeof odd === typeof value))),
    () => withValueAt(root, path, random.pick(alike)),
    () => without,
    () => withValueAt(root, path, Array.isArray(value) ? [...value, ...value] : [value ?? null]),
    () => (typeof name === 'number' ? without : withValueAt(without, [...path.slice(0, -1), random.pick([name.slice(1), ...ODD_KEYS])], value)),
  ])();
}

function mutateCharacters(text: string, random: Random): string {
  const at = random.below(text.length);
  const lines = text.split('\n');
  const line = random.below(lines.length);
  const withLines = (...replacement: string[]) => [...lines.slice(0, line), ...replacement, ...lines.slice(line + 1)].join('\n');
  return random.pick([
    () => text.slice(0, at),
    () => text.slice(0, at) + text.slice(at + 1 + random.below(8)),
    () => text.slice(0, at) + random.pick(ODD_TEXT) + text.slice(at),
    () => withLines(),
    () => withLines(lines[line], random.pick(lines)),
    () => withLines(random.pick([`  ${lines[line]}`, lines[line].replace('  ', '')])),
  ])();
}

/** Most changes keep the syntax whole, so that they reach past the parser. */
export function mutateFile(text: string, name: string, random: Random): string {
  if (name.endsWith('.txt') || random.below(5) === 0) {
    return mutateCharacters(text, random);
  }
  let documents = parseDocuments(text, name).map(({ value }) => value);
  do {
    documents = mutateValue(documents, random);
  } while (random.below(4) === 0);
  const asJson = random.below(4) === 0;
  const changed = documents.map((value) => (asJson ? `${JSON.stringify(value, undefined, 1)}\n` : dump(value, { noRefs: true }))).join('---\n');
  return random.below(10) === 0 ? mutateCharacters(changed, random) : changed;
}
