import { PodRefused } from './refusal';
import { Manifest } from '../../input';
import { formatLabel, labelValue } from '../../kubernetes/labels';
import { nameOf, valueAt } from '../../kubernetes/objects';
import { Labels, PodSpec } from '../../kubernetes/types';
import { Context } from '../context';

const OPENSHIFT_ANNOTATION = 'openshift.io/node-selector';
const PLUGIN_ANNOTATION = 'scheduler.alpha.kubernetes.io/node-selector';

/** The node labels that a namespace forces on its pods, and the object that says so. */
export function namespaceNodeSelector(
  namespace: string,
  { catalog, assumptions }: Context,
): { labels: Labels; by: Manifest } | undefined {
  const annotations = catalog.metadataOfNamespace(namespace, 'annotations');
  if (PLUGIN_ANNOTATION in annotations) {
    assumptions.add(
      `Namespace ${namespace} has the annotation ${PLUGIN_ANNOTATION}, so the PodNodeSelector admission plugin is taken to be on.`,
    );
  }
  const annotated = annotations[PLUGIN_ANNOTATION] ?? annotations[OPENSHIFT_ANNOTATION];
  const by = annotated === undefined ? catalog.all('Scheduler')[0] : catalog.find('Namespace', namespace);
  const text = annotated ?? valueAt<unknown>(by?.object, ['spec', 'defaultNodeSelector']);
  if (!by || typeof text !== 'string') {
    return undefined;
  }
  const pairs = text
    .split(',')
    .filter((pair) => pair.trim() !== '')
    .map((pair) => pair.split('=').map((part) => part.trim()));
  return { labels: Object.fromEntries(pairs.map(([key, value = '']) => [key, value])), by };
}

export function withNodeSelector(spec: PodSpec, added: Labels | undefined, by: Manifest): PodSpec {
  for (const [key, value] of Object.entries(added ?? {})) {
    const own = labelValue(spec.nodeSelector ?? {}, key) ?? value;
    if (own !== value) {
      const explanation = [
        `The pod selects ${formatLabel(key, own)}, but ${by.object.kind} ${nameOf(by.object)} forces ${formatLabel(key, value)}.`,
      ];
      throw new PodRefused({ rule: 'node-selector-conflict', explanation, by });
    }
  }
  return { ...spec, nodeSelector: { ...spec.nodeSelector, ...added } };
}
