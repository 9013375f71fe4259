// A source file with the task's changes, and with the tests inside it as they were.

import { editsBetween } from '../../patch/line-diff.ts';

const RUST_NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\.)'/g;
/** The attributes of an item: any at the top of a file, and a module or a function below that. */
const RUST_ATTRIBUTES =
  /^(?:#\[.*\]\s*)+|^[ \t]+(?:#\[.*\]\s*)+(?=(?:pub\S* )?(?:mod|(?:async )?fn) )/gm;
const RUST_TEST = /cfg\((all\()?test\b|#\[(\w+::)*\w*test\b/;
const VITEST_BLOCK = /^if \(import\.meta\.vitest\) \{$[\s\S]*?^\}/gm;

type Range = [start: number, end: number];

function endOfItem(code: string, start: number): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    if (code[at] === '{') depth++;
    if ((code[at] === '}' && --depth === 0) || (code[at] === ';' && depth === 0)) return at + 1;
  }
  return code.length;
}

function rustTests(text: string): Range[] {
  const code = text.replace(RUST_NOT_CODE, (match) => match.replace(/[^\n]/g, ' '));
  const ranges: Range[] = [];
  for (const { 0: attributes, index } of code.matchAll(RUST_ATTRIBUTES)) {
    const isInLast = index < (ranges.at(-1)?.[1] ?? 0);
    if (RUST_TEST.test(attributes) && !isInLast)
      ranges.push([index, endOfItem(code, index + attributes.length)]);
  }
  return ranges;
}

function blocksOf(path: string, text: string): Range[] {
  if (path.endsWith('.rs')) return rustTests(text);
  return Array.from(text.matchAll(VITEST_BLOCK), ({ 0: block, index }) => [
    index,
    index + block.length,
  ]);
}

/** Such as "    mod tests", with its indent. */
function headOf(block: string): string {
  return (
    block
      .replace(/#\[.*\]\s*/g, '')
      .split(/[{;(]/)[0]
      ?.trimEnd() ?? ''
  );
}

function withOriginalBlocks(path: string, before: string, after: string): string {
  const left = blocksOf(path, before).map((range) => before.slice(...range));
  const ranges = blocksOf(path, after);
  const present = ranges.map((range) => after.slice(...range));
  if (left.every((block) => present.includes(block))) return after;
  const originals = present.map((block) => {
    const index = left.findIndex((each) => headOf(each) === headOf(block));
    return index === -1 ? '' : left.splice(index, 1).join('');
  });
  const source = ranges.reduceRight(
    (text, [start, end], index) => text.slice(0, start) + originals[index] + text.slice(end),
    after,
  );
  // One that has gone from an inner module has no place left. The runner's count shows that.
  return `${[source, ...left.filter((block) => !/^\s/.test(block))].join('\n')}\n`;
}

/** For each line, whether it is part of an example that Rust or Python runs as a test. */
function exampleLines(path: string, lines: string[]): boolean[] {
  let isInside = false;
  return lines.map((line) => {
    if (!/\.(rs|[cm]?[jt]sx?)$/.test(path)) {
      isInside = /^\s*>>> /.test(line) || (isInside && !/^\s*("""|'{3})?\s*$/.test(line));
      return isInside;
    }
    const isFence = /^\s*\/\/[/!] ?```/.test(line);
    if (isFence) isInside = !isInside;
    return isFence || isInside;
  });
}

function withOriginalExamples(path: string, before: string, after: string): string {
  const old = before.split('\n');
  const lines = after.split('\n');
  const isExample = exampleLines(path, old);
  if (!isExample.includes(true)) return after;
  for (const { before: was, after: is } of editsBetween(old, lines).reverse()) {
    const touched =
      was.start < was.end
        ? isExample.slice(was.start, was.end)
        : [isExample[was.start - 1], isExample[was.start]];
    if (touched.every(Boolean))
      lines.splice(is.start, is.end - is.start, ...old.slice(was.start, was.end));
  }
  return lines.join('\n');
}

export function mayHoldTests(path: string): boolean {
  return /\.(rs|py|rst|md|txt|[cm]?[jt]sx?)$/.test(path);
}

/** Gives `after` itself where its tests are as they were. */
export function withOriginalTests(path: string, before: string, after: string): string {
  return withOriginalBlocks(path, before, withOriginalExamples(path, before, after));
}
