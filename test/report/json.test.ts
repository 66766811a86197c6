import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020';
import { failing, orderDependent, passing } from './sample';
import { CheckResult, checkManifests } from '../../src/analysis/check';
import { readCheckInput } from '../../src/cli/check-input';
import { formatReport } from '../../src/report';

const CASES = join(__dirname, '../fixtures/cases');

// Users' validators must let later fields pass. Ours refuses them, so that the schema cannot fall behind the report.
const schema = JSON.parse(readFileSync(join(__dirname, '../../docs/schemas/report.schema.json'), 'utf8'), (_key, value) => (
  value?.properties ? { ...value, additionalProperties: false } : value
));
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);

function faultsOf(result: CheckResult) {
  validate(JSON.parse(formatReport(result, 'json')));
  return validate.errors ?? [];
}

function checkFiles(manifests: string, inventory: string) {
  const whatIfs = { loseAnyNode: true, drainEachNode: true, peak: true };
  return checkManifests({ ...readCheckInput([manifests], { inventory: [inventory] }), options: { whatIfs } });
}

test.each(Object.entries({ failing, passing, orderDependent }))('the schema describes a report that is %s', (_name, result) => {
  expect(faultsOf(result())).toEqual([]);
});

test('the schema describes accepted findings', () => {
  const result = failing({ accept: failing().report.findings.map(({ rule, workload }) => ({ rule, workload, reason: 'known' })) });
  expect(result.report.accepted).not.toEqual([]);
  expect(faultsOf(result)).toEqual([]);
});

test('the schema describes autoscaled pools', () => {
  const result = checkFiles(join(__dirname, '../cli/fuzz/rich-app.yaml'), join(__dirname, '../cli/fuzz/short-inventory.yaml'));
  expect(result.report.autoscaling).not.toEqual([]);
  expect(faultsOf(result)).toEqual([]);
});

test.each(readdirSync(CASES).filter((_name, index) => index % 4 === 0))('the schema describes the report of %s', (name) => {
  expect(faultsOf(checkFiles(join(CASES, name, 'workloads.yaml'), join(CASES, name, 'nodes.yaml')))).toEqual([]);
});
