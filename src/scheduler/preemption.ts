import { DisruptionBudget, disruptionsAllowed } from './disruption-budget';
import { openNodes } from './plugins';
import { NO_NODE, Pod } from './pod';
import { SAMPLING_THRESHOLD, Scheduler } from './scheduler';
import { compareRanks, distinctBy, groupBy, maxOf, sortedBy, sumOf } from '../kubernetes/collections';

export interface Preemption {
  readonly node: number;
  readonly victims: readonly Pod[];
  /** The scheduler takes the node for which this is least. */
  readonly cost: readonly number[];
}

export interface Preemptions {
  /** Each is the scheduler's choice for some start times of the pods. */
  readonly options: readonly Preemption[];
  /** False if there were too many such orders to try them all. */
  readonly complete: boolean;
}

const MOST_ORDERS = 24;

/** DefaultPreemption: how a pod that fits nowhere can make room. */
export function findPreemptions(scheduler: Scheduler, pod: Pod): Preemptions {
  const { cluster } = scheduler;
  const { length } = cluster.nodes;
  const open = openNodes(pod.type, cluster).has;
  const wanted = Math.max(SAMPLING_THRESHOLD, Math.floor(length / 10));
  const isLarge = length >= SAMPLING_THRESHOLD;
  const byNode: Preemption[][] = [];
  let complete = !isLarge;
  for (let offset = 0; offset < (pod.pin === NO_NODE ? length : 1) && byNode.length < wanted; offset++) {
    const node = pod.pin === NO_NODE ? (scheduler.nextStart + offset) % length : pod.pin;
    const lower = open[node] ? cluster.podsOn[node].filter(({ type }) => type.priority < pod.type.priority) : [];
    scheduler.steps += cluster.podsOn[node].length;
    cluster.journal.tryOut(() => {
      for (let index = lower.length - 1; index >= 0; index--) {
        cluster.unbind(lower[index]);
      }
      if (lower.length > 0 && scheduler.fits(pod, node)) {
        const orders = isLarge ? [lower.sort((a, b) => b.type.priority - a.type.priority)] : take(importanceOrders(lower), MOST_ORDERS + 1);
        complete &&= orders.length <= MOST_ORDERS;
        byNode.push(orders.slice(0, MOST_ORDERS).map((order) => cluster.journal.tryOut(() => reprieve(scheduler, pod, node, order))));
      }
    });
  }
  const [bar] = sortedBy(
    byNode.map((options) => sortedBy(options, ({ cost }) => cost).at(-1)!.cost),
    (cost) => cost,
  );
  const options = byNode.flat().filter(({ cost }) => compareRanks(cost, bar) <= 0);
  return {
    options: distinctBy(options, ({ node, victims }) => [node, ...victims.map(({ identity }) => identity).sort()].join()),
    complete,
  };
}

/** Puts back as many of the removed pods as leave room: those that a budget protects first, then the more important. */
function reprieve(scheduler: Scheduler, pod: Pod, node: number, removed: readonly Pod[]): Preemption {
  const { cluster } = scheduler;
  const guarded = cluster.journal.tryOut(() => {
    const covered = removed.filter(({ type }) => type.budgets.length > 0);
    covered.forEach((other) => cluster.bind(other, node));
    return guardedByBudgets(covered);
  });
  const victims = [...guarded, ...removed.filter((other) => !guarded.has(other))].filter((other) => {
    const mark = cluster.journal.mark();
    cluster.bind(other, node);
    const mustGo = !scheduler.fits(pod, node);
    if (mustGo) {
      cluster.journal.rollBack(mark);
    }
    return mustGo;
  });
  const cost = [
    victims.filter((victim) => guarded.has(victim)).length,
    maxOf(victims, ({ type }) => type.priority),
    sumOf(victims, ({ type }) => type.priority + 2 ** 31),
    victims.length,
  ];
  return { node, victims, cost };
}

function guardedByBudgets(pods: readonly Pod[]): Set<Pod> {
  const left = new Map<DisruptionBudget, number>();
  return new Set(
    pods.filter(({ type }) => {
      type.budgets.forEach((budget) => left.set(budget, (left.get(budget) ?? disruptionsAllowed(budget)) - 1));
      return type.budgets.some((budget) => left.get(budget)! < 0);
    }),
  );
}

/** Higher priority comes first. Among equals the older does, and any of them may be the older. */
function* importanceOrders(pods: readonly Pod[]): Iterable<Pod[]> {
  if (pods.length === 0) {
    yield [];
    return;
  }
  const highest = maxOf(pods, ({ type }) => type.priority);
  for (const [first] of groupBy(
    pods.filter(({ type }) => type.priority === highest),
    ({ identity }) => identity,
  ).values()) {
    for (const rest of importanceOrders(pods.filter((other) => other !== first))) {
      yield [first, ...rest];
    }
  }
}

function take<T>(items: Iterable<T>, limit: number): T[] {
  const taken: T[] = [];
  for (const item of items) {
    if (taken.push(item) === limit) {
      break;
    }
  }
  return taken;
}
