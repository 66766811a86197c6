import { distinct, distinctBy } from '../../kubernetes/collections';
import { labelValue } from '../../kubernetes/labels';
import { matchesRequirement, requiredNodeTerms, requirementsOf } from '../../kubernetes/selectors';
import { likelyIntent } from '../../kubernetes/spelling';
import { formatTaint } from '../../kubernetes/taints';
import { PodSpec, Requirement, Taint, Toleration } from '../../kubernetes/types';
import { ClusterNode } from '../../scheduler/cluster-node';

/** Keys that mean the same in different releases or distributions. */
const SYNONYMS = [
  ['node-role.kubernetes.io/master', 'node-role.kubernetes.io/control-plane'],
  ['beta.kubernetes.io/arch', 'kubernetes.io/arch'],
  ['beta.kubernetes.io/os', 'kubernetes.io/os'],
  ['beta.kubernetes.io/instance-type', 'node.kubernetes.io/instance-type'],
  ['failure-domain.beta.kubernetes.io/zone', 'topology.kubernetes.io/zone'],
  ['failure-domain.beta.kubernetes.io/region', 'topology.kubernetes.io/region'],
];

/** A requirement that no node meets, and what the nodes have instead. */
export interface LabelMiss {
  readonly requirement: Requirement;
  /** The key that the nodes use, if they have it or one like it. */
  readonly key?: string;
  readonly values: readonly string[];
  /** The label that was most likely meant. */
  readonly meant?: { readonly key: string; readonly value: string };
}

export function similarKey(key: string, known: readonly string[]): string | undefined {
  const synonym = SYNONYMS.find((keys) => keys.includes(key))?.find((other) => other !== key && known.includes(other));
  return known.includes(key) ? key : (synonym ?? likelyIntent(key, known) ?? known.find((other) => other.endsWith(`/${key}`)));
}

export function labelKeysOf(nodes: readonly ClusterNode[]): string[] {
  return distinct(nodes.flatMap(({ labels }) => Object.keys(labels)));
}

export function nodeRequirementsOf(spec: PodSpec): Requirement[] {
  return [
    ...requirementsOf({ matchLabels: spec.nodeSelector }),
    ...(requiredNodeTerms(spec)?.flatMap(({ matchExpressions = [] }) => matchExpressions) ?? []),
  ];
}

export function labelMisses(requirements: readonly Requirement[], nodes: readonly ClusterNode[]): LabelMiss[] {
  return requirements
    .filter((requirement) => !nodes.some(({ labels }) => matchesRequirement(requirement, labels)))
    .map((requirement) => {
      const key = similarKey(requirement.key, labelKeysOf(nodes));
      const values = key === undefined ? [] : distinct(nodes.flatMap(({ labels }) => labelValue(labels, key) ?? []));
      const wanted = requirement.values ?? [];
      const value =
        wanted.map((each) => (values.includes(each) ? each : likelyIntent(each, values))).find((each) => each !== undefined) ??
        (values.length === 1 ? values[0] : undefined);
      const isPositive = requirement.operator === 'In' || requirement.operator === 'Exists';
      return { requirement, key, values, meant: isPositive && key !== undefined && value !== undefined ? { key, value } : undefined };
    });
}

/** Sentences on tolerations that nearly match a taint. */
export function tolerationMisses(taints: readonly Taint[], tolerations: readonly Toleration[]): string[] {
  return distinctBy(taints, formatTaint).flatMap((taint) => {
    const near = tolerations.find(({ key }) => key && similarKey(key, [taint.key]));
    if (!near) {
      return [];
    }
    const differences = [
      near.key !== taint.key && `the key ${near.key}`,
      near.operator !== 'Exists' && (near.value ?? '') !== (taint.value ?? '') && `the value "${near.value ?? ''}"`,
      near.effect && near.effect !== taint.effect && `the effect ${near.effect}`,
    ];
    return `Its toleration has ${differences.filter(Boolean).join(' and ')}, but the taint is ${formatTaint(taint)}.`;
  });
}
