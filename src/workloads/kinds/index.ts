import { CustomKind } from './custom-kind';
import { PodSource } from './pod-source';
import { KindTable } from './table';
import { Manifest } from '../../input/manifest';
import { idOf } from '../../kubernetes/objects';
import { KubeObject } from '../../kubernetes/types';

export type { CustomKind } from './custom-kind';

export interface FoundPods {
  readonly sources: { manifest: Manifest; source: PodSource }[];
  /** Objects that seem to make pods that we cannot derive. The reason is a clause, such as `it installs manifests that are not here`. */
  readonly unchecked: { manifest: Manifest; reason: string }[];
}

/** Every set of pods that the manifests make, in their order. Throws an InputError for a faulty custom kind. */
export function findPodSources(manifests: readonly Manifest[], customKinds: readonly CustomKind[] = []): FoundPods {
  const table = new KindTable(customKinds);
  const found: FoundPods = { sources: [], unchecked: [] };
  let byId: Map<string, KubeObject> | undefined;
  const lookup = (id: string): KubeObject | undefined => (byId ??= new Map(manifests.map(({ object }) => [idOf(object), object]))).get(id);
  for (const manifest of manifests) {
    const sets = table.podSetsOf(manifest.object, lookup);
    if (typeof sets === 'string') {
      found.unchecked.push({ manifest, reason: sets });
    } else {
      sets.forEach((source) => found.sources.push({ manifest, source }));
    }
  }
  return found;
}
