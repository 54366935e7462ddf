import { closest, distance } from 'fastest-levenshtein';

/** The known word that this one is probably a slip for. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const best = closest(word.toLowerCase(), known);
  return distance(word.toLowerCase(), best) <= Math.max(2, Math.floor(best.length / 4)) ? best : undefined;
}

/** What to tell someone who wrote an unknown word. */
export function hint(word: string, known: readonly string[]): string {
  const slip = nearest(word, known);
  if (slip !== undefined) return `did you mean "${slip}"?`;
  return known.length > 0 ? `expected one of ${known.join(', ')}` : 'none is expected here';
}
