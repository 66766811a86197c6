import { Manifest } from '../../input';
import { groupBy, range } from '../../kubernetes/collections';
import { idOf, withValueAt } from '../../kubernetes/objects';
import { CheckInput } from '../input';
import { Fix } from '../report';
import { renamed } from '../simulation/autoscaler';

/** The input as it would be after the fix. */
export function withFix(input: CheckInput, { edits, addNodes, addObjects }: Fix): CheckInput {
  const { manifests, inventory } = input;
  const editsById = groupBy(edits, ({ objectId }) => objectId);
  const edited = (manifest: Manifest): Manifest => {
    const own = editsById.size > 0 ? editsById.get(idOf(manifest.object)) : undefined;
    return own
      ? {
        object: own.reduce((object, { path, value }) => withValueAt(object, path, value), manifest.object),
        locate: (path) => manifest.locate(path),
      }
      : manifest;
  };
  const added = addNodes.flatMap(({ like, count, labels, allocatable }, addition) => {
    const node = inventory.nodes.find(({ name }) => name === like)!;
    const copy = {
      ...node,
      labels: { ...node.labels, ...labels },
      allocatable: { ...node.allocatable, ...allocatable },
      images: undefined,
      observed: false,
    };
    return range(count).map((index) => renamed(copy, `added-${addition + 1}-${index + 1}`));
  });
  return {
    ...input,
    manifests: [...manifests.map(edited), ...addObjects.map((object) => ({ object, locate: () => ({}) }))],
    inventory: { ...inventory, nodes: [...inventory.nodes, ...added], objects: inventory.objects.map(edited) },
    onProgress: input.onProgress && (() => input.onProgress!()),
  };
}
