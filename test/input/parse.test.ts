import fc from 'fast-check';
import { dump } from 'js-yaml';
import { InputError, parseDocuments } from '../../src/input';

const valuesOf = (text: string, file = 'app.yaml') => parseDocuments(text, file).map(({ value }) => value);

function errorOf(text: string, file = 'app.yaml') {
  try {
    parseDocuments(text, file);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return (error as Error).message;
  }
  throw new Error('the text was accepted');
}

describe('YAML is read as Kubernetes reads it', () => {
  test.each([
    ['yes', true], ['Off', false], ['n', false], ['"yes"', 'yes'], ['0644', 420], ['0o17', 15], ['0x1F', 31], ['1_000', 1000], ['1e3', 1000],
    ['08', 8], ['-.5', -0.5], ['12:30', '12:30'], ['2024-01-02', '2024-01-02'], ['1.2.3', '1.2.3'], ['500m', '500m'], ['=', '='], ['!!str 1', '1'],
  ])('%s is %p', (scalar, value) => {
    expect(valuesOf(`a: ${scalar}`)).toEqual([{ a: value }]);
  });

  test('empty documents and comments are left out', () => {
    expect(valuesOf('---\n# nothing\n---\na: 1\n...\n---\n---\nb: 2\n---\n')).toEqual([{ a: 1 }, { b: 2 }]);
  });

  test('a merged key may be overridden', () => {
    expect(valuesOf('a: &a {x: 1, z: 2}\nb:\n  <<: *a\n  z: 3')).toEqual([{ a: { x: 1, z: 2 }, b: { x: 1, z: 3 } }]);
  });

  test('null fields are dropped, but a label without a value is an empty one', () => {
    const text = 'affinity:\nlabels:\n  infra:\nnodeSelector:\n  matchLabels:\nvalues: [~]';
    expect(valuesOf(text)).toStrictEqual([{ labels: { infra: '' }, nodeSelector: {}, values: [''] }]);
  });

  test('brackets and quotes may go on at any indentation', () => {
    const [document] = parseDocuments('a:\n  args: [\n  "x\ny",\n  ]\nb: 1', 'app.yaml');
    expect(document.value).toEqual({ a: { args: ['x y'] }, b: 1 });
    expect(document.locate(['b']).line).toBe(6);
  });

  test('a key may be repeated only with the same value', () => {
    expect(valuesOf('a: {b: 1}\na: {b: 1}')).toEqual([{ a: { b: 1 } }]);
    expect(errorOf('a: 1\nb: 1\na: 2')).toMatch(/^app.yaml:3: .*given twice/);
  });

  test('files that were joined end to end may each bring a byte order mark', () => {
    expect(valuesOf('\uFEFFa: 1\r\n---\r\n\uFEFFb: 2\r\n')).toEqual([{ a: 1 }, { b: 2 }]);
  });

  test('a directive stays with its document', () => {
    expect(valuesOf(`%YAML 1.1\n---\na: ${'x'.repeat(20_000)}`)).toHaveLength(1);
  });

  test('a key named __proto__ is an ordinary key', () => {
    const [value] = valuesOf('__proto__: {kind: Pod}') as object[];
    expect(Object.keys(value)).toEqual(['__proto__']);
    expect('kind' in value).toBe(false);
  });
});

describe('JSON', () => {
  test.each(['{"a":1}{"a":2}', '{"a":1}\n{"a":2}\n', '---\n{"a":1}\n---\n# two\n{"a":2}', '{a: 1}\n---\n{a: 2}', '{"a":1}\n---\na: 2'])('%j holds two values', (text) => {
    expect(valuesOf(text)).toEqual([{ a: 1 }, { a: 2 }]);
  });

  test.each([
    ['{\n"a": 1,\n}', /^app.json:3: is not valid JSON/],
    ['{\n"first": "one",\n"a": [1,\n],\n"last": "one"\n}', /^app.json:4: .*trailing commas/],
    ['{\n"a": [1,\n2', /^app.json:3: .*ends too early/],
  ])('%j is refused with its line', (text, message) => {
    expect(errorOf(text, 'app.json')).toMatch(message);
  });
});

describe('a fault names its line and cause', () => {
  test.each([
    ['a: 1\nreplicas: {{ .Values.replicas }}', /:2: is a template that has not been rendered/],
    ['{{- if .Values.enabled }}\na: 1\n{{- end }}', /:1: is a template/],
    ['a:\n\tb: 1', /:2: .*tab/],
    ['a: 1\nb: "open\nc: 1\nd: 2\n', /:3: .*not closed/],
    ['a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> main', /merge conflict/],
    ['a:\n\u00a0\u00a0b: 1', /:2: .*no-break/],
    ['a: 1\nb:\u00a01\nc: 1', /:2: .*no-break/],
    ['```yaml\na: 1\n```', /:1: .*Markdown/],
    ['// note\n{\n"a": 1\n}', /:1: .*comment/],
    ['a\0:\0', /:1: .*UTF-16 without a byte order mark/],
  ])('%j', (text, message) => {
    expect(errorOf(text)).toMatch(message);
  });

  test.each([
    ['password: *hunter2', 'app.yaml'], ['password: !hunter2 x', 'app.yaml'], ['password: hunter2: x', 'app.yaml'], ['{"password": hunter2}', 'app.json'],
  ])('%j is refused without its content', (text, file) => {
    expect(errorOf(text, file)).not.toContain('hunter');
  });
});

describe('limits', () => {
  test('aliases that multiply are refused', () => {
    const levels = Array.from({ length: 30 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}, *l${level}]`);
    expect(errorOf(['l0: &l0 some-long-text', ...levels].join('\n'))).toMatch(/aliases expand/);
  });

  test('aliases that multiply are refused under a repeated key too', () => {
    const levels = (name: string) => [`${name}0: &${name}0 text`, ...Array.from({ length: 40 }, (_, level) => (
      `${name}${level + 1}: &${name}${level + 1} [*${name}${level}, *${name}${level}]`
    ))];
    expect(errorOf([...levels('a'), ...levels('b'), 'c: *a40', 'c: *b40'].join('\n'))).toMatch(/aliases expand|given twice/);
  });

  test.each([['a: &a [*a]', 'app.yaml'], [`a: ${'['.repeat(5000)}`, 'app.yaml'], ['['.repeat(50_000) + ']'.repeat(50_000), 'app.json']])(
    'endless nesting is refused (%#)',
    (text, file) => expect(errorOf(text, file)).toMatch(/limit of 100 levels/),
  );

  test('one huge YAML document is refused', () => {
    expect(errorOf('a: 1\n'.repeat(4_000_000))).toMatch(/limit of 16 MiB/);
  });
});

describe('lines', () => {
  const objects = (count: number) => Array.from({ length: count }, (_, index) => ({ metadata: { name: `name-${index}`, note: 'x'.repeat(500) } }));
  const lineOf = (text: string, line: number | undefined) => text.split('\n')[line! - 1];

  test('are right in each of many documents', () => {
    const text = objects(200).map((object) => dump(object)).join('---\n');
    parseDocuments(text, 'app.yaml').forEach((document, index) => {
      expect(lineOf(text, document.locate(['metadata', 'name']).line)).toBe(`  name: name-${index}`);
    });
  });

  test.each([true, false])('are right in a large list, which is read whole (items not indented: %p)', (seqNoIndent) => {
    const list = { apiVersion: 'v1', items: objects(2500), kind: 'List' };
    const text = dump(list, { seqNoIndent });
    const [document] = parseDocuments(text, 'dump.yaml');
    expect(document.value).toEqual(list);
    expect(lineOf(text, document.locate(['items', 2222, 'metadata', 'name']).line)).toMatch(/name: name-2222$/);
  });

  test('a large list may share anchors between its items', () => {
    const shared = { cpu: 1 };
    const list = { items: objects(2500).map((object) => ({ ...object, shared })) };
    expect(valuesOf(dump(list))).toEqual([list]);
  });

  test('a missing field has the line of its parent', () => {
    expect(parseDocuments('a: 1\nb:\n  c: 1', 'app.yaml')[0].locate(['b', 'd', 0])).toEqual({ file: 'app.yaml', line: 2 });
  });

  test('any value reads back from YAML and JSON, and a field after it is found on its line', () => {
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof({ maxDepth: 3 }, fc.string(), fc.integer(), fc.boolean(), fc.array(tie('tree')), tie('map')),
      map: fc.dictionary(fc.string(), tie('tree'), { noNullPrototype: true }),
    }));
    fc.assert(fc.property(tree, fc.boolean(), (before, asJson) => {
      const value = { before, list: [before, { marker: 1 }] };
      const text = asJson ? JSON.stringify(value, undefined, '\t') : dump(value, { noRefs: true });
      const [document] = parseDocuments(text, 'app');
      expect(document.value).toEqual(value);
      expect(lineOf(text, document.locate(['list', 1, 'marker']).line)).toMatch(/marker"?: 1$/);
    }), { seed: 1, numRuns: 300 });
  });
});
