import { Fingerprints } from './fingerprints';
import { distinctBy, groupBy } from '../../kubernetes/collections';
import { NO_NODE } from '../../scheduler/pod';
import { Chooser } from '../simulation/chooser';
import { Simulation } from '../simulation/simulation';

const DEEPEST = 600;

/** Counts through every sequence of choices that one action can make. */
class Odometer implements Chooser {
  private readonly wheels: { taken: number; readonly count: number }[] = [];
  private position = 0;

  public constructor(private readonly fingerprints: Fingerprints) {}

  public pickIndex(count: number): number {
    return (this.wheels[this.position++] ??= { taken: 0, count }).taken;
  }

  public pickNode(nodes: Int32Array): number {
    const prints = nodes.length > 1 ? this.fingerprints.ofNodes() : undefined;
    const unlike = distinctBy(nodes, (node) => prints?.get(node));
    return unlike[this.pickIndex(unlike.length)];
  }

  public advance(): boolean {
    this.position = 0;
    while (this.wheels.length > 0 && ++this.wheels.at(-1)!.taken === this.wheels.at(-1)!.count) {
      this.wheels.pop();
    }
    return this.wheels.length > 0;
  }
}

/** The actions that searches may still try. Several can share one allowance. */
export interface Allowance {
  moves: number;
}

/**
 * Visits every state in which nothing more can happen, until `atRest` returns false.
 * Returns whether it saw them all, and leaves the simulation as it found it.
 */
export function explore(simulation: Simulation, fingerprints: Fingerprints, allowance: Allowance, atRest: () => boolean): boolean {
  const { journal } = simulation;
  const seen = new Set<number>();
  const visit = (depth: number): boolean => {
    if (seen.size === seen.add(fingerprints.ofState()).size) {
      return true;
    }
    let moved = false;
    for (const action of simulation.actions()) {
      const odometer = new Odometer(fingerprints);
      do {
        const mark = journal.mark();
        const happened = action(odometer);
        const goOn = --allowance.moves > 0 && depth < DEEPEST && (!happened || visit(depth + 1));
        journal.rollBack(mark);
        moved ||= happened;
        if (!goOn) {
          return false;
        }
      } while (odometer.advance());
    }
    return moved || atRest();
  };
  return visit(0) && !simulation.simplified;
}

/** A floor on the moves that a search would take: every subset of the waiting pods can arrive first. */
export function leastMoves(simulation: Simulation, fingerprints: Fingerprints): number {
  const prints = fingerprints.ofNodes();
  const kinds = [...simulation.queues].flatMap(({ waiting, ordered }) =>
    [...groupBy(waiting, ({ identity, pin }) => (ordered ? 0 : pin === NO_NODE ? identity : prints.get(pin))).values()]);
  return kinds.reduce((states, pods) => states * (pods.length + 1), kinds.length / 2);
}
