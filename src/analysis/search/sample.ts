import { sortedBy } from '../../kubernetes/collections';
import { Random } from '../../kubernetes/random';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { Chooser } from '../simulation/chooser';
import { PodQueue, Simulation } from '../simulation/simulation';

/** How one run settles the order of arrival, and the ties. */
export interface Strategy {
  readonly random: Random;
  /** Queues go in rising order of this. It is asked about the next pod of each. */
  readonly ranksOf: (next: Pod, queue: PodQueue) => readonly number[];
  /** Of tied nodes, one for which this holds is taken. */
  readonly prefers?: (node: number, pod: Pod) => boolean;
  /** Pods for which this fails get no turn, which leaves the run unfinished. */
  readonly hasArrived?: (pod: Pod) => boolean;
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
  const chooser = chooserOf(strategy);
  for (let moved = true; moved;) {
    moved = simulation.reconcilers.filter(({ step }) => step(chooser)).length > 0;
    if (strategy.quickDepartures) {
      moved = departAll(simulation, strategy) || moved;
    }
    for (const queue of sortedBy(simulation.queues, (each) => strategy.ranksOf(each.waiting.at(-1)!, each))) {
      moved = serve(simulation, queue, chooser, strategy) || moved;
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

function serve(simulation: Simulation, { waiting, ordered }: PodQueue, chooser: Chooser, { interleaved, random, hasArrived }: Strategy): boolean {
  const limit = interleaved ? 1 + random.below(2) : Infinity;
  let placed = 0;
  let failed: Pod | undefined;
  for (let index = waiting.length - 1; index >= 0 && placed < limit; index = Math.min(index, waiting.length) - 1) {
    const pod = waiting[index];
    if ((pod.identity === failed?.identity && pod.pin === NO_NODE) || hasArrived?.(pod) === false) {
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
