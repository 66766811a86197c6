import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a slip for, if any is near enough. */
export function likelyIntent(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let fewestEdits = Math.min(3, Math.floor(word.length / 4)) + 1;
  for (const candidate of candidates) {
    const isNear = Math.abs(word.length - candidate.length) < fewestEdits;
    const edits = isNear ? distance(word.toLowerCase(), candidate.toLowerCase()) : Infinity;
    if (candidate !== word && edits < fewestEdits) {
      best = candidate;
      fewestEdits = edits;
    }
  }
  return best;
}
