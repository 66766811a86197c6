export interface NodeTest {
  passes(node: number): boolean;
}

/** The nodes that passed the filters, with room to score them. */
export interface Candidates {
  readonly nodes: Int32Array;
  readonly raw: Float64Array;
  readonly rounded: Int32Array;
  readonly totals: Int32Array;
  /** Room for a mark on each domain of a topology, and on one more. */
  readonly marks: Uint8Array;
  count: number;
}

export function newCandidates(size: number): Candidates {
  const [nodes, rounded, totals] = [size, size, size].map((length) => new Int32Array(length));
  return { nodes, raw: new Float64Array(size), rounded, totals, marks: new Uint8Array(size + 1), count: 0 };
}

/** Tests the candidates from a position on. The rest keep their order. */
export function dropFailing(test: NodeTest, candidates: Candidates, from: number): void {
  const { nodes, totals, count } = candidates;
  let kept = from;
  for (let index = from; index < count; index++) {
    const node = nodes[index];
    if (test.passes(node)) {
      nodes[kept] = node;
      totals[kept++] = totals[index];
    }
  }
  candidates.count = kept;
}

/** Returns how many tie for the best total. */
export function moveBestToFront({ nodes, totals, count }: Candidates): number {
  let best = totals[0];
  let ties = 0;
  for (let index = 0; index < count; index++) {
    const total = totals[index];
    if (total >= best) {
      ties = total > best ? 0 : ties;
      best = total;
      nodes[ties++] = nodes[index];
    }
  }
  return ties;
}
