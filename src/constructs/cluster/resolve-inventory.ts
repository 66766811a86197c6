import { isDeepStrictEqual } from 'node:util';
import { IConstruct } from 'constructs';
import { DedicatedNodePool } from './dedicated-node-pool';
import { InputError } from '../../input/input-error';
import { DedicatedPoolDeclaration } from '../../inventory/cluster-nodes';
import { Inventory } from '../../inventory/model';
import { NodeInventory } from '../../inventory/node-inventory';
import { describePlacer } from '../core/placer';

/** The cluster that a check sees: the inventory, joined by the dedicated pools of the scopes that it covers. */
export function resolveInventory(inventory: NodeInventory, scopes: readonly IConstruct[]): Inventory {
  const pools = (scopes[0]?.node.root.node.findAll() ?? []).filter(DedicatedNodePool._isPool).filter((pool) => pool._concerns(scopes));
  // A template declares its pools again in each chart.
  const byName = new Map<string, DedicatedNodePool>();
  for (const pool of pools) {
    const first = byName.get(pool.name);
    if (first && !agree(first._declaration, pool._declaration)) {
      throw new InputError(`${describePlacer(pool)} and ${describePlacer(first)} both declare the pool ${pool.name}, with different labels, `
        + 'taints or nodes. Declare it once and call addWorkloads(), or give one another name.');
    }
    byName.set(pool.name, first?._declaration.nodes ? first : pool);
  }
  return inventory._resolve([...byName.values()].map((pool) => pool._declaration));
}

function agree(a: DedicatedPoolDeclaration, b: DedicatedPoolDeclaration): boolean {
  const sameNodes = !a.nodes || !b.nodes || isDeepStrictEqual({ ...a.nodes, source: undefined }, { ...b.nodes, source: undefined });
  return sameNodes && isDeepStrictEqual([a.labels, a.taints], [b.labels, b.taints]);
}
