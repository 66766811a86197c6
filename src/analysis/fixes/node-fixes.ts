import { Candidate, editOf, editing, fixOf, writtenValue } from './candidate';
import { distinct, distinctBy, groupBy, maxOf, minOf, range, sortedBy, sumOf } from '../../kubernetes/collections';
import { HOSTNAME_LABEL, ZONE_LABEL, formatLabel } from '../../kubernetes/labels';
import { formatQuantity } from '../../kubernetes/quantity';
import { selectsNode } from '../../kubernetes/selectors';
import { blockingTaints, formatTaint, tolerationOf } from '../../kubernetes/taints';
import { Labels, Toleration } from '../../kubernetes/types';
import { ClusterNode, roomOn } from '../../scheduler/cluster-node';
import { obstacleFinder } from '../../scheduler/diagnosis';
import { isOpenTo } from '../../scheduler/plugins';
import { Obstacle } from '../../scheduler/plugins/plugin';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodType } from '../../scheduler/pod-type';
import { Workload } from '../../workloads/workload';
import { openNodesOf } from '../explain/cause';
import { nodeRequirementsOf } from '../explain/near-misses';
import { Failure, Problem } from '../explain/problems';
import { amountOf, counted, listed, nameOfWorkload } from '../explain/words';
import { isTemplated } from '../model/pod-factory';
import { NodeAddition } from '../report';
import { Simulation } from '../simulation/simulation';

const MOST_NODE_KINDS = 3;

/** More nodes of a kind that the inventory has, with another zone, label or size where the same would not do. */
export function addingNodes(simulation: Simulation, original: readonly ClusterNode[], { failures }: Problem): Candidate[] {
  const [{ trouble: { pod, kind }, cause }] = failures;
  if (pod.pin !== NO_NODE || pod.type.spec.nodeName || cause.refusal || cause.quota || kind !== 'waiting') {
    return [];
  }
  const labels: Labels = cause.rule === 'no-matching-node'
    ? Object.fromEntries(nodeRequirementsOf(pod.type.spec).filter(({ operator }) => operator === 'In').map(({ key, values = [] }) => [key, values[0]]))
    : {};
  const usable = original.filter((node) => !node.unschedulable && isOpenTo(pod.type, { ...node, labels: { ...node.labels, ...labels } }));
  const obstaclesOn = obstacleFinder(simulation.scheduler, pod);
  // A copy has none of the node's pods, but it has its zone and so its neighbours.
  const wideObstacles = (node: ClusterNode): number => obstaclesOn(original.indexOf(node)).filter(isBeyondTheNode).length;
  const kinds = distinctBy(usable, ({ pool, labels: own, allocatable }) => JSON.stringify([pool, own[ZONE_LABEL], allocatable]));
  const best = sortedBy(kinds, (node) => [Number(podsThatFit(pod.type, node) === 0), wideObstacles(node), -podsThatFit(pod.type, node)]);
  const needsZone = cause.obstacles.some((obstacle) => 'term' in obstacle && obstacle.kind !== 'affinity' && obstacle.term.term.topologyKey === ZONE_LABEL)
    || cause.obstacles.some((obstacle) => obstacle.kind === 'spread' && obstacle.spread.constraint.minDomains !== undefined);
  const pods = failures.flatMap((failure) => failure.pods);
  const zones = distinctBy(best, (node) => node.labels[ZONE_LABEL]);
  return [
    ...best.slice(0, needsZone ? 0 : MOST_NODE_KINDS).map((node) => moreLike([node], pods, labels)),
    ...zones.length > 1 && !needsZone ? [moreLike(zones, pods, labels)] : [],
    ...best.slice(0, needsZone ? 1 : 0).map((node) => inNewZones(node, pods.length)),
  ];
}

function isBeyondTheNode(obstacle: Obstacle): boolean {
  const key = 'term' in obstacle ? obstacle.term.term.topologyKey : 'spread' in obstacle ? obstacle.spread.constraint.topologyKey : undefined;
  return key === undefined ? 'claim' in obstacle : key !== HOSTNAME_LABEL;
}

function podsThatFit({ requests }: PodType, node: ClusterNode): number {
  return minOf(requests, ([resource, amount]) => Math.floor(roomOn(node, resource) / amount));
}

function likeness(node: ClusterNode): string {
  return node.pool && !node.observed ? `${node.name} (pool ${node.pool})` : node.name;
}

function moreLike(nodes: readonly ClusterNode[], pods: readonly Pod[], labels: Labels): Candidate {
  const [node] = nodes;
  const { type } = pods[0];
  const larger = [...type.requests].filter(([resource, amount]) => amount > roomOn(node, resource))
    .map(([resource, amount]): [string, number] => [resource, resource.includes('/') ? amount : roundedUp(resource, amount * 1.25)]);
  const allocatable = Object.fromEntries(larger.map(([resource, amount]) => [resource, formatQuantity(resource, amount)]));
  const changes = [...Object.entries(labels).map(([key, value]) => formatLabel(key, value)), ...larger.map(([resource, amount]) => amountOf(resource, amount))];
  const byType = [...groupBy(pods, (pod) => pod.type)];
  const estimate = Math.ceil(sumOf(byType, ([each, alike]) => alike.length / Math.max(1, podsThatFit(each, node))) / nodes.length);
  const counts = distinct([...range(8).map((count) => count + 1), ...[0.75, 1, 1.25, 1.5, 2, 3].map((factor) => Math.ceil(estimate * factor)), pods.length + 1]).sort((a, b) => a - b);
  const attempts = counts.map((count) => {
    const addNodes = nodes.map(({ name }): NodeAddition => ({ like: name, count, ...changes.length > 0 ? { labels, allocatable } : {} }));
    const what = nodes.length === 1 ? `like ${likeness(node)}` : `in each zone, like ${listed(nodes.map(({ name }) => name))}`;
    return fixOf(`add ${counted(count, 'node')} ${what}${changes.length > 0 ? `, but with ${listed(changes)}` : ''}`, { addNodes });
  });
  return { id: 'add nodes', attempts, guess: counts.indexOf(estimate) };
}

function roundedUp(resource: string, amount: number): number {
  const unit = resource === 'cpu' ? 1000 : 2 ** 30;
  return Math.ceil(amount / unit) * unit;
}

function inNewZones(node: ClusterNode, pods: number): Candidate {
  const attempts = range(Math.min(pods + 1, 4)).map((extra) => fixOf(
    `add ${extra === 0 ? 'a node' : `${extra + 1} nodes`} like ${likeness(node)}, ${extra === 0 ? '' : 'each '}in a new zone`,
    { addNodes: range(extra + 1).map((zone) => ({ like: node.name, count: 1, labels: { [ZONE_LABEL]: `new-zone-${zone + 1}` } })) },
  ));
  return { id: 'add nodes', attempts };
}

/** A label that all of these nodes and no others have, or else the hostname of the first. */
function labelOf(nodes: readonly ClusterNode[], all: readonly ClusterNode[]): [string, string] | undefined {
  const holders = ([key, value]: [string, string]): ClusterNode[] => all.filter(({ labels }) => labels[key] === value);
  const telling = Object.entries(nodes[0].labels).filter((label) => holders(label).every((node) => nodes.includes(node)));
  return sortedBy(telling, (label) => [-holders(label).length, Number(label[0] === HOSTNAME_LABEL)])[0];
}

function selecting(workload: Workload, nodes: readonly ClusterNode[], all: readonly ClusterNode[]): { text: string; edit: ReturnType<typeof editOf> } | undefined {
  const label = nodes.length > 0 ? labelOf(nodes, all) : undefined;
  return label && { text: formatLabel(...label), edit: editOf(workload, 'nodeSelector', [label[0]], label[1]) };
}

/** Opens tainted nodes to the pod, and if need be sends it there. Taints that mark a node as unwell are not for tolerating. */
export function tolerating({ cluster: { nodes } }: Simulation, { workload, trouble: { pod } }: Failure): Candidate[] {
  const { spec } = pod.type;
  const tainted = nodes.filter((node) => selectsNode(spec, node) && (spec.nodeName ?? node.name) === node.name)
    .map((node) => ({ node, taints: blockingTaints(node.taints, spec.tolerations) }))
    .filter(({ taints }) => taints.length > 0 && !taints.some(({ key }) => key.startsWith('node.kubernetes.io/')));
  const isControlPlane = (text: string): boolean => /node-role\.kubernetes\.io\/(master|control-plane)/.test(text);
  const groups = sortedBy(groupBy(tainted, ({ taints }) => listed(taints.map(formatTaint))), ([text]) => [Number(isControlPlane(text))]);
  const isOnlyChoice = tainted.length > 0 && !nodes.some((node) => isOpenTo(pod.type, node));
  return groups.filter(([text]) => isOnlyChoice || !isControlPlane(text)).slice(0, MOST_NODE_KINDS).flatMap(([text, alike]) => {
    const name = nameOfWorkload(workload);
    const edit = editOf(workload, 'tolerations', [], [...writtenValue<Toleration[]>(workload, 'tolerations') ?? [], ...alike[0].taints.map(tolerationOf)]);
    const selection = selecting(workload, alike.map(({ node }) => node), nodes);
    return [
      ...editing(`tolerate ${text}`, `let ${name} tolerate ${text}`, edit),
      ...selection ? editing(`tolerate ${text}`, `run ${name} on ${listed(alike.map(({ node }) => node.name))}: tolerate ${text} and select ${selection.text}`, edit, selection.edit) : [],
    ];
  });
}

/** Sends a rival where the pod cannot go anyway, or the pod's target where the pod can follow. */
export function pinning(simulation: Simulation, { trouble: { pod }, cause }: Failure, rivals: readonly Workload[]): Candidate[] {
  const { nodes } = simulation.cluster;
  const obstaclesOn = obstacleFinder(simulation.scheduler, pod);
  const follows = cause.obstacles.some(({ kind }) => kind === 'affinity');
  const roomy = openNodesOf(simulation, pod).filter((node) => obstaclesOn(node).every(({ kind }) => kind === 'affinity')).map((node) => nodes[node]);
  const isUseless = (node: ClusterNode): boolean => !isOpenTo(pod.type, node) || podsThatFit(pod.type, node) === 0;
  return sortedBy(rivals.filter(isTemplated), ({ type }) => [-maxOf(type.requests, ([, amount]) => amount)]).slice(0, MOST_NODE_KINDS).flatMap((rival) => {
    const places = (follows ? roomy : nodes.filter(isUseless)).filter((node) => isOpenTo(rival.type, node));
    const selection = rival.source.controller === 'DaemonSet' ? undefined : selecting(rival, places, nodes);
    return selection ? editing('pin', `pin ${nameOfWorkload(rival)} to nodes with ${selection.text}`, selection.edit) : [];
  });
}
