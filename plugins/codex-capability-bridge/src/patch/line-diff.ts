// The lines in which two texts differ, by Myers' greedy search for the fewest edits.

/** Past this many edits, the search keeps its best way so far and starts anew. Its cost is the square of it. */
const MAX_EDITS = 1024;

/** The lines `after` take the place of the lines `before`. Neither range includes its end. */
export interface Edit {
  before: { start: number; end: number };
  after: { start: number; end: number };
}

/** Line `x` of one side equals line `y` of the other. */
type Pair = [x: number, y: number];

/** For each count of edits, how far each diagonal got along the first side. */
type Fronts = Int32Array[];

function reachOf(fronts: Fronts, edits: number, diagonal: number): number {
  return fronts[edits]?.[diagonal + edits] ?? -1;
}

/** The diagonal from which the furthest way comes onto `diagonal`. */
function previousDiagonal(fronts: Fronts, edits: number, diagonal: number): number {
  const byAdding = reachOf(fronts, edits - 1, diagonal + 1);
  const byRemoving = reachOf(fronts, edits - 1, diagonal - 1);
  return byRemoving >= 0 && byRemoving >= byAdding ? diagonal - 1 : diagonal + 1;
}

/** Where a way stands after its last edit, before the equal lines that follow. Negative if there is none. */
function startOf(fronts: Fronts, edits: number, diagonal: number): number {
  if (edits === 0) return 0;
  const previous = previousDiagonal(fronts, edits, diagonal);
  const reach = reachOf(fronts, edits - 1, previous);
  return previous < diagonal ? reach + 1 : reach;
}

function pairsAlong(fronts: Fronts, lastDiagonal: number): Pair[] {
  const pairs: Pair[] = [];
  let diagonal = lastDiagonal;
  for (let edits = fronts.length - 1; edits >= 0; edits--) {
    const start = startOf(fronts, edits, diagonal);
    for (let x = reachOf(fronts, edits, diagonal) - 1; x >= start; x--)
      pairs.push([x, x - diagonal]);
    diagonal = previousDiagonal(fronts, edits, diagonal);
  }
  return pairs.reverse();
}

/** The equal lines on the way to the end, or as far as `MAX_EDITS` lead. */
function search(one: Int32Array, other: Int32Array): { pairs: Pair[]; end: Pair } {
  const fronts: Fronts = [];
  for (let edits = 0; ; edits++) {
    const front = new Int32Array(2 * edits + 1).fill(-1);
    fronts.push(front);
    let best: Pair = [-1, -1];
    for (let diagonal = -edits; diagonal <= edits; diagonal += 2) {
      let x = startOf(fronts, edits, diagonal);
      if (x < 0 || x > one.length || x - diagonal > other.length) continue;
      while (x < one.length && one[x] === other[x - diagonal]) x++;
      front[diagonal + edits] = x;
      if (2 * x - diagonal > best[0] + best[1]) best = [x, x - diagonal];
    }
    const isAtEnd = best[0] === one.length && best[1] === other.length;
    if (isAtEnd || edits === MAX_EDITS)
      return { pairs: pairsAlong(fronts, best[0] - best[1]), end: best };
  }
}

/** The places of the lines that the other side has too. Leaving out the rest makes a rewritten file quick. */
function sharedPlaces(lines: string[], others: string[]): number[] {
  const known = new Set(others);
  return lines.flatMap((line, index) => (known.has(line) ? index : []));
}

function* equalLines(before: string[], after: string[]): Generator<Pair> {
  const placesBefore = sharedPlaces(before, after);
  const placesAfter = sharedPlaces(after, before);
  const ids = new Map(placesBefore.map((place) => [before[place], place]));
  const one = Int32Array.from(placesBefore, (place) => ids.get(before[place]) as number);
  const other = Int32Array.from(placesAfter, (place) => ids.get(after[place]) as number);
  let x = 0;
  let y = 0;
  while (x < one.length && y < other.length) {
    const { pairs, end } = search(one.subarray(x), other.subarray(y));
    for (const pair of pairs) yield [placesBefore[x + pair[0]], placesAfter[y + pair[1]]] as Pair;
    x += end[0];
    y += end[1];
  }
  yield [before.length, after.length];
}

export function editsBetween(before: string[], after: string[]): Edit[] {
  const edits: Edit[] = [];
  let next: Pair = [0, 0];
  for (const [x, y] of equalLines(before, after)) {
    if (x > next[0] || y > next[1])
      edits.push({ before: { start: next[0], end: x }, after: { start: next[1], end: y } });
    next = [x + 1, y + 1];
  }
  return edits;
}
