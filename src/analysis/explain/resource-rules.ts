import { openNodesOf } from './cause';
import { amountOf, counted, listed, nameOfWorkload, writtenAt } from './words';
import { maxOf, sumOf } from '../../kubernetes/collections';
import { nameOf } from '../../kubernetes/objects';
import { describeThousandths } from '../../kubernetes/quantity';
import { roomOn } from '../../scheduler/cluster-node';
import { Pod } from '../../scheduler/pod';
import { freeOn } from '../../scheduler/resource-table';
import { QuotaCharge } from '../../workloads/admission/resource-quota';
import { allContainers, containerTotals, isSidecar } from '../../workloads/requests';
import { Workload } from '../../workloads/workload';
import { Simulation } from '../simulation/simulation';

export function explainShortage(simulation: Simulation, pods: readonly Pod[], resource: string): string[] {
  const { cluster } = simulation;
  const [pod] = pods;
  const request = pod.type.requests.get(resource) ?? 0;
  const open = openNodesOf(simulation, pod);
  const column = cluster.resources.column(resource);
  const asks = `Each pod of ${nameOfWorkload(pod.workload)} requests ${amountOf(resource, request)}${writtenAt(pod.workload, 'containers')}${originOf(pod, resource)}.`;
  const largest = maxOf(open, (node) => roomOn(cluster.nodes[node], resource));
  if (largest < request) {
    return [
      asks,
      largest <= 0
        ? `No open node has any ${resource}.`
        : `The largest open node can allocate ${amountOf(resource, largest)}, so it is ${amountOf(resource, request - largest)} short.`,
    ];
  }
  const short = open.filter((node) => freeOn(column, node) < request);
  if (short.length < open.length) {
    return resource === 'pods'
      ? []
      : [
        `${asks} ${listed(short.map((node) => cluster.nodes[node].name))} ${short.length === 1 ? 'has' : 'have'} less than that free.`,
      ];
  }
  const holders = holdersOf(resource, open.flatMap((node) => cluster.podsOn[node]));
  const reserved = sumOf(open, (node) => cluster.nodes[node].reserved.get(resource) ?? 0);
  const taken = [...(reserved > 0 ? [`a reservation (${amountOf(resource, reserved)})`] : []), ...holders];
  const mostFree = Math.max(
    0,
    maxOf(open, (node) => freeOn(column, node)),
  );
  const free = sumOf(open, (node) => Math.max(0, freeOn(column, node)));
  const where = open.length === 1 ? `${cluster.nodes[open[0]].name} has` : `The ${open.length} open nodes have`;
  return [
    ...(resource === 'pods' ? [] : [asks]),
    `${where} ${amountOf(
      resource,
      sumOf(open, (node) => column.allocatable[node]),
    )}, taken by ${listed(taken)}.`,
    resource === 'pods'
      ? `${counted(pods.length, 'more slot')} would be needed.`
      : `That leaves ${amountOf(resource, free)}${free > mostFree ? `, and at most ${amountOf(resource, mostFree)} on one node` : ''}, so a pod is ${amountOf(resource, request - mostFree)} short.`,
  ];
}

/** The workloads that hold some of a resource, the largest first. Only the few that a sentence shows get their amounts. */
function holdersOf(resource: string, pods: readonly Pod[]): string[] {
  const held = new Map<Workload, number>();
  for (const { workload, type } of pods) {
    held.set(workload, (held.get(workload) ?? 0) + (type.requests.get(resource) ?? 0));
  }
  return Array.from(held.keys(), (workload) => ({ workload, amount: held.get(workload)! }))
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount)
    .map(({ workload, amount }, rank) => (rank < 4 ? `${nameOfWorkload(workload)} (${amountOf(resource, amount)})` : workload.id));
}

/** Says so where the request is not simply the sum of what the containers write. */
function originOf({ type: { spec }, workload }: Pod, resource: string): string {
  const written = allContainers(workload.source.template.spec ?? {});
  const unstated = written.filter(({ resources }) => resources?.requests?.[resource] === undefined);
  const running =
    containerTotals({ ...spec, initContainers: spec.initContainers?.filter(isSidecar) }, 'requests').get(resource) ?? BigInt(0);
  const notes = [
    (containerTotals(spec, 'requests').get(resource) ?? running) > running && 'an init container needs that much while it runs',
    !resource.includes('/') &&
      unstated.some(({ resources }) => resources?.limits?.[resource] !== undefined) &&
      'a limit without a request counts as the request',
    unstated.some(
      ({ name, resources }) =>
        resources?.limits?.[resource] === undefined &&
        allContainers(spec).find((admitted) => admitted.name === name)?.resources?.requests?.[resource] !== undefined,
    ) && 'a LimitRange fills in the request',
    spec.overhead?.[resource] !== undefined && `its RuntimeClass adds ${spec.overhead[resource]}`,
  ].filter(Boolean);
  return notes.length > 0 ? `: ${notes.join('; ')}` : '';
}

export function explainQuota({ account: { quota, entry, resource, hard, used }, amount }: QuotaCharge): string[] {
  const show = (thousandths: bigint): string => describeThousandths(resource, thousandths);
  return [
    `ResourceQuota ${nameOf(quota.object)} allows ${show(hard)} of ${entry}. ${show(used)} is in use, and the pod needs ${show(amount)} more, so the API server refuses to create it.`,
    ...(resource === 'memory' && hard < BigInt(1_000_000)
      ? ['The suffix m means thousandths of a byte; Mi is most likely meant.']
      : []),
  ];
}
