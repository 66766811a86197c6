import { randomUUID } from 'node:crypto';
import type { ControlPlane } from './control-plane';
import { messageOf } from './live-objects';
import { removePods } from './settle';

const LABEL = 'example.com/barrier';
const NOWHERE = 'example.com/nowhere';

/**
 * Waits until the scheduler has seen every change to nodes so far. It hears of nodes and of pods on separate streams, so a pod can overtake them.
 * A node gets a new label, and a pod that selects it, but fits nowhere, tells by its message whether the label has arrived.
 */
export async function schedulerSeesNodes(cluster: ControlPlane, anyNode: string): Promise<void> {
  const labels = { [LABEL]: randomUUID() };
  await cluster.api('PATCH', `/api/v1/nodes/${anyNode}`, { metadata: { labels } });
  await cluster.until(async () => {
    const { metadata: { name } } = await cluster.create({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { generateName: 'barrier-', namespace: 'kube-public' },
      spec: {
        nodeSelector: labels,
        tolerations: [{ operator: 'Exists' }],
        containers: [{ name: 'barrier', image: 'example.com/app:1', resources: { limits: { [NOWHERE]: 1 } } }],
      },
    });
    const id = `Pod/kube-public/${name}`;
    await cluster.until(() => cluster.podsOf(id).some(messageOf), 'the scheduler to try a pod');
    const [pod] = cluster.podsOf(id);
    await removePods(cluster, [pod]);
    return messageOf(pod)!.includes(NOWHERE);
  }, 'the scheduler to see the nodes');
}
