import { Model, buildModel } from './build-model';
import { InputError } from '../../input';
import { FoundPods, findPodSources } from '../../workloads/kinds';
import { validateInventoryObjects, validatePodSources, validateShapes } from '../../workloads/validation';
import { CheckInput } from '../input';

/** Refuses faulty input, and builds the model of the rest. */
export function readInput(input: CheckInput): { model: Model; unchecked: FoundPods['unchecked'] } {
  input.onProgress?.('admitting the pods');
  validateShapes(input.manifests);
  const { sources, unchecked } = findPodSources(input.manifests, input.customKinds);
  validatePodSources(sources);
  validateInventoryObjects(input.inventory.objects);
  if (sources.length === 0) {
    const hint = unchecked.length > 0 ? `; register the kind ${unchecked[0].manifest.object.kind} to have its pods checked` : '';
    throw new InputError(`the manifests hold no workload, so there is nothing to check${hint}`, {
      file: input.manifests[0]?.locate().file,
    });
  }
  return { model: buildModel(input, sources), unchecked };
}
