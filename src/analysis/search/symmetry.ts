import { cached, distinct } from '../../kubernetes/collections';
import { HOSTNAME_LABEL, OS_LABEL, ZONE_LABEL, labelValue } from '../../kubernetes/labels';
import { requiredNodeTerms, requirementsOf } from '../../kubernetes/selectors';
import { Requirement } from '../../kubernetes/types';
import { ClusterNode } from '../../scheduler/cluster-node';
import { allContainers } from '../../workloads/requests';
import { storageClassOf } from '../../workloads/storage-classes';
import { ZONE_LABELS } from '../../workloads/volumes';
import { Model } from '../model/build-model';

/** Numbers the nodes so that two get the same number if no rule, score or volume can tell them apart. */
export function nodeClasses(
  { simulation, claims, context }: Model,
  singledOut: readonly string[] = [],
): (node: ClusterNode) => number {
  const { cluster } = simulation;
  const specs = distinct(cluster.podSets.types.map(({ spec }) => spec));
  const terms = specs.flatMap((spec) => [
    ...(requiredNodeTerms(spec) ?? []),
    ...(spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution?.map(({ preference }) => preference) ?? []),
  ]);
  const provisionings = context.catalog.all('StorageClass').flatMap(({ object }) => storageClassOf(object).provisioning ?? []);
  const requirements: Requirement[] = [
    ...specs.flatMap(({ nodeSelector }) => requirementsOf({ matchLabels: nodeSelector })),
    ...terms.flatMap(({ matchExpressions = [] }) => matchExpressions),
    ...claims.volumes.flatMap(({ reach = [] }) => reach.flat()),
    ...provisionings.flatMap(({ allowed = [] }) => allowed.flat()),
  ];
  const names = new Set([
    ...singledOut,
    ...specs.map(({ nodeName }) => nodeName),
    ...terms.flatMap(({ matchFields = [] }) => matchFields.flatMap(({ values }) => values)),
  ]);
  const mentioned = new Set(requirements.flatMap(({ key, values = [] }) => values.map((value) => `${key}=${value}`)));
  const topologyKeys = cluster.podSets.types
    .flatMap((type) => [...type.terms.map(({ term }) => term), ...type.spread.map(({ constraint }) => constraint)])
    .map(({ topologyKey }) => topologyKey);
  const wholeValueKeys = new Set([
    ...topologyKeys,
    ZONE_LABEL,
    ...Object.keys(ZONE_LABELS),
    OS_LABEL,
    ...requirements.filter(({ operator }) => operator === 'Gt' || operator === 'Lt').map(({ key }) => key),
  ]);
  const hostnames = cluster.nodes.flatMap(({ labels }) => labelValue(labels, HOSTNAME_LABEL) ?? []);
  if (distinct(hostnames).length === hostnames.length && !provisionings.some(({ staysWith }) => staysWith === HOSTNAME_LABEL)) {
    wholeValueKeys.delete(HOSTNAME_LABEL);
  } else {
    wholeValueKeys.add(HOSTNAME_LABEL);
  }
  const keys = distinct([HOSTNAME_LABEL, ...wholeValueKeys, ...requirements.map(({ key }) => key)]);
  const repositories = new Set(specs.flatMap(allContainers).map(({ image = '' }) => image.split(/[:@]/)[0]));

  const signatureOf = (node: ClusterNode): string =>
    JSON.stringify([
      names.has(node.name) && node.name,
      keys.map((key) => {
        const value = labelValue(node.labels, key);
        return wholeValueKeys.has(key) || mentioned.has(`${key}=${value}`) ? value : value !== undefined;
      }),
      cluster.resources.all.map(({ name }) => [node.capacity.get(name), node.reserved.get(name)]),
      node.taints,
      node.unschedulable,
      simulation.supplier.canGrow && node.pool,
      [...(node.volumeLimits ?? [])],
      node.images?.flatMap((image) => image.names.filter((name) => repositories.has(name.split(/[:@]/)[0]))).sort(),
    ]);
  const bySignature = new Map<string, number>();
  const byNode = new WeakMap<ClusterNode, number>();
  return (node) => cached(byNode, node, () => cached(bySignature, signatureOf(node), () => bySignature.size));
}
