import { ClusterNodes, DedicatedPoolDeclaration } from './cluster-nodes';
import { Declarations } from './declarations';
import { readProvisioners } from './formats/provisioners';
import { gapsOf } from './gaps';
import { InstanceCatalog } from './instance-catalog';
import { Inventory } from './model';
import { isSized, refuseUnknownTypes } from './pool-templates';
import { withRunningPods } from './running-pods';
import { DUMP_COMMAND } from './well-known';
import { InputError } from '../input/input-error';
import { formatLocation } from '../input/location';
import { INSTANCE_TYPE_LABEL, ZONE_LABEL } from '../kubernetes/labels';

/** Puts together all that was declared. It changes none of it, so several checks can share one inventory. */
export function resolveDeclarations(declarations: Declarations, dedicated: readonly DedicatedPoolDeclaration[] = []): Inventory {
  const assumptions = new Set(declarations.assumptions);
  const provisioned = readProvisioners(declarations.provisioners, assumptions);
  const pools = [...declarations.pools, ...provisioned.pools];
  const listed = declarations.nodes.map(({ node }) => node);
  const sized = pools.filter((pool) => isSized(pool.allocatable)).map(({ labels, allocatable, instanceTypes: [type] }) => (
    { allocatable, labels: type === undefined ? labels : { [INSTANCE_TYPE_LABEL]: type, ...labels } }));
  const catalog = new InstanceCatalog(declarations, [...listed, ...sized]);
  const zones = new Set([...listed.flatMap(({ labels }) => labels[ZONE_LABEL] ?? []), ...pools.flatMap((pool) => pool.zones)]);

  const cluster = new ClusterNodes(declarations.nodes, { catalog, assumptions, zones: [...zones].sort() });
  // What a dump shows comes first, since the other pools may be in it already.
  pools.filter((pool) => pool.observed).forEach((pool) => cluster.addPool(pool));
  refuseUnknownTypes(pools.filter((pool) => cluster.observedMembers(pool).length === 0), catalog);
  pools.filter((pool) => !pool.observed).forEach((pool) => cluster.addPool(pool));
  const dedicatedPools = dedicated.map((pool) => cluster.join(pool));
  const { nodes, autoscaledPools } = cluster;
  if (nodes.length === 0 && autoscaledPools.every((pool) => pool.max === 0)) {
    const cure = declarations.files.length > 0 ? `Make one with: ${DUMP_COMMAND}` : 'Call addPool() or addNode(), or use NodeInventory.fromFiles().';
    throw new InputError(`the inventory is empty: it has no nodes. ${cure}`, { file: declarations.files.join(', ') || undefined });
  }

  const inventory = {
    kubernetesVersion: statedVersion(declarations) ?? (listed.some((node) => node.kubeletVersion) ? undefined : provisioned.version),
    nodes,
    autoscaledPools,
    dedicatedPools,
    reservations: [...declarations.reservations],
    objects: withRunningPods(declarations, cluster, assumptions),
  };
  return { ...inventory, assumptions: [...new Set([...assumptions, ...gapsOf(inventory)])] };
}

function statedVersion({ versions }: Declarations): string | undefined {
  const [first] = versions;
  const other = versions.find(({ version }) => version !== first.version);
  other?.source.fail(`is ${other.version}, but ${formatLocation(first.source.locate())} says ${first.version}. An inventory is one cluster.`);
  return first?.version;
}
