import { KubeObject } from '../../../src/kubernetes/types';
import { FAULTY, VALID } from '../../workloads/validation/faulty-manifests';
import { ApiError, ControlPlane } from '../control-plane';

let cluster: ControlPlane;

beforeAll(async () => {
  cluster = await ControlPlane.start({ kubelet: false, controllers: false, scheduler: false });
});

afterAll(() => cluster?.stop());

// As kubectl would, by the object's own apiVersion and kind.
function dryRun(object: KubeObject) {
  const api = `${object.apiVersion.includes('/') ? 'apis' : 'api'}/${object.apiVersion}`;
  const collection = object.kind.endsWith('Class') ? `${object.kind.toLowerCase()}es` : `namespaces/default/${object.kind.toLowerCase()}s`;
  return cluster.api('POST', `/${api}/${collection}?fieldValidation=Strict&dryRun=All`, object);
}

test.each(FAULTY)('the API server also refuses what we refuse with: %s', async (_message, object) => {
  await expect(dryRun(object)).rejects.toBeInstanceOf(ApiError);
});

test.each(VALID)('the API server also accepts an odd manifest that we accept (%#)', async (object) => {
  await expect(dryRun(object)).resolves.toMatchObject({ kind: object.kind });
});
