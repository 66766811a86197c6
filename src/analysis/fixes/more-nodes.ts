import { Candidate, fixOf } from './candidate';
import { distinct, distinctBy, groupBy, maxOf, range, sortedBy, sumOf } from '../../kubernetes/collections';
import { HOSTNAME_LABEL, ZONE_LABEL, formatLabel } from '../../kubernetes/labels';
import { formatQuantity } from '../../kubernetes/quantity';
import { Labels } from '../../kubernetes/types';
import { ClusterNode, podsThatFit, roomOn } from '../../scheduler/cluster-node';
import { obstacleFinder } from '../../scheduler/diagnosis';
import { isOpenTo } from '../../scheduler/plugins';
import { Obstacle } from '../../scheduler/plugins/plugin';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { openNodesOf } from '../explain/cause';
import { nodeRequirementsOf } from '../explain/near-misses';
import { Problem } from '../explain/problems';
import { amountOf, counted, listed } from '../explain/words';
import { excludes } from '../proofs/demands';
import { NodeAddition } from '../report';
import { Simulation } from '../simulation/simulation';

const MOST_NODE_KINDS = 3;
/** From this many open nodes up, a check is too slow to try one count after another, so the first guess leaves room to spare. */
const MANY_NODES = 30;
const COMFORTABLE_USE = 0.8;

/** More nodes of a kind that the inventory has, with another zone, label or size where the same would not do. */
export function addingNodes(simulation: Simulation, original: readonly ClusterNode[], { failures }: Problem): Candidate[] {
  const [
    {
      trouble: { pod, kind },
      cause,
    },
  ] = failures;
  if (pod.pin !== NO_NODE || pod.type.spec.nodeName || cause.refusal || cause.quota || kind !== 'waiting') {
    return [];
  }
  const missing =
    cause.rule === 'no-matching-node' ? nodeRequirementsOf(pod.type.spec).filter(({ operator }) => operator === 'In') : [];
  const labels = Object.fromEntries(missing.map(({ key, values = [] }) => [key, values[0]]));
  const kinds = bestKinds(simulation, original, pod, labels);
  const pods = failures.flatMap((failure) => failure.pods);
  if (cause.obstacles.some(needsAnotherZone)) {
    return kinds.slice(0, 1).map((node) => inNewZones(node, pods.length));
  }
  const zones = distinctBy(kinds, (node) => node.labels[ZONE_LABEL]);
  const ofOneKind = kinds.slice(0, MOST_NODE_KINDS).map((node) => [node]);
  const inEachZone = zones.length > 1 ? [zones] : [];
  const choices = original.length >= MANY_NODES ? [...inEachZone, ...ofOneKind] : [...ofOneKind, ...inEachZone];
  return choices.map((nodes) => moreLike(simulation, nodes, pods, labels));
}

function bestKinds({ scheduler }: Simulation, nodes: readonly ClusterNode[], pod: Pod, labels: Labels): ClusterNode[] {
  const obstaclesOn = obstacleFinder(scheduler, pod);
  const usable = nodes
    .map((node, index) => ({ node, index }))
    .filter(({ node }) => !node.unschedulable && isOpenTo(pod.type, { ...node, labels: { ...node.labels, ...labels } }));
  const kinds = distinctBy(usable, ({ node }) => JSON.stringify([node.pool, node.labels[ZONE_LABEL], node.allocatable]));
  return sortedBy(kinds, ({ node, index }) => {
    const room = podsThatFit(pod.type.requests, node);
    // A copy has none of the node's pods, but it has its zone and so its neighbours.
    return [Number(room === 0), obstaclesOn(index).filter(isBeyondTheNode).length, -room];
  }).map(({ node }) => node);
}

function topologyKeyOf(obstacle: Obstacle): string | undefined {
  return 'term' in obstacle
    ? obstacle.term.term.topologyKey
    : 'spread' in obstacle
      ? obstacle.spread.constraint.topologyKey
      : undefined;
}

function isBeyondTheNode(obstacle: Obstacle): boolean {
  return 'claim' in obstacle || (topologyKeyOf(obstacle) ?? HOSTNAME_LABEL) !== HOSTNAME_LABEL;
}

function needsAnotherZone(obstacle: Obstacle): boolean {
  const wantsDomains =
    obstacle.kind === 'spread'
      ? obstacle.spread.constraint.minDomains !== undefined
      : ['anti-affinity', 'repelled'].includes(obstacle.kind);
  return wantsDomains && topologyKeyOf(obstacle) === ZONE_LABEL;
}

function likeness(node: ClusterNode): string {
  return node.pool && !node.observed ? `${node.name} (pool ${node.pool})` : node.name;
}

function moreLike(simulation: Simulation, nodes: readonly ClusterNode[], pods: readonly Pod[], labels: Labels): Candidate {
  const [node] = nodes;
  const larger = [...pods[0].type.requests]
    .filter(([resource, amount]) => amount > roomOn(node, resource))
    .map(([resource, amount]): [string, number] => [resource, resource.includes('/') ? amount : roundedUp(resource, amount * 1.25)]);
  const allocatable = Object.fromEntries(larger.map(([resource, amount]) => [resource, formatQuantity(resource, amount)]));
  const changes = [
    ...Object.entries(labels).map(([key, value]) => formatLabel(key, value)),
    ...larger.map(([resource, amount]) => amountOf(resource, amount)),
  ];
  const guess = likelyCount(simulation, nodes, pods);
  const scaled = [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3].map((factor) => Math.ceil(guess * factor));
  const counts = distinct([...range(8).map((count) => count + 1), ...scaled, Math.min(pods.length + 1, 4 * guess + 100)]).sort(
    (a, b) => a - b,
  );
  const what = nodes.length === 1 ? `like ${likeness(node)}` : `in each zone, like ${listed(nodes.map(({ name }) => name))}`;
  const attempts = counts.map((count) => {
    const addNodes = nodes.map(({ name }): NodeAddition => ({
      like: name,
      count,
      ...(changes.length > 0 ? { labels, allocatable } : {}),
    }));
    return fixOf(`add ${counted(count, 'node')} ${what}${changes.length > 0 ? `, but with ${listed(changes)}` : ''}`, { addNodes });
  });
  return { id: 'add nodes', attempts, guess: counts.indexOf(guess) };
}

/** How many of each of these nodes the pods are likely to need. */
function likelyCount(simulation: Simulation, nodes: readonly ClusterNode[], pods: readonly Pod[]): number {
  const { cluster } = simulation;
  const [node] = nodes;
  const open = openNodesOf(simulation, pods[0]);
  const byType = [...groupBy(pods, ({ type }) => type)];
  let needed = sumOf(byType, ([{ requests }, alike]) => alike.length / Math.max(1, podsThatFit(requests, node)));
  if (open.length >= MANY_NODES) {
    const toBeComfortable = maxOf(cluster.resources.demandsOf(pods[0].type), ({ column: { name, requested, allocatable } }) => {
      const demand = sumOf(open, (index) => requested[index]) + sumOf(pods, ({ type }) => type.requests.get(name) ?? 0);
      return (
        (demand / COMFORTABLE_USE - sumOf(open, (index) => allocatable[index])) /
        (roomOn(node, name) > 0 ? roomOn(node, name) : Infinity)
      );
    });
    const toKeepApart = maxOf(byType, ([type, alike]) => (excludes(type, type, HOSTNAME_LABEL, cluster) ? alike.length : 0));
    needed = Math.max(needed, toBeComfortable, toKeepApart);
  }
  const surviving = nodes.filter(({ name }) => !cluster.nodes.find((each) => each.name === name)!.lost);
  return Math.max(1, Math.ceil(needed / Math.max(1, surviving.length)));
}

function roundedUp(resource: string, amount: number): number {
  const unit = resource === 'cpu' ? 1000 : 2 ** 30;
  return Math.ceil(amount / unit) * unit;
}

function inNewZones(node: ClusterNode, pods: number): Candidate {
  const attempts = range(Math.min(pods + 1, 4)).map((extra) =>
    fixOf(`add ${extra === 0 ? 'a node' : `${extra + 1} nodes`} like ${likeness(node)}, ${extra === 0 ? '' : 'each '}in a new zone`, {
      addNodes: range(extra + 1).map((zone) => ({ like: node.name, count: 1, labels: { [ZONE_LABEL]: `new-zone-${zone + 1}` } })),
    }),
  );
  return { id: 'add nodes', attempts };
}
