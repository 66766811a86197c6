import { Fix, NodeAddition } from '../../../src/analysis/report';
import { HOSTNAME_LABEL } from '../../../src/kubernetes/labels';
import { idOf, nameOf, valueAt, withValueAt } from '../../../src/kubernetes/objects';
import { KubeObject, ResourceList } from '../../../src/kubernetes/types';
import { Case } from '../cases/case';

/** The case as it is once a user has made the fix's changes. */
export function withFix(subject: Case, { edits, addNodes, addObjects }: Fix): Case {
  const known = [...subject.inventory, ...subject.manifests].map(idOf);
  const stray = edits.find(({ objectId }) => !known.includes(objectId));
  if (stray) {
    throw new Error(`The fix edits ${stray.objectId}, which is not in the case.`);
  }
  const edited = (object: KubeObject): KubeObject => {
    return edits.filter(({ objectId }) => objectId === idOf(object)).reduce((result, { path, value }) => withValueAt(result, path, value), object);
  };
  const newNodes = addNodes.flatMap((addition) => Array<NodeAddition>(addition.count).fill(addition))
    .map((addition, index) => newNode(subject, addition, `added-${index + 1}`));
  return { ...subject, inventory: [...subject.inventory.map(edited), ...newNodes], manifests: [...addObjects, ...subject.manifests.map(edited)] };
}

function newNode({ inventory }: Case, { like, labels, allocatable }: NodeAddition, name: string): KubeObject {
  const model = inventory.find((object) => object.kind === 'Node' && nameOf(object) === like)!;
  return {
    ...model,
    metadata: { name, labels: { ...model.metadata!.labels, ...labels, [HOSTNAME_LABEL]: name } },
    status: { allocatable: { ...valueAt<ResourceList>(model, ['status', 'allocatable']), ...allocatable } },
  };
}
