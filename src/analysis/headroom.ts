import { causeOf } from './explain/cause';
import { nodeReasons } from './explain/node-reasons';
import { counted, domainNoun, listed } from './explain/words';
import { CheckInput } from './input';
import { Model } from './model/build-model';
import { Templated } from './model/pod-factory';
import { readInput } from './model/read-input';
import { Headroom } from './report';
import { RULES } from './rules';
import { meetsScheduler } from './run-summary';
import { LIMITS } from '../input';
import { restore } from './search/runs';
import { Strategy, chooserOf, sample } from './search/sample';
import { Strategies, inOrderOfArrival } from './search/strategies';
import { Simulation } from './simulation/simulation';
import { scalableWorkload } from './what-ifs/workload-scenarios';
import { nameOf } from '../kubernetes/objects';
import { messageFinder } from '../scheduler/diagnosis';
import { Obstacle } from '../scheduler/plugins/plugin';
import { Pod } from '../scheduler/pod';

const STEPS = 500_000;
const MOST_RUNS = 24;

/** How many more replicas of a workload get a node, after the rest of the manifests have. */
export function headroomOf(input: CheckInput, workloadId: string): Headroom {
  const { model } = readInput(input);
  const { simulation } = model;
  const workload = scalableWorkload(model, workloadId);
  const strategies = new Strategies(simulation);
  let worst = scaleOut(model, workload, inOrderOfArrival());
  for (let run = 1; run < MOST_RUNS && simulation.scheduler.steps < STEPS; run++) {
    const next = scaleOut(model, workload, strategies.atRandom());
    worst = next.additionalReplicas < worst.additionalReplicas ? next : worst;
  }
  return { ...worst, assumptions: [...model.context.assumptions] };
}

function scaleOut(model: Model, workload: Templated, strategy: Strategy): Omit<Headroom, 'assumptions'> {
  const { simulation } = model;
  const chooser = { ...chooserOf(strategy), fillsEveryNode: true };
  model.input.onProgress?.(`adding replicas to ${workload.id}`);
  restore(model);
  sample(simulation, strategy);
  if (simulation.troubles().some(({ pod }) => pod.workload.own)) {
    model.context.assumptions.add('In some runs the manifests themselves do not fit; a check says why.');
  }
  const preemptionsBefore = simulation.preemptions.length;
  let added = 0;
  let stuck = simulation.troubles().find(({ pod, kind }) => kind === 'waiting' && pod.workload === workload)?.pod;
  while (!stuck && added < LIMITS.replicas) {
    const pod = simulation.factory.replica(workload, workload.replicas + added);
    simulation.enqueue(pod);
    if (simulation.tryToPlace(pod, chooser)) {
      added++;
    } else {
      stuck = pod;
    }
  }
  const victims = simulation.preemptions.slice(preemptionsBefore).flatMap((preemption) => preemption.victims).length;
  const limit = stuck ? whatRunsOut(simulation, stuck) : `The count stops at the limit of ${LIMITS.replicas} pods`;
  return {
    workload: workload.id,
    replicas: workload.replicas,
    additionalReplicas: added,
    limitedBy: `${limit}${victims > 0 ? `, after it has preempted ${counted(victims, 'pod')}` : ''}.`,
    nodes: stuck && meetsScheduler(stuck) ? nodeReasons(simulation, [stuck]) : [],
    message: stuck && meetsScheduler(stuck) ? messageFinder(simulation.scheduler)(stuck) : undefined,
  };
}

function whatRunsOut(simulation: Simulation, pod: Pod): string {
  const { rule, obstacles, quota } = causeOf(simulation, { pod, kind: 'waiting' });
  if (quota) {
    return `It runs out of ${quota.account.entry} in ResourceQuota ${nameOf(quota.account.quota.object)}`;
  }
  return obstacles.length > 0 ? `It runs out of ${listed(obstacles.map(scarceThing))}` : RULES[rule].summary;
}

function scarceThing(obstacle: Obstacle): string {
  switch (obstacle.kind) {
    case 'resource': return obstacle.resource === 'pods' ? 'pod slots' : obstacle.resource;
    case 'port': return `nodes with host port ${obstacle.port.port} free`;
    case 'affinity': return `${domainNoun(obstacle.term.term.topologyKey)}s that its affinity allows`;
    case 'anti-affinity':
    case 'repelled': return `${domainNoun(obstacle.term.term.topologyKey)}s that anti-affinity allows`;
    case 'spread':
    case 'spread-label': return `${domainNoun(obstacle.spread.constraint.topologyKey)}s that its spread allows`;
    default: return 'volumes';
  }
}
