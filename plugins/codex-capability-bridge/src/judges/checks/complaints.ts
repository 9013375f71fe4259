// Reads the lines in which a tool complains that it could not write.

const LINE_CHARS = 2000;
/** A test's title or a quoted line of source may name any error, and reports none. */
const TITLE_OR_SOURCE =
  /^\s*((not )?ok \d|[✔✓√✖✗✕×●▶] |# Subtest:|\d+\) |--- (PASS|FAIL)|=== RUN|FAIL:|test .* \.\.\. (ok|FAILED)$|>? *\d+ +\|)/;
const REFUSED_WRITE =
  /read-only file system|operation not permitted|access is denied|resource busy/i;
const REMOVAL = /\b(rmdir|unlink)\b|(cannot|failed to|unable to) (remove|delete)/i;
const NEW_FOLDER = /mkdir|mkdtemp|create directory/;
/** Cargo gives the reason some lines below the path. */
const REASON_ALONE = /\(os error/;
const LINES_ABOVE_REASON = 4;

const QUOTED = /['‘"`]([^'‘’"`]+)['’"`]/g;
const WORD_BEFORE_REASON = /(\S+?)(?:: | \()(?:read-only file|operation not)/i;
const PHRASE_BEFORE_REASON =
  /(?:: |cannot create )(?!cannot )([^:]+): (?:read-only file|operation not)/i;
const PROSE = /^(open|mkdir|can't|could not|unable|failed|error)\b|\b(file|directory) /i;

export interface Complaint {
  line: string;
  /** As the tool wrote it, if it did. */
  path?: string;
  act: 'write' | 'mkdir' | 'remove';
}

export function linesOf(output: string): string[] {
  return output.split('\n').map((line) => line.slice(0, LINE_CHARS));
}

export function isReport(line: string): boolean {
  return !TITLE_OR_SOURCE.test(line);
}

function pathIn(line: string): string | undefined {
  // Node, Python, Rust and the core utilities quote it. Of two, the last is the target.
  const quoted = Array.from(line.matchAll(QUOTED), ([, text = '']) => text);
  const target = quoted.filter((text) => !REFUSED_WRITE.test(text)).at(-1);
  if (target) return target;
  // A shell gives it bare, spaces included: "sh: cannot create logs/a b: Read-only file system".
  const phrase = PHRASE_BEFORE_REASON.exec(line)?.[1];
  if (phrase && !PROSE.test(phrase)) return phrase;
  // Go, Java and linkers end a sentence with it: "open out/a: read-only file system".
  return WORD_BEFORE_REASON.exec(line)?.[1];
}

function actIn(text: string): Complaint['act'] {
  if (REMOVAL.test(text)) return 'remove';
  return NEW_FOLDER.test(text) ? 'mkdir' : 'write';
}

export function complaintsIn(lines: string[]): Complaint[] {
  return lines.flatMap((line, index) => {
    if (!REFUSED_WRITE.test(line) || !isReport(line)) return [];
    const start = REASON_ALONE.test(line) ? Math.max(0, index - LINES_ABOVE_REASON) : index;
    const nearestFirst = lines.slice(start, index + 1).reverse();
    return {
      line,
      path: nearestFirst.map(pathIn).find(Boolean),
      act: actIn(nearestFirst.join('\n')),
    };
  });
}
