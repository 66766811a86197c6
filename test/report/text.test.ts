import { stripVTControlCharacters } from 'node:util';
import { failing, hostile, orderDependent, passing } from './sample';
import { formatReport } from '../../src/report';

const longestLine = (text: string) => Math.max(...text.split('\n').map((line) => line.length));
const unwrapped = (text: string) => text.replace(/\s+/g, ' ');

test('a finding comes first, with its rule, place, reasons and fixes, and the pools follow', () => {
  const result = failing();
  const [finding] = result.report.findings;
  const text = formatReport(result, 'text');
  expect(text).toMatch(/^✖ Deployment\/shop\/cache: /);
  const parts = [`[${finding.rule}]`, 'dist/shop.k8s.yaml:', finding.explanation[0], 'gpu-a', finding.fixes[0].description, 'Requested in each pool', '✖ Failed'];
  parts.reduce((rest, part) => {
    expect(rest).toContain(part);
    return rest.slice(rest.indexOf(part));
  }, unwrapped(text));
  expect(text).toMatch(/general +3 +63% of 12 +19% of 48Gi +5% of 174/);
});

test('a pass says so, and counts the what-ifs', () => {
  const text = formatReport(passing(), 'text');
  expect(text).toContain('✔ lose: 3 of 3 pass');
  expect(text).toContain('✔ Passed');
});

test('an order-dependent verdict shows both runs', () => {
  expect(unwrapped(formatReport(orderDependent(), 'text'))).toMatch(/fits .*large → \w+.* fails .*large waits/);
});

test.each([60, 80, 110])('no line is longer than %d columns', (width) => {
  for (const result of [failing(), orderDependent(), hostile()]) {
    expect(longestLine(formatReport(result, 'text', { width }))).toBeLessThanOrEqual(width);
  }
});

test('colour is used only on request, and changes nothing else', () => {
  const result = failing();
  const coloured = formatReport(result, 'text', { color: true });
  expect(coloured).toContain('\u001b[31m');
  expect(stripVTControlCharacters(coloured)).toBe(formatReport(result, 'text'));
});

test('control characters in a name cannot drive the terminal', () => {
  const text = formatReport(hostile(), 'text');
  expect(text).not.toContain('\u001b');
  expect(text).toContain('\\u001b[2J');
});

test('a thousand findings take a few screens, unless all are asked for', () => {
  const { report, layout } = failing();
  const findings = Array.from({ length: 1000 }, (_, index) => ({ ...report.findings[0], workload: `Deployment/shop/app-${index}` }));
  const result = { report: { ...report, findings }, layout };
  const text = formatReport(result, 'text');
  expect(text.split('\n').length).toBeLessThan(300);
  expect(text).toMatch(/… and 970 more +\[too-few-nodes\]/);
  expect(formatReport(result, 'text', { verbose: true }).match(/^✖ Deployment/gm)).toHaveLength(1000);
});
