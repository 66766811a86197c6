import { ControlPlane } from '../control-plane';

/** Works through the items on a few control planes. One that an item failed on is replaced, since its state is unknown. Gives the number of failures. */
export async function sideBySide<Item>(
  items: Iterable<Item>,
  planes: number,
  nameOf: (item: Item) => string,
  work: (cluster: ControlPlane, item: Item) => Promise<string>,
): Promise<number> {
  const queue = [...items];
  let failures = 0;
  const worker = async (): Promise<void> => {
    let cluster: ControlPlane | undefined;
    for (let item = queue.shift(); item !== undefined; item = queue.shift()) {
      cluster ??= await ControlPlane.start();
      try {
        console.log(`${nameOf(item)}: ${await work(cluster, item)}`);
      } catch (error) {
        console.log(`${nameOf(item)}: FAILED: ${(error as Error).message}`);
        failures++;
        cluster.stop();
        cluster = undefined;
      }
    }
    cluster?.stop();
  };
  await Promise.all(Array.from({ length: planes }, worker));
  return failures;
}
