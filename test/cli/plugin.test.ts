import { join } from 'node:path';
import { ValidationContext } from 'cdk8s-cli/plugins';
import { PlacementValidation } from '../../src/cli/plugin';
import { scratchFolder } from '../input/scratch';
import { NODES, SHOP, deployment, yamlOf } from '../report/sample';

function validate(objects: object[], properties = {}) {
  const folder = scratchFolder({ 'nodes.yaml': yamlOf(NODES), 'app.yaml': yamlOf(objects), 'empty.yaml': '' });
  const manifests = ['app.yaml', 'empty.yaml'].map((name) => join(folder, name));
  const context = new ValidationContext(manifests, 'cdk8s-placement', '0.1.0', { cache: { path: 'shop/cache' } });
  jest.spyOn(context.logger, 'log').mockImplementation();
  new PlacementValidation({ inventory: [join(folder, 'nodes.yaml')], ...properties }).validate(context);
  return context.report.toJson();
}

test('an app that fits succeeds, beside the empty file of an empty chart', () => {
  expect(validate([deployment('web')])).toMatchObject({ summary: { status: 'success' }, violations: [] });
});

test('a finding is a violation with its construct and its fixes', () => {
  const { summary, violations } = validate(SHOP);
  expect(summary.status).toBe('failure');
  expect(violations[0]).toMatchObject({ violatingConstructs: [{ constructPath: 'shop/cache' }], fix: expect.stringMatching(/add 1 node/i) });
});

test('the default namespace applies', () => {
  const { violations } = validate([{ ...SHOP[0], metadata: { name: 'cache' } }], { defaultNamespace: 'team' });
  expect(violations[0].recommendation).toMatch(/^Deployment\/team\/cache/);
});

test('what-ifs apply', () => {
  expect(validate([deployment('web')], { whatIfs: { scale: { 'Deployment/shop/web': 500 } } }).summary.status).toBe('failure');
});

test.each([
  [{ whatIfs: { loseAnyzone: true } }, 'properties.whatIfs.loseAnyzone: is not a field; did you mean loseAnyZone?'],
  [{ kubernetesVersion: 1.3 }, 'must be in quotes'],
  [{ inventory: undefined }, 'properties.inventory: is required'],
])('the properties %j fail with the cause', (properties, message) => {
  expect(validate([deployment('web')], properties)).toMatchObject({
    summary: { status: 'failure' },
    violations: [{ ruleName: 'bad-input', recommendation: expect.stringContaining(message) }],
  });
});
