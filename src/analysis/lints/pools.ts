import { DedicatedPool } from '../../inventory/model';
import { formatLabel } from '../../kubernetes/labels';
import { hasLabels, selectsNode } from '../../kubernetes/selectors';
import { formatTaint } from '../../kubernetes/taints';
import { ClusterNode, clusterNodeOf } from '../../scheduler/cluster-node';
import { isOpenTo } from '../../scheduler/plugins';
import { listed } from '../explain/words';
import { newFinding } from '../finding';
import { Model } from '../model/build-model';
import { Templated } from '../model/pod-factory';
import { Finding, Severity } from '../report';

/** Whether each dedicated pool exists, and is closed to outsiders. */
export function poolFindings({ input: { inventory }, workloads }: Model): Finding[] {
  return inventory.dedicatedPools.flatMap((pool) => {
    const id = `DedicatedNodePool/${pool.name}`;
    const labels = listed(Object.entries(pool.labels).map(([key, value]) => formatLabel(key, value)));
    const nodes = [...inventory.nodes, ...inventory.autoscaledPools.flatMap(({ templates }) => templates)]
      .filter((node) => hasLabels(node.labels, pool.labels))
      .map((node) => clusterNodeOf(node, []));
    if (nodes.length === 0) {
      const explanation = [`No node of the inventory has ${labels}. Create the nodes, or mark the pool as planned or autoscaled.`];
      return pool.mayBeEmpty
        ? []
        : [newFinding('pool-empty', Severity.ERROR, id, 'the pool has no nodes', { explanation, location: pool.location })];
    }
    const isTainted = (node: ClusterNode): boolean =>
      pool.taints.every((taint) => node.taints.some((own) => formatTaint(own) === formatTaint(taint)));
    const untainted = nodes.filter((node) => !isTainted(node));
    const tainted = nodes.filter(isTainted);
    return [
      ...(untainted.length === 0
        ? []
        : [
          newFinding('pool-node-untainted', Severity.ERROR, id, `any pod can land on ${listed(untainted.map(({ name }) => name))}`, {
            explanation: [
              `A node with ${labels} belongs to the pool, and must also have the taint ${listed(pool.taints.map(formatTaint))}.`,
            ],
            location: pool.location,
          }),
        ]),
      ...workloads
        .filter((workload) => intrudes(workload, pool, tainted))
        .map(({ id: intruder, manifest }) =>
          newFinding('pool-intruder', Severity.ERROR, intruder, `it can land in the dedicated pool ${pool.name}`, {
            explanation: [
              `It gets past ${listed(pool.taints.map(formatTaint))} without selecting ${labels}. Narrow its tolerations, or make it a member of the pool.`,
            ],
            location: manifest.locate(),
          }),
        ),
    ];
  });
}

/** A member is a workload that would not take the same node without the pool's labels. */
function intrudes({ type, source }: Templated, pool: DedicatedPool, nodes: readonly ClusterNode[]): boolean {
  const withoutPool = ({ labels }: ClusterNode): ClusterNode['labels'] =>
    Object.fromEntries(Object.entries(labels).filter(([key]) => !(key in pool.labels)));
  return (
    source.controller !== 'DaemonSet' &&
    nodes.some((node) => isOpenTo(type, node) && selectsNode(type.spec, { name: node.name, labels: withoutPool(node) }))
  );
}
