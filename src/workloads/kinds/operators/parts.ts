import { HOSTNAME_LABEL } from '../../../kubernetes/labels';
import { ClaimSpec, ClaimTemplate, Container, Labels, PodAffinity, ResourceRequirements, UpdateStrategy } from '../../../kubernetes/types';

// Pieces that several operators put into the pods that they make.

export const CLUSTER_CRITICAL = 'system-cluster-critical';

export function requesting(cpu: string, memory: string): ResourceRequirements {
  return { requests: { cpu, memory } };
}

export function container(name: string, resources: ResourceRequirements | undefined): Container {
  return resources ? { name, resources } : { name };
}

/** The user's containers, which replace the fields of the operator's by name, and then the rest of the operator's. */
export function mergeContainers(generated: readonly Container[], given: readonly Container[]): Container[] {
  const merged = given.map((own) => ({ ...generated.find(({ name }) => name === own?.name), ...own }));
  return [...merged, ...generated.filter(({ name }) => !merged.some((own) => own.name === name))];
}

export function requiredApart(matchLabels: Labels, topologyKey = HOSTNAME_LABEL): PodAffinity {
  return { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey, labelSelector: { matchLabels } }] };
}

export function preferredApart(matchLabels: Labels, topologyKey = HOSTNAME_LABEL): PodAffinity {
  return { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: { topologyKey, labelSelector: { matchLabels } } }] };
}

export function rolling(rollingUpdate: UpdateStrategy['rollingUpdate']): UpdateStrategy {
  return { type: 'RollingUpdate', rollingUpdate };
}

export function claim(name: string, spec: ClaimSpec | undefined): ClaimTemplate {
  return { metadata: { name }, spec: { accessModes: ['ReadWriteOnce'], ...spec } };
}

export function sizedClaim(name: string, storage: string | undefined, storageClassName: string | undefined, rest?: ClaimSpec): ClaimTemplate {
  return claim(name, {
    ...rest,
    ...(storage === undefined ? {} : { resources: { requests: { storage } } }),
    ...(storageClassName === undefined ? {} : { storageClassName }),
  });
}
