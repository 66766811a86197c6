import { groupBy, range, sortedBy } from '../../kubernetes/collections';
import { podsThatFit, roomOn } from '../../scheduler/cluster-node';
import { fixedObstacles, obstacleFinder } from '../../scheduler/diagnosis';
import { openNodes } from '../../scheduler/plugins';
import { Obstacle } from '../../scheduler/plugins/plugin';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { Refusal } from '../../workloads/admission/refusal';
import { QuotaCharge, exceeds } from '../../workloads/admission/resource-quota';
import { RuleId } from '../rules';
import { Simulation, Trouble } from '../simulation/simulation';

/** Why a pod is in trouble. */
export interface Cause {
  readonly rule: RuleId;
  /** A smallest set of obstacles that between them shut every open node. */
  readonly obstacles: readonly Obstacle[];
  /** Equal for workloads that suffer from one and the same fault. */
  readonly sharedAs?: string;
  readonly refusal?: Refusal;
  readonly quota?: QuotaCharge;
}

/** Where obstacles of several kinds combine, the first of these names the finding. */
const RULE_BY_OBSTACLE: readonly (readonly [RuleId, ...Obstacle['kind'][]])[] = [
  ['volume-unavailable', 'claim-in-use', 'volume-elsewhere', 'no-volume', 'volume-count', 'disk'],
  ['affinity-unmet', 'affinity'],
  ['spread-unsatisfiable', 'spread', 'spread-label'],
  ['too-few-nodes', 'anti-affinity', 'repelled'],
  ['host-port-conflict', 'port'],
  ['insufficient-resources', 'resource'],
];

/** The nodes that the pod could be asked about at all. */
export function nodesInQuestion({ cluster }: Simulation, { pin, type }: Pod): number[] {
  if (pin !== NO_NODE) {
    return [pin];
  }
  const all = range(cluster.nodes.length);
  return type.spec.nodeName ? all.filter((node) => cluster.nodes[node].name === type.spec.nodeName) : all;
}

export function openNodesOf(simulation: Simulation, pod: Pod): number[] {
  const { cluster } = simulation;
  const { has, nodes } = openNodes(pod.type, cluster);
  const open: number[] = [];
  (pod.pin === NO_NODE ? nodes : [pod.pin]).forEach((node) => has[node] && !cluster.nodes[node].lost && open.push(node));
  return open;
}

/** Of more open nodes than `mostNodes`, it looks at a sample. */
export function causeOf(simulation: Simulation, { pod, kind }: Trouble, mostNodes = Infinity): Cause {
  const { type, claims } = pod;
  if (kind !== 'waiting') {
    return {
      rule: kind === 'unevicted' ? 'drain-blocked' : kind === 'deleted' ? 'bare-pod-preempted' : 'loss-strands-pods',
      obstacles: [],
    };
  }
  const refusal = type.refusal ?? claims.find((claim) => claim.refusal)?.refusal;
  const quota = type.quotaCharges.find(exceeds);
  if (refusal) {
    return { rule: refusal.rule, obstacles: [], refusal, sharedAs: `${type.namespace} ${refusal.explanation.join()}` };
  }
  if (quota) {
    return { rule: 'quota-exceeded', obstacles: [], quota, sharedAs: `${type.namespace} ${quota.account.entry}` };
  }
  if (type.spec.schedulingGates?.length) {
    return { rule: 'scheduling-gated', obstacles: [] };
  }
  return claims.some(({ obstacle }) => obstacle) ? { rule: 'volume-unavailable', obstacles: [] } : causeOnNodes(simulation, pod, mostNodes);
}

function causeOnNodes(simulation: Simulation, pod: Pod, mostNodes: number): Cause {
  const { type } = pod;
  const { cluster, scheduler } = simulation;
  const open = openNodesOf(simulation, pod);
  if (open.length === 0) {
    const selected = nodesInQuestion(simulation, pod).some((node) =>
      fixedObstacles(scheduler, pod, node).every(({ kind }) => kind === 'taint' || kind === 'cordon'),
    );
    return {
      rule: selected ? 'untolerated-taint' : 'no-matching-node',
      obstacles: [],
      sharedAs: type.opennessKey,
    };
  }
  const obstaclesOn = obstacleFinder(scheduler, pod);
  const stride = Math.max(1, Math.floor(open.length / mostNodes));
  const obstacles = smallestCover(open.filter((_, index) => index % stride === 0).map(obstaclesOn));
  const isTooLarge = (node: number): boolean => podsThatFit(type.requests, cluster.nodes[node]) < 1;
  if (type.spec.nodeName) {
    return { rule: 'kubelet-refusal', obstacles };
  }
  if (open.every(isTooLarge)) {
    const beyondAll = (obstacle: Obstacle, node: number): boolean =>
      obstacle.kind === 'resource' && type.requests.get(obstacle.resource)! > roomOn(cluster.nodes[node], obstacle.resource);
    return {
      rule: 'pod-too-large',
      obstacles: smallestCover(open.map((node) => obstaclesOn(node).filter((obstacle) => beyondAll(obstacle, node)))),
    };
  }
  const [rule] =
    RULE_BY_OBSTACLE.find(([, ...kinds]) => obstacles.some(({ kind }) => kinds.includes(kind))) ?? RULE_BY_OBSTACLE.at(-1)!;
  return {
    rule,
    obstacles,
    sharedAs: rule === 'insufficient-resources' && obstacles.length > 0 ? idOfObstacle(obstacles[0]) : undefined,
  };
}

/** Equal for obstacles that one change to the pod would lift. */
function idOfObstacle(obstacle: Obstacle): string {
  switch (obstacle.kind) {
    case 'resource':
      return obstacle.resource;
    case 'affinity':
    case 'anti-affinity':
      return obstacle.term.path.join();
    case 'repelled':
      return `repelled ${obstacle.pods.id}`;
    case 'spread':
    case 'spread-label':
      return `${obstacle.kind} ${obstacle.spread.constraint.topologyKey}`;
    default:
      return obstacle.kind;
  }
}

/** Takes the obstacle that shuts the most nodes until all are shut, and then drops any that became needless. */
function smallestCover(byNode: readonly Obstacle[][]): Obstacle[] {
  const ids = byNode.filter(({ length }) => length > 0).map((obstacles) => new Set(obstacles.map(idOfObstacle)));
  const examples = groupBy(byNode.flat(), idOfObstacle);
  let cover: string[] = [];
  for (let left = ids; left.length > 0; left = left.filter((shut) => !shut.has(cover.at(-1)!))) {
    const remaining = left;
    cover.push(sortedBy(examples.keys(), (id) => [-remaining.filter((shut) => shut.has(id)).length])[0]);
  }
  for (const id of [...cover]) {
    const rest = cover.filter((other) => other !== id);
    cover = ids.every((shut) => rest.some((other) => shut.has(other))) ? rest : cover;
  }
  return cover.map((id) => examples.get(id)![0]);
}
