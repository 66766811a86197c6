import { dump } from 'js-yaml';
import { FAULTY, VALID, workload } from './faulty-manifests';
import { manifestsOf, parseDocuments } from '../../../src/input';
import { CustomKind, findPodSources } from '../../../src/workloads/kinds';
import { validateInventoryObjects, validatePodSources, validateShapes } from '../../../src/workloads/validation';

const read = (...objects: object[]) => manifestsOf(parseDocuments(objects.map((object) => dump(object, { noRefs: true })).join('---\n'), 'app.yaml'));

const WORKER: CustomKind = { apiGroup: 'example.com', kind: 'Worker', replicasPath: 'spec.size', nodeSelectorPath: 'spec.placement.nodeSelector' };
const worker = (spec: object) => ({ apiVersion: 'example.com/v1', kind: 'Worker', metadata: { name: 'w' }, spec });

function validate(...objects: object[]) {
  const manifests = read(...objects);
  validateShapes(manifests);
  validatePodSources(findPodSources(manifests, [WORKER]).sources);
}

test.each(FAULTY)('a faulty manifest is refused with: %s', (message, object) => {
  expect(() => validate(object)).toThrow(message);
});

test.each(VALID)('an odd but valid manifest passes (%#)', (object) => {
  expect(() => validate(object)).not.toThrow();
});

test('fields of later releases, and slips that have no bearing on placement, pass', () => {
  expect(() => validate(workload('Deployment', '', 'workloadRef: {name: a}', 'imagePullPolcy: Always'))).not.toThrow();
});

test('a claim template without a name is refused, since no pod could be made', () => {
  expect(() => validate(workload('StatefulSet', 'volumeClaimTemplates: [{spec: {}}]'))).toThrow('volumeClaimTemplates[0].metadata.name: is required');
});

test('a custom resource may share the name of a built-in kind', () => {
  expect(() => validate({ apiVersion: 'batch.volcano.sh/v1alpha1', kind: 'Job', metadata: { name: 'a' }, spec: { tasks: [] } })).not.toThrow();
});

test('all faults are listed at once, each with its file, line, object and path', () => {
  expect(() => validate(workload('Deployment', 'replicas: -1'), workload('StatefulSet', '', 'hostNetwork: "true"'))).toThrow([
    'app.yaml:17: Deployment web: spec.replicas: must be from 0 to 2147483647, not -1',
    'app.yaml:35: StatefulSet web: spec.template.spec.hostNetwork: must be true or false, without quotes, not "true"',
  ].join('\n'));
});

test('a flood of faults is cut short', () => {
  expect(() => validate(...Array(50).fill(workload('Deployment', 'replicas: -1')))).toThrow(/^(.*\n){20}… and more$/);
});

test('text in the place of a structure is not shown, since it may be secret', () => {
  expect(() => validate(workload('Deployment', '', 'containers: [PASSWORD=hunter2]'))).toThrow(/must be a map, not text$/);
});

test('a workload that is given twice is refused with both places', () => {
  expect(() => validate(workload('Deployment'), workload('Deployment'))).toThrow(/^app.yaml:18: .*given twice; it is also at app.yaml:1$/);
});

test('more replicas than the limit are refused', () => {
  expect(() => validate(workload('Deployment', 'replicas: 300000'), workload('StatefulSet', 'replicas: 300000'))).toThrow('limit of 500000 pods');
});

test.each([
  [{ size: 'three' }, 'app.yaml:6: Worker w: spec.size: must be a whole number'],
  [{ placement: { nodeSelector: { gpu: 3080 } } }, 'app.yaml:8: Worker w: spec.placement.nodeSelector.gpu: must be text'],
  [{ placement: { nodeSelecter: {} } }, 'spec.placement.nodeSelecter: is not a field; did you mean nodeSelector?'],
  [{ placment: {} }, 'spec.placment: is not a field; did you mean placement?'],
])('the pods of a custom resource with %j are refused', (spec, message) => {
  expect(() => validate(worker(spec))).toThrow(message);
});

test("an operator's other selectors are not taken for slips", () => {
  expect(() => validate(worker({ placement: { ruleSelector: {}, podSelector: {} } }))).not.toThrow();
});

describe('an inventory', () => {
  const pod = (spec: object) => read({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' }, spec });

  test('may hold fields and values of a later release', () => {
    expect(() => validateInventoryObjects(pod({ tolerations: [{ key: 'a', operator: 'Gt', value: '1', future: true }] }))).not.toThrow();
  });

  test('may not hold what the checker cannot read', () => {
    expect(() => validateInventoryObjects(pod({ containers: [{ resources: { requests: { cpu: 'two' } } }] }))).toThrow('app.yaml:9: Pod a: ');
  });
});
