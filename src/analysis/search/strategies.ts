import { Strategy, Wave } from './sample';
import { cached, maxOf, sumOf } from '../../kubernetes/collections';
import { Random } from '../../kubernetes/random';
import { openNodes } from '../../scheduler/plugins';
import { targetsOf } from '../../scheduler/plugins/inter-pod-affinity';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodType, requiredTerms } from '../../scheduler/pod-type';
import { Simulation } from '../simulation/simulation';

/** Pairs of a waiting pod and an open node. Interleaved pods cannot share their nodes' scores, so each pair is scored anew. */
const MOST_PAIRS_TO_INTERLEAVE = 300_000;

export function inOrderOfArrival(): Strategy {
  return { random: new Random(0), ranksOf: (_, { index }) => [index] };
}

/** Orders that go after a failure, orders that go after a fit, and random ones. */
export class Strategies {
  private readonly difficulties = new Map<PodType, number[]>();
  private readonly averages = new Map<string, number>();
  private seed = 0;

  public constructor(private readonly simulation: Simulation) {}

  /** The pods that are hardest to place come last, after the others have spread over their nodes. */
  public hardestLast(): Strategy {
    return { random: this.nextRandom(), ranksOf: (pod) => this.difficultyOf(pod) };
  }

  public hardestFirst(): Strategy {
    return { random: this.nextRandom(), ranksOf: (pod) => this.difficultyOf(pod).map((rank) => -rank) };
  }

  public daemonSetsFirst(): Strategy {
    return { random: this.nextRandom(), ranksOf: (pod) => [Number(pod.pin === NO_NODE), ...this.difficultyOf(pod)] };
  }

  /** Ask in the state from which the run begins. */
  public atRandom(): Strategy {
    const random = this.nextRandom();
    const { queues, cluster } = this.simulation;
    const isSmall = sumOf(queues, ({ waiting }) => waiting.length * openNodes(waiting[0].type, cluster).nodes.length) < MOST_PAIRS_TO_INTERLEAVE;
    return {
      random,
      ranksOf: () => [random.below(2 ** 30)],
      interleaved: isSmall && random.below(3) > 0,
      quickDepartures: random.below(2) === 0,
    };
  }

  /** All others come before the victims, and at each tie take a node that the first victim could have used. */
  public against(victims: readonly Pod[], others: Strategy): Strategy {
    const late = new Set(victims.map(({ type }) => type));
    return { ...this.around(victims[0], others, true), waves: [({ type }) => !late.has(type)] };
  }

  /**
   * A pod with required affinity also draws the pods that it joins. So one victim joins one of its targets, and the other targets
   * crowd into that domain before the other victims come. The unrelated pods come first, or else just before those.
   */
  public crowdingOut(victims: readonly Pod[], others: Strategy, unrelatedFirst: boolean): Strategy {
    const drawing = victims.filter(({ type }) => requiredTerms(type, false).length > 0);
    const late = new Set(victims.map(({ type }) => type));
    const involved = new Set([...drawing.map(({ type }) => type), ...drawing.flatMap(({ type }) => targetsOf(type, this.simulation.cluster))]);
    const firsts = new Set(Array.from(this.simulation.queues, ({ waiting }) => waiting.at(-1)!).filter(({ type }) => involved.has(type)));
    const waves: Wave[] = [
      ({ type }) => unrelatedFirst && !late.has(type) && !involved.has(type),
      (pod) => firsts.has(pod),
      ({ type }) => involved.has(type) && !late.has(type),
      ({ type }) => !late.has(type),
    ];
    return { ...this.around(victims[0], others, true), waves };
  }

  /** The pod comes first, with those that it must join, and at each tie the others leave it the nodes that it can use. */
  public inFavourOf(favourite: Pod, others: Strategy): Strategy {
    const early = new Set([favourite.type, ...targetsOf(favourite.type, this.simulation.cluster)]);
    return { ...this.around(favourite, others, false), waves: [({ type }) => early.has(type)] };
  }

  private around(subject: Pod, others: Strategy, hostile: boolean): Strategy {
    const { scheduler, cluster } = this.simulation;
    const queue = this.simulation.queueOf(subject);
    const { length } = cluster.nodes;
    const probe = { ...subject, pin: subject.pin < length ? subject.pin : NO_NODE };
    return {
      random: others.random,
      interleaved: hostile && others.interleaved,
      quickDepartures: others.quickDepartures,
      ranksOf: (pod, each) => [Number((each === queue) === hostile), ...others.ranksOf(pod, each)],
      prefers: (node, pod) => pod.workload !== subject.workload && scheduler.fits(probe, node) === hostile,
    };
  }

  /** Few open nodes first, then hard rules on other pods, then size. */
  private difficultyOf({ type, pin }: Pod): number[] {
    const { cluster } = this.simulation;
    return cached(this.difficulties, type, () => {
      const open = openNodes(type, cluster);
      const openCount = pin === NO_NODE ? open.nodes.length : 1;
      const size = maxOf(type.requests, ([resource, amount]) => amount / this.averageOf(resource));
      const hasRules = type.hostPorts.length + requiredTerms(type, true).length > 0 || type.spread.some(({ hard }) => hard);
      return [-Math.round(Math.log2(openCount + 1)), hasRules ? 2 * size : size, type.scoringMemory];
    });
  }

  private averageOf(resource: string): number {
    const { nodes } = this.simulation.cluster;
    return cached(
      this.averages,
      resource,
      () => (1 + sumOf(nodes, ({ capacity }) => capacity.get(resource) ?? 0)) / (1 + nodes.length),
    );
  }

  private nextRandom(): Random {
    return new Random(++this.seed);
  }
}
