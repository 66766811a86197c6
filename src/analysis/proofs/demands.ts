import { groupBy, range } from '../../kubernetes/collections';
import { HOSTNAME_LABEL } from '../../kubernetes/labels';
import { Cluster } from '../../scheduler/cluster';
import { NodeMask } from '../../scheduler/node-index';
import { openNodes } from '../../scheduler/plugins';
import { repulsionsOf } from '../../scheduler/plugins/inter-pod-affinity';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodType } from '../../scheduler/pod-type';
import { QuotaAccount } from '../../workloads/admission/resource-quota';
import { Simulation } from '../simulation/simulation';

/** Alike pods that want a node. */
export interface Demand {
  /** One of them. */
  readonly pod: Pod;
  readonly count: number;
  readonly open: NodeMask;
  /** For a DaemonSet, the node of each. */
  readonly pins?: readonly number[];
  /** Whether no two of them can share a node. */
  readonly onePerNode: boolean;
}

export function waitingDemands(simulation: Simulation): Demand[] {
  return [...simulation.queues].flatMap(({ waiting }) => demandsOf(waiting, simulation.cluster));
}

/** For pods of one workload. Those whose claims are already bound may each be tied to other nodes. */
function demandsOf(pods: readonly Pod[], cluster: Cluster): Demand[] {
  const isTied = ({ claims }: Pod): boolean => claims.some(({ volume, obstacle, refusal }) => volume ?? obstacle ?? refusal);
  return [...groupBy(pods, (pod) => (isTied(pod) ? pod.identity : pod.type)).values()].map((alike) => {
    const [pod] = alike;
    const pins = pod.pin === NO_NODE ? undefined : alike.map(({ pin }) => pin);
    const onePerNode =
      pins !== undefined ||
      pod.type.hostPorts.length > 0 ||
      (excludes(pod.type, pod.type, HOSTNAME_LABEL, cluster) && cluster.index.topology(HOSTNAME_LABEL).everyNodeHasOne);
    return { pod, count: alike.length, open: openNodes(pod.type, cluster), pins, onePerNode };
  });
}

/** Whether required anti-affinity, of either side, keeps two pods out of one domain. */
export function excludes(type: PodType, other: PodType, topologyKey: string, cluster: Cluster): boolean {
  return (
    !type.spec.nodeName &&
    !other.spec.nodeName &&
    repulsionsOf(type, cluster).some(({ term, pods }) => term.term.topologyKey === topologyKey && cluster.podSets.has(pods, other))
  );
}

export function nodesOf({ open, pins }: Demand): number[] {
  return pins ? pins.filter((pin) => open.has[pin]) : range(open.nodes.length).map((index) => open.nodes[index]);
}

/** A quota that cannot hold all of the pods at once. */
export function exhaustedQuota(demands: readonly Demand[]): QuotaAccount | undefined {
  const totals = new Map<QuotaAccount, bigint>();
  for (const { pod, count } of demands) {
    pod.type.quotaCharges.forEach(({ account, amount }) =>
      totals.set(account, (totals.get(account) ?? account.used) + amount * BigInt(count)),
    );
  }
  return [...totals].find(([{ hard }, total]) => total > hard)?.[0];
}
