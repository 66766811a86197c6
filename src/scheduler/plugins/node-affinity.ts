import { FixedFilter, RelativeScore, addScaledToLargest } from './plugin';
import { sumOf } from '../../kubernetes/collections';
import { NODE_NAME_FIELD, matchesNodeTerm, requiredNodeTerms, selectsNode } from '../../kubernetes/selectors';
import { KubernetesVersion } from '../../kubernetes/version';
import { Cluster } from '../cluster';
import { PodType } from '../pod-type';

const REASON = "node(s) didn't match Pod's node affinity/selector";
export const NAME_CONFLICT_REASON = 'pod affinity terms conflict';

export const nodeAffinity: FixedFilter = {
  passes: ({ spec }, node) => selectsNode(spec, node),
  explain: () => [{ kind: 'selector', reason: REASON }],
};

/** If every term names nodes, the scheduler filters only those. */
export function namedNodes({ spec }: PodType): Set<string> | undefined {
  const byTerm = requiredNodeTerms(spec)?.map(({ matchFields = [] }) =>
    matchFields.filter(({ key, operator }) => key === NODE_NAME_FIELD && operator === 'In').map(({ values = [] }) => values));
  if (!byTerm?.every((lists) => lists.length > 0)) {
    return undefined;
  }
  return new Set(byTerm.flatMap(([first, ...rest]) => first.filter((name) => rest.every((names) => names.includes(name)))));
}

/** What the message says of the nodes that were not named, if it counts them at all. */
export function unnamedNodesReason({ minor }: KubernetesVersion): string | undefined {
  if (minor >= 32) {
    return "node(s) didn't satisfy plugin(s) [NodeAffinity]";
  }
  return minor === 30 ? 'node is filtered out by the prefilter result' : undefined;
}

export function nodeAffinityScore({ spec }: PodType, cluster: Cluster): RelativeScore | undefined {
  const preferred = spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
  const liked = preferred && cluster.index.weigh(`preferred ${JSON.stringify(preferred)}`, (node) =>
    sumOf(preferred, ({ weight, preference }) => (matchesNodeTerm(preference, node) ? weight : 0)));
  return liked && { addTo: (candidates, weight) => addScaledToLargest(liked, candidates, weight) };
}
