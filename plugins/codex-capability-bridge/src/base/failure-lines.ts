// Finds the failures in a check's output. The page's client holds this file, so it imports nothing.

export const LINE_CHARS = 400;

/** A line in which a compiler or a test runner says what went wrong. */
const FAILURE =
  /^E {2,}|^\s*(not ok|✖|✗|×|●)|\bFAIL(ED|URE)?\b|\w*(Error|Exception)\b|\berror\b[:[ ]|\bpanic(ked)?\b|\b[aA]ssert(ion)? .*fail|\b[eE]xpected\b/;
const PASSED = /^\s*(ok\b|✔|✓|PASS)|\b(ok|PASSED)( +\[ *\d+%\])?$/;
export const STACK_FRAME = /^\s*(\[\w+\])?\s+at \S/;

export function isFailure(line: string): boolean {
  const start = line.slice(0, LINE_CHARS);
  return FAILURE.test(start) && !PASSED.test(start) && !STACK_FRAME.test(start);
}
