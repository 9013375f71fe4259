// The project's own scripts that a check runs, or that its runner loads.

import { posix } from 'node:path';
import { fieldsOf, parseOrUndefined } from '../../base/schema.ts';
import { isInSourceFolder, isRunnerSettings } from './file-roles.ts';

const INTERPRETER =
  /^(node|tsx|ts-node|bun|deno|(ba|z|da)?sh|python[\d.]*|ruby|perl|php|pwsh|source|\.|run)$/;
/** With one of these, an interpreter only reads the file. */
const ONLY_READS = /^(--check|-c|-n|-l|-m)$/;
const LOADS = /^(--require|--import|--loader|--config|--file|--setup\w*|-r|-f|include)$/;
/** A program that a check runs may as well be the code that is to be fixed. Its name tells. */
const SCRIPT_NAME =
  /test|check|verif|spec|lint|valid\w*\.sh|assert|smoke|e2e|setup|build|grade|suite|harness|(^|[/_.-])(ci|run|runner|scripts?|tools?|hack)([/_.-]|$)/i;
const MAX_DEPTH = 3;

/** Gives a file's text as the task found it, by its path from the working folder. */
type ReadOriginal = (path: string) => string | undefined;

function isScriptName(path: string): boolean {
  return isInSourceFolder(path) ? /setup.*test|test.*setup/i.test(path) : SCRIPT_NAME.test(path);
}

/** The words of shell text that are run or loaded, and not only looked at. */
function startedIn(text: string): string[] {
  return text.split(/[\n;&|()]+/).flatMap((command) => {
    const words = command
      .split(/[\s="'`]+/)
      .filter(Boolean)
      .map((word) => word.replace(/^[@+]/, ''));
    const isStarted = (index: number): boolean => {
      const before = words.slice(0, index);
      const last = before.findLastIndex((word) => !word.startsWith('-'));
      const flags = before.slice(last + 1);
      const program = posix.basename(before[last] ?? '');
      if (last === -1 || LOADS.test(before.at(-1) ?? '')) return true;
      const runsLine = program.endsWith('sh') && flags.includes('-c');
      return (
        INTERPRETER.test(program) && (runsLine || !flags.some((flag) => ONLY_READS.test(flag)))
      );
    };
    return words.slice(0, 100).filter((word, index) => !word.startsWith('-') && isStarted(index));
  });
}

/** Jest's `<rootDir>/` and the like are dropped. */
function quotedIn(text: string): string[] {
  return Array.from(
    text.matchAll(/["'](?:<\w+>\/)?([\w@./-]+\.\w+)["']/g),
    ([, path = '']) => path,
  );
}

function wordsIn(text: string): string[] {
  return text.split(/[^\w-]+/);
}

/** The lines of those scripts of a package.json that `words` may start, by any part of their names. */
function reachedAmong(scripts: unknown, words: string[]): string[] {
  const left = new Map(Object.entries(fieldsOf(scripts)));
  const known = new Set(['test', ...words]);
  const lines: string[] = [];
  for (const word of known) {
    for (const [name, line] of left) {
      if (![word, `pre${word}`, `post${word}`].includes(wordsIn(name)[0] ?? '')) continue;
      left.delete(name);
      lines.push(String(line));
      for (const each of wordsIn(String(line))) known.add(each);
    }
  }
  return lines;
}

function namedBy(path: string, text: string, words: string[]): string[] {
  if (isRunnerSettings(path))
    return quotedIn(text).filter((name) => !isInSourceFolder(name) || /setup/i.test(name));
  if (posix.basename(path) !== 'package.json') return startedIn(text).filter(isScriptName);
  const { scripts, jest, mocha, ava } = fieldsOf(parseOrUndefined(text));
  const started = startedIn(reachedAmong(scripts, words).join('\n')).filter(isScriptName);
  return [...started, ...namedBy('jest.config.js', JSON.stringify([jest, mocha, ava]), words)];
}

/** `definitions` and the result are paths from the working folder. */
export function scriptsOf(
  commands: string[][],
  definitions: string[],
  read: ReadOriginal,
): Set<string> {
  const inCommands = commands.flatMap((argv) => startedIn(argv.join(' '))).filter(isScriptName);
  const scripts = new Set(inCommands.map((path) => posix.normalize(path)));
  let level = [...definitions, ...scripts];
  const callers = level.filter((path) => !path.endsWith('.json')).map((path) => read(path) ?? '');
  const words = [...commands.flat(), ...callers].flatMap(wordsIn);
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const named = level.flatMap((path) =>
      namedBy(path, read(path) ?? '', words).flatMap((name) => [
        posix.normalize(name),
        posix.join(posix.dirname(path), name),
      ]),
    );
    level = [...new Set(named)].filter((path) => !scripts.has(path) && read(path) !== undefined);
    for (const path of level) scripts.add(path);
  }
  return scripts;
}
