import { sortedBy } from '../../kubernetes/collections';
import { Random } from '../../kubernetes/random';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { Chooser } from '../simulation/chooser';
import { PodQueue, Simulation } from '../simulation/simulation';

/** Says whether a pod is among those that arrive. */
export type Wave = (pod: Pod) => boolean;

/** How one run settles the order of arrival, and the ties. */
export interface Strategy {
  readonly random: Random;
  /** Queues go in rising order of this. It is asked about the next pod of each. */
  readonly ranksOf: (next: Pod, queue: PodQueue) => readonly number[];
  /** Of tied nodes, one for which this holds is taken. */
  readonly prefers?: (node: number, pod: Pod) => boolean;
  /** The pods of each wave arrive once those before have come to rest. All others arrive after the last. */
  readonly waves?: readonly Wave[];
  /** Workloads arrive a pod or two at a time, rather than whole. */
  readonly interleaved?: boolean;
  /** Pods that shut down are gone before their successors are tried. Under the usual grace period they are not. */
  readonly quickDepartures?: boolean;
}

const TIES_CONSIDERED = 8;

export function chooserOf({ random, prefers }: Strategy): Chooser {
  return {
    pickIndex: (count) => random.below(count),
    pickNode(nodes, pod) {
      const first = random.below(nodes.length);
      for (let offset = 0; prefers && nodes.length > 1 && offset < Math.min(nodes.length, TIES_CONSIDERED); offset++) {
        const node = nodes[(first + offset) % nodes.length];
        if (prefers(node, pod)) {
          return node;
        }
      }
      return nodes[first];
    },
  };
}

/** Makes one run, until nothing more can happen. */
export function sample(simulation: Simulation, strategy: Strategy): void {
  strategy.waves?.forEach((wave) => sampleWave(simulation, strategy, wave));
  sampleWave(simulation, strategy);
}

/** Goes on until nothing more can happen without the pods that the wave leaves out. */
export function sampleWave(simulation: Simulation, strategy: Strategy, wave?: Wave): void {
  const chooser = chooserOf(strategy);
  for (let moved = true; moved;) {
    moved = simulation.reconcilers.filter(({ step }) => step(chooser)).length > 0;
    if (strategy.quickDepartures) {
      moved = departAll(simulation, strategy) || moved;
    }
    for (const queue of sortedBy(simulation.queues, (each) => strategy.ranksOf(each.waiting.at(-1)!, each))) {
      const limit = strategy.interleaved ? 1 + strategy.random.below(2) : Infinity;
      moved = serve(simulation, queue, chooser, limit, wave) || moved;
    }
    moved = departAll(simulation, strategy) || moved;
  }
}

function departAll(simulation: Simulation, { interleaved, random }: Strategy): boolean {
  const { departures } = simulation;
  const any = departures.length > 0;
  if (any && interleaved) {
    return simulation.depart(random.pick(departures));
  }
  while (departures.length > 0) {
    simulation.depart(departures.at(-1)!);
  }
  return any;
}

function serve(simulation: Simulation, { waiting, ordered }: PodQueue, chooser: Chooser, limit: number, wave?: Wave): boolean {
  let placed = 0;
  let failed: Pod | undefined;
  for (let index = waiting.length - 1; index >= 0 && placed < limit; index = Math.min(index, waiting.length) - 1) {
    const pod = waiting[index];
    if ((pod.identity === failed?.identity && pod.pin === NO_NODE) || wave?.(pod) === false) {
      continue;
    }
    if (simulation.tryToPlace(pod, chooser)) {
      placed++;
    } else if (ordered) {
      break;
    } else {
      failed = pod;
    }
  }
  return placed > 0;
}
