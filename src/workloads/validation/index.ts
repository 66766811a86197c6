import { derivedPodFaults } from './derived-pods';
import { FaultList } from './fault-list';
import { ANY_OBJECT, identityFaults, shapeOf } from './object-shapes';
import { fault } from './shape';
import { faultsOf } from './walker';
import { LIMITS, Manifest, formatLocation } from '../../input';
import { PodSource } from '../kinds/pod-source';

/** Refuses what the API server would refuse in the fields that bear on placement. It comes before anything else reads the manifests. */
export function validateShapes(manifests: readonly Manifest[]): void {
  const faults = new FaultList();
  for (const manifest of manifests) {
    const { object } = manifest;
    const shape = shapeOf(object);
    faults.add(manifest, shape ? faultsOf(object, shape, 'strict') : [...identityFaults(object), ...faultsOf(object, ANY_OBJECT, 'lenient')]);
  }
  faults.throwIfAny();
}

/** Refuses faults in the pods of custom resources, a workload that is given twice, and more replicas than the limits. */
export function validatePodSources(sources: readonly { readonly manifest: Manifest; readonly source: PodSource }[]): void {
  const faults = new FaultList();
  const firstById = new Map<string, Manifest>();
  let replicas = 0;
  for (const { manifest, source } of sources) {
    if (!shapeOf(manifest.object)) {
      faults.add(manifest, derivedPodFaults(manifest.object, source));
    }
    const first = firstById.get(source.id);
    if (first) {
      faults.add(manifest, [fault(`${source.id} is given twice; it is also at ${formatLocation(first.locate())}`)]);
    } else if (manifest.object.metadata?.name !== undefined) {
      firstById.set(source.id, manifest);
    }
    const before = replicas;
    replicas += Number.isInteger(source.replicas) ? source.replicas : 0;
    if (before <= LIMITS.replicas && replicas > LIMITS.replicas) {
      const cause = `with these ${source.replicas} replicas, the manifests ask for more than the limit of ${LIMITS.replicas} pods`;
      faults.add(manifest, [fault(cause, ...source.paths.replicas ?? [])]);
    }
  }
  faults.throwIfAny();
}

/** Refuses only what the checker could not read: a live cluster has accepted these objects, perhaps in a later release. */
export function validateInventoryObjects(objects: readonly Manifest[]): void {
  const faults = new FaultList();
  for (const manifest of objects) {
    faults.add(manifest, faultsOf(manifest.object, shapeOf(manifest.object) ?? ANY_OBJECT, 'lenient'));
  }
  faults.throwIfAny();
}
