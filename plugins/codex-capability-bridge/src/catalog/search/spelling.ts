/** Whether one letter added, dropped, changed or swapped with its neighbour turns `one` into `other`. */
export function isOneSlipApart(one: string, other: string): boolean {
  if (Math.abs(one.length - other.length) > 1 || one === other) return false;
  let at = 0;
  while (one[at] === other[at]) at++;
  const restMatches = (skip: number, otherSkip: number): boolean =>
    one.slice(at + skip) === other.slice(at + otherSkip);
  const isSwap = one[at] === other[at + 1] && one[at + 1] === other[at] && restMatches(2, 2);
  return isSwap || restMatches(1, 1) || restMatches(1, 0) || restMatches(0, 1);
}
