import { DomainLimit, UNLIMITED } from './domain-limit';
import { MAX_SCORE, Obstacle, PerPod, RelativeScore, WideFilter, addPerPod, passesAll } from './plugin';
import { distinct, groupBy } from '../../kubernetes/collections';
import { Candidates, NodeTest } from '../candidates';
import { Cluster } from '../cluster';
import { PodSet } from '../pod-sets';
import { PodType, Term, requiredTerms } from '../pod-type';
import { Tally, countAt } from '../tallies';

const AFFINITY_REASON = "node(s) didn't match pod affinity rules";
const ANTI_AFFINITY_REASON = "node(s) didn't match pod anti-affinity rules";
const EXISTING_ANTI_AFFINITY_REASON = "node(s) didn't satisfy existing pods anti-affinity rules";
const REQUIRED_AFFINITY_WEIGHT = 1;

/** A term, and the pods on its other side. */
export interface Relation {
  readonly term: Term;
  readonly pods: PodSet;
}

type Repulsion = Extract<Obstacle, Relation>;

/** The pods that a type must not share a domain with: by its own terms, and then by theirs. */
export function repulsionsOf(type: PodType, { podSets }: Cluster): Repulsion[] {
  const theirs = podSets.termsMatching(type).filter(({ term }) => term.repels && term.weight === undefined);
  return [
    ...requiredTerms(type, true).map((term): Repulsion => ({
      kind: 'anti-affinity',
      term,
      pods: podSets.matchedBy(type, term),
      reason: ANTI_AFFINITY_REASON,
    })),
    ...theirs.map(({ term, owners }): Repulsion => ({ kind: 'repelled', term, pods: owners, reason: EXISTING_ANTI_AFFINITY_REASON })),
  ];
}

export function attractionsOf(type: PodType, { podSets }: Cluster): Relation[] {
  const terms = requiredTerms(type, false);
  return terms.map((term) => ({ term, pods: podSets.matchedByAll(type, terms) }));
}

/** The types of pod that a type must join. */
export function targetsOf(type: PodType, cluster: Cluster): readonly PodType[] {
  return attractionsOf(type, cluster)[0]?.pods.types ?? [];
}

function tallyOf({ term, pods }: Relation, cluster: Cluster): Tally {
  return cluster.tallies.of(pods, cluster.index.topology(term.term.topologyKey));
}

function mergedTallies(relations: readonly Relation[], cluster: Cluster, arrange: (sets: PodSet[]) => PodSet[]): Tally[] {
  return [...groupBy(relations, ({ term }) => term.term.topologyKey).values()].flatMap((alike) =>
    cluster.podSets.merged(arrange(alike.map(({ pods }) => pods))).map((pods) => tallyOf({ term: alike[0].term, pods }, cluster)),
  );
}

export class InterPodAffinity implements WideFilter {
  public static of(type: PodType, cluster: Cluster): InterPodAffinity | undefined {
    const [attractions, repulsions] = [attractionsOf(type, cluster), repulsionsOf(type, cluster)];
    return attractions.length + repulsions.length > 0 ? new InterPodAffinity(type, cluster, attractions, repulsions) : undefined;
  }

  private readonly wanted: readonly DomainLimit[];
  private readonly limits: readonly DomainLimit[];
  private readonly attractsItself: boolean;

  private constructor(
    type: PodType,
    private readonly cluster: Cluster,
    private readonly attractions: readonly Relation[],
    private readonly repulsions: readonly Repulsion[],
  ) {
    this.wanted = attractions.map((relation) => new DomainLimit(tallyOf(relation, cluster), 1, UNLIMITED, false));
    this.limits = this.wanted.concat(mergedTallies(repulsions, cluster, distinct).map((tally) => new DomainLimit(tally, 0, 0, true)));
    this.attractsItself = attractions.length > 0 && cluster.podSets.has(attractions[0].pods, type);
  }

  public prepare(): readonly NodeTest[] {
    if (this.attractsItself) {
      const isFirst = this.wanted.every(({ tally }) => tally.total === 0);
      this.wanted.forEach((limit) => { limit.least = isFirst ? 0 : 1; });
    }
    return this.limits;
  }

  public passes(node: number): boolean {
    return passesAll(this.limits, node);
  }

  public explain(node: number): Obstacle[] {
    const unmet = this.attractions.filter((_, index) => !this.wanted[index].passes(node));
    return [
      ...unmet.map((relation): Obstacle => ({ kind: 'affinity', ...relation, reason: AFFINITY_REASON })),
      ...this.repulsions.filter((repulsion) => countAt(tallyOf(repulsion, this.cluster), node) > 0),
    ];
  }
}

export class InterPodAffinityScore implements RelativeScore {
  public static of(type: PodType, cluster: Cluster): InterPodAffinityScore | undefined {
    const { podSets } = cluster;
    const relations = [
      ...type.terms.filter(({ weight }) => weight !== undefined).map((term) => ({ term, pods: podSets.matchedBy(type, term) })),
      ...podSets
        .termsMatching(type)
        .filter(({ term }) => term.weight !== undefined || !term.repels)
        .map(({ term, owners }) => ({ term, pods: owners })),
    ];
    const byWeight = groupBy(relations, ({ term }) => (term.repels ? -1 : 1) * (term.weight ?? REQUIRED_AFFINITY_WEIGHT));
    const parts = [...byWeight].flatMap(([weight, alike]) =>
      mergedTallies(alike, cluster, (sets) => sets).map((tally) => ({ tally, perPod: weight, base: 0 })),
    );
    return parts.length > 0 ? new InterPodAffinityScore(parts) : undefined;
  }

  private constructor(private readonly parts: readonly PerPod[]) {}

  public addTo(candidates: Candidates, weight: number): void {
    const { raw, totals, count } = candidates;
    raw.fill(0, 0, count);
    for (const part of this.parts) {
      if (part.tally.total > 0) {
        addPerPod(candidates, part);
      }
    }
    let min = raw[0];
    let max = raw[0];
    for (let index = 1; index < count; index++) {
      min = raw[index] < min ? raw[index] : min;
      max = raw[index] > max ? raw[index] : max;
    }
    for (let index = 0; max > min && index < count; index++) {
      if (raw[index] > min) {
        totals[index] += weight * ((MAX_SCORE * ((raw[index] - min) / (max - min))) | 0);
      }
    }
  }
}
