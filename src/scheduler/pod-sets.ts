import { PodType, Term } from './pod-type';
import { cached, distinct, groupBy, sortedBy } from '../kubernetes/collections';
import { labelValue } from '../kubernetes/labels';
import { matchesAll, matchesSelector } from '../kubernetes/selectors';
import { Requirement } from '../kubernetes/types';
import { Context } from '../workloads/context';

/** The pod types that a selector matches. Equal sets are one object. */
export interface PodSet {
  readonly id: number;
  readonly types: readonly PodType[];
}

/** A term of other pods that matches a type. */
export interface IncomingTerm {
  readonly term: Term;
  readonly owners: PodSet;
}

/** Below this, sets are merged so that a node needs one look-up; above it, they are shared so that a pod needs one update. */
const SMALL_SET = 64;

/** Answers, once for each distinct selector, which pods it matches. */
export class PodSets {
  private readonly byNamespace: Map<string, PodType[]>;
  private readonly byLabel = new Map<string, Map<string | undefined, PodType[]>>();
  private readonly byMembers = new Map<string, PodSet>();
  private readonly byQuery = new Map<string, PodSet>();
  private readonly members = new Map<PodSet, Set<PodType>>();
  private readonly incoming: IncomingTerm[][];

  public constructor(
    public readonly types: readonly PodType[],
    private readonly context: Context,
  ) {
    this.byNamespace = groupBy(types, ({ namespace }) => namespace);
    this.incoming = types.map(() => []);
    const held = types.flatMap((owner) => owner.terms.map((term) => ({ owner, term, matched: this.matchedBy(owner, term, false) })));
    for (const alike of groupBy(
      held,
      ({ term, matched }) => `${matched.id} ${term.term.topologyKey} ${term.repels} ${term.weight}`,
    ).values()) {
      const incoming = { term: alike[0].term, owners: this.of(alike.map(({ owner }) => owner)) };
      alike[0].matched.types.forEach(({ index }) => this.incoming[index].push(incoming));
    }
  }

  public of(types: readonly PodType[]): PodSet {
    return cached(this.byMembers, types.map(({ index }) => index).join(), () => ({ id: this.byMembers.size, types }));
  }

  public has(set: PodSet, type: PodType): boolean {
    return set.types.length <= SMALL_SET ? set.types.includes(type) : cached(this.members, set, () => new Set(set.types)).has(type);
  }

  public inNamespace(namespace: string, requirements: readonly Requirement[] | undefined): PodSet {
    return cached(this.byQuery, JSON.stringify([namespace, requirements]), () =>
      this.select(requirements, this.byNamespace.get(namespace) ?? [], (name) => name === namespace),
    );
  }

  /** `arriving` is false where the term's pod already runs, and the question is about a newcomer. */
  public matchedBy(owner: PodType, { term, requirements }: Term, arriving = true): PodSet {
    const { namespaces = [], namespaceSelector } = term;
    if (namespaces.length === 0 && !namespaceSelector) {
      return this.inNamespace(owner.namespace, requirements);
    }
    // 1.34 also holds an arriving pod's namespace selector against no labels at all.
    const everywhere = arriving && this.context.version.minor >= 34 && matchesSelector(namespaceSelector, {});
    const isSearched = (name: string): boolean =>
      everywhere || namespaces.includes(name) || matchesSelector(namespaceSelector, this.context.catalog.labelsOfNamespace(name));
    return cached(this.byQuery, JSON.stringify([namespaces, namespaceSelector, everywhere, requirements]), () =>
      this.select(requirements, this.types, isSearched),
    );
  }

  /** Required affinity counts only a pod that matches all of its terms. */
  public matchedByAll(owner: PodType, terms: readonly Term[]): PodSet {
    const [smallest, ...others] = sortedBy(
      terms.map((term) => this.matchedBy(owner, term)),
      ({ types }) => [types.length],
    );
    return others.length === 0 ? smallest : this.of(smallest.types.filter((type) => others.every((set) => this.has(set, type))));
  }

  public termsMatching(type: PodType): readonly IncomingTerm[] {
    return this.incoming[type.index];
  }

  /** Fewer sets that hold the same pods, each as often. */
  public merged(sets: readonly PodSet[]): PodSet[] {
    const small = sets.filter(({ types }) => types.length > 0 && types.length <= SMALL_SET);
    const large = sets.filter(({ types }) => types.length > SMALL_SET);
    return [...large, ...(small.length > 1 ? [this.of(small.flatMap(({ types }) => types))] : small)];
  }

  private withLabel(key: string, value: string): PodType[] {
    return cached(this.byLabel, key, () => groupBy(this.types, ({ labels }) => labelValue(labels, key))).get(value) ?? [];
  }

  private select(
    requirements: readonly Requirement[] | undefined,
    within: readonly PodType[],
    isSearched: (namespace: string) => boolean,
  ): PodSet {
    let candidates = requirements ? within : [];
    for (const { key, operator, values = [] } of requirements ?? []) {
      const lists = distinct(values).map((value) => this.withLabel(key, value));
      if (operator === 'In' && lists.reduce((size, list) => size + list.length, 0) < candidates.length) {
        candidates = lists.length === 1 ? lists[0] : lists.flat().sort((a, b) => a.index - b.index);
      }
    }
    return this.of(candidates.filter(({ namespace, labels }) => isSearched(namespace) && matchesAll(requirements!, labels)));
  }
}
