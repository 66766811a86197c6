import { failing, hostile, passing } from './sample';
import { FailOn } from '../../src/analysis/options';
import { formatReport } from '../../src/report';

const accepted = () => failing({
  whatIfs: { rollouts: false },
  accept: [{ rule: 'too-few-nodes', workload: 'Deployment/shop/cache', reason: 'nodes are on order' }],
});

describe('SARIF', () => {
  test('a result has its described rule, file and line', () => {
    const result = failing();
    const [finding] = result.report.findings;
    const { version, runs: [run] } = JSON.parse(formatReport(result, 'sarif'));
    expect(version).toBe('2.1.0');
    expect(run.results[0]).toMatchObject({
      ruleId: finding.rule,
      level: 'error',
      message: { text: expect.stringContaining(finding.fixes[0].description) },
      locations: [{ physicalLocation: { artifactLocation: { uri: 'dist/shop.k8s.yaml' }, region: { startLine: finding.location.line } } }],
    });
    expect(run.tool.driver.rules[run.results[0].ruleIndex]).toMatchObject({ id: finding.rule, shortDescription: { text: expect.any(String) } });
  });

  test('an accepted finding is suppressed, with its reason', () => {
    const { runs: [run] } = JSON.parse(formatReport(accepted(), 'sarif'));
    expect(run.results[0].suppressions).toEqual([{ kind: 'external', justification: 'nodes are on order' }]);
  });
});

describe('JUnit', () => {
  const occurrences = (xml: string, tag: string) => xml.split(`<${tag} `).length - 1;

  test('the totals are those of the test cases, and only errors fail by default', () => {
    const result = failing();
    const xml = formatReport(result, 'junit');
    const errors = result.report.findings.filter(({ severity }) => severity === 'error').length;
    expect(occurrences(xml, 'failure')).toBe(errors);
    expect(xml).toContain(`tests="${occurrences(xml, 'testcase')}" failures="${errors}"`);
    expect(xml).toContain('<testcase classname="Deployment/shop/web" name="every pod gets a node"></testcase>');
  });

  test('no test fails where the check passes', () => {
    expect(formatReport(passing(), 'junit')).toContain('failures="0"');
    expect(formatReport(failing(), 'junit', { failOn: FailOn.NEVER })).toContain('failures="0"');
    expect(formatReport(accepted(), 'junit')).toContain('<skipped message="nodes are on order"/>');
  });
});

test.each(['junit', 'html'] as const)('a name stays text in %s', (format) => {
  const source = formatReport(hostile(), format);
  expect(source).toContain('&lt;script&gt;document.title=&quot;run&quot;&lt;/script&gt;&amp;&#39;\\u001b[2J');
  expect(source).not.toContain('<script>document');
});
