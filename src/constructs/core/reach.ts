import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Placer } from './placer';
import { Rendering } from './rendering';
import { KubeObject } from '../../kubernetes/types';
import { itemsAt } from '../../workloads/kinds/fields';

function whyNoWorkload(objects: readonly ApiObject[], rendering: Rendering): string {
  if (objects.some(({ kind }) => kind === 'DaemonSet')) {
    return 'a scope leaves DaemonSets out. Name each DaemonSet in workloads.';
  }
  for (const object of objects) {
    const reason = rendering.workloadsOf(object);
    if (typeof reason === 'string') {
      const cure = rendering.registry.kindOf(object) ? '' : ' Say where it keeps its pods with Placement.registerKind().';
      return `${object.kind} ${object.name} cannot be placed, since ${reason}.${cure}`;
    }
  }
  const kinds = [...new Set(objects.map(({ kind }) => kind))].join(', ');
  return `it holds ${kinds ? `only ${kinds}` : 'no objects'}. Pass a construct that is or holds a pod template, such as a Deployment, `
    + 'or declare a custom resource with Placement.registerKind().';
}

// An Include keeps a List as one object, so the workloads in it are no constructs.
function hidesWorkloads(object: ApiObject, rendering: Rendering): boolean {
  const isWorkload = (item: Partial<KubeObject>): boolean => (
    rendering.registry.table.kindOf({ apiVersion: object.apiVersion, kind: object.kind.slice(0, -'List'.length), ...item }) !== undefined
  );
  return object.kind.endsWith('List') && itemsAt<KubeObject>(rendering.placed(object).json, ['items']).some(isWorkload);
}

/** What a rule misses in one of its `workloads`, as the rest of a sentence about the rule; undefined if nothing. */
export function faultInReach(placer: Placer, member: IConstruct, rendering: Rendering): string | undefined {
  const objects = rendering.objectsIn(member);
  const list = objects.find((object) => hidesWorkloads(object, rendering) && rendering.placersOf(object).includes(placer));
  if (list) {
    return `cannot reach the workloads inside the ${list.kind} "${list.node.path}". `
      + 'Write its items as separate documents, or leave it out with Placement.exempt().';
  }
  return rendering.workloadsIn(member).length > 0 ? undefined : `reaches no workload in "${member.node.path}": ${whyNoWorkload(objects, rendering)}`;
}
