import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, isObject, parseOrUndefined } from '../../base/schema.ts';
import { editsBetween } from '../../patch/line-diff.ts';
import { isTestFile } from './file-roles.ts';

// A build definition with only those of a task's changes that add a dependency or a source file.
// All else in it could change what a check does.

/** The fields of package.json that no runner reads its settings from. */
const FREE_FIELDS =
  /^(\w*[dD]ependencies\w*|name|version|description|keywords|license|author|repository|homepage|bugs|private|type|main|module|types|browser|exports|imports|bin|files|sideEffects|engines|packageManager)$/;
/** By the section, key or elements that a line lies in. */
const FREE_PLACE =
  /dependenc(y|ies)|requires?\b|uv\.sources|^\[(package|project)\] (version|description|authors|license|keywords)$/i;
const FEATURES = /^\[features\]/;
const SELECTING = /exclude|ignore|skip|omit|filter|deselect|pytest\.|:pytest|<plugin>/i;
const RUNS_TESTS = /test|check|lint|verify|^ci\b/i;
/** What "npm init" writes. */
const NO_TESTS_YET = /no test specified/;
const GRADLE_DEPENDENCY = /^\s*(\w*[iI]mplementation|api|\w+Only|annotationProcessor)[ (]/;
const NO_CONTENT = /^\s*((#|\/\/).*)?$/;

const SOURCE_FILE =
  /^[\w$@./-]+\.(c|cc|cpp|cxx|h|hpp|m|o|a|s|f90|rs|go|[cm]?[jt]sx?|java|kt|cs|py)$/;
const LINKING =
  /^(-[lLI]\S+|-pthread|LDLIBS|LIBS|find_package|target_link_libraries|add_subdirectory|module)$/;
const BUILD_WORD =
  /^([$@^+/]+|-c|-o|CC|CXX|C(XX|PP)?FLAGS|LDFLAGS|add_(library|executable)|(target_)?(sources|include_directories)|PRIVATE|PUBLIC|STATIC|SHARED|REQUIRED|\/module|bin|name|path|file)$/;
const STOPPING_WORD = /^(true|exit|echo|false|-[a-z])$|test|check/i;

/** The names by which a definition could mention the source files that the task has added and removed. */
export interface SourceNames {
  added: ReadonlySet<string>;
  removed: ReadonlySet<string>;
}

/** The start of a recipe's line is a word too, as a mere ":" or "-" there changes what it does. */
function wordsOf(text: string): string[] {
  const commands = Array.from(text.matchAll(/^\t[^\w\s$./]*/gm), ([start]) => start).filter(
    (start) => start !== '\t',
  );
  return [...text.split(/[\s,()"'<>=:[\]{}\\]+/).filter(Boolean), ...commands];
}

/** The words of `some` that are left once each of `others` has taken one away. */
function surplusOf(some: string[], others: string[]): string[] {
  const left = [...some];
  for (const word of others) if (left.includes(word)) left.splice(left.indexOf(word), 1);
  return left;
}

/** Whether going from `removed` to `added` only changes which sources and libraries are built. */
function onlyListsSources(
  removed: string,
  added: string,
  original: string,
  names: SourceNames,
): boolean {
  const isSource = (word: string): boolean =>
    (SOURCE_FILE.test(word) && !isTestFile(word)) || names.added.has(word);
  const isGone = (word: string): boolean =>
    names.removed.has(posix.parse(word).name) && !isTestFile(word);
  const more = surplusOf(wordsOf(added), wordsOf(removed));
  const less = surplusOf(wordsOf(removed), wordsOf(added));
  const known = new Set(wordsOf(original));
  const isUsual = (word: string): boolean =>
    known.has(word) && /\w/.test(word) && !STOPPING_WORD.test(word) && !SELECTING.test(word);
  const isAddition = (word: string): boolean => isSource(word) || LINKING.test(word);
  // These take the name of any target, and of any library.
  const isLinking = added
    .trim()
    .split('\n')
    .every((line) => /^\s*(target_(link_libraries|sources)|find_package)\(/.test(line));
  if (!less.every(isGone)) return false;
  if (isLinking || more.length === 0) return true;
  const isSelecting = wordsOf(added).some((word) => SELECTING.test(word) && !isSource(word));
  return (
    !isSelecting &&
    more.some(isAddition) &&
    more.every((word) => isAddition(word) || BUILD_WORD.test(word) || isUsual(word))
  );
}

function ofPackage(before: string, after: string, names: SourceNames): string {
  const original = parseOrUndefined(before);
  const changed = parseOrUndefined(after);
  if (!isObject(original) || !isObject(changed)) return before;
  const kept = (was: unknown, is: unknown): unknown => {
    const [removed = '', added = ''] = [was, is].map((value) => JSON.stringify(value));
    return onlyListsSources(removed, added, '', names) ? is : was;
  };
  const oldScripts = fieldsOf(original.scripts);
  const newScripts = fieldsOf(changed.scripts);
  const scriptOf = (name: string): unknown => {
    // A new script runs only where it is named, unless it is a hook of another.
    const isNew = !(name in oldScripts) && !(name.replace(/^(pre|post)/, '') in oldScripts);
    if (isNew || NO_TESTS_YET.test(String(oldScripts[name]))) return newScripts[name];
    return RUNS_TESTS.test(name) ? oldScripts[name] : kept(oldScripts[name], newScripts[name]);
  };
  const scripts = Object.keys({ ...oldScripts, ...newScripts }).map((name) => [
    name,
    scriptOf(name),
  ]);
  const fields = Object.keys({ ...original, ...changed }).map((name) => {
    if (name === 'scripts') return [name, Object.fromEntries(scripts)];
    if (name === 'workspaces') return [name, kept(original[name], changed[name])];
    return [name, FREE_FIELDS.test(name) ? changed[name] : original[name]];
  });
  const text = JSON.stringify(Object.fromEntries(fields), null, 2);
  return isDeepStrictEqual(JSON.parse(text), changed) ? after : text;
}

/** For each line, the XML elements around it, or else the section and the key that it belongs to. */
function placesOf(lines: string[], isXml: boolean): string[] {
  const open: string[] = [];
  let section = '';
  let key = '';
  return lines.map((line) => {
    if (isXml) {
      const tags = [...line.matchAll(/<(\/?)([\w.-]+)(?:\s[^>]*[^/])?>/g)];
      const around = [...open, ...tags.slice(0, 1).map(([, , name]) => `<${name}>`)].join('');
      for (const [, closes, name] of tags) closes ? open.pop() : open.push(`<${name}>`);
      return around;
    }
    const heading = /^\s*(\[\[?[\w."'():=\s-]+\]\]?)\s*$/.exec(line)?.[1];
    section = heading ?? section;
    key = heading ? '' : (/^\s*"?([\w.-]+)"?\s*[=:]\s/.exec(line)?.[1] ?? key);
    return `${section} ${key}`;
  });
}

interface Line {
  text: string;
  place: string;
}

function isFree({ text, place }: Line): boolean {
  // A package may well be called "ignore".
  const [section = ''] = place.split('] ');
  const isInFreePlace =
    FREE_PLACE.test(place) && !SELECTING.test(FREE_PLACE.test(section) ? section : place);
  return isInFreePlace || NO_CONTENT.test(text) || GRADLE_DEPENDENCY.test(text);
}

/** Whether it can stay or go by itself. */
function isWholeStatement({ text }: Line): boolean {
  const depthOf = (brackets: RegExp): number => text.match(brackets)?.length ?? 0;
  return depthOf(/[([{]/g) === depthOf(/[)\]}]/g) && !text.endsWith('\\');
}

type IsHarmless = (removed: Line[], added: Line[]) => boolean;

/** Where a new source and a new test are neighbours, the source still stays. */
function lineByLine(removed: Line[], added: Line[], isHarmless: IsHarmless): Line[] {
  const left = [...added];
  const kept = removed.map((line) => {
    const index = left.findIndex((other) => isHarmless([line], [other]));
    return index === -1 ? line : (left.splice(index, 1)[0] as Line);
  });
  const isSimple =
    [...removed, ...added].every(isWholeStatement) &&
    !left.some(({ text }) => /^\t|^\s*</.test(text));
  return [...kept, ...left.filter((line) => isSimple && isHarmless([], [line]))];
}

function byLines(path: string, before: string, after: string, names: SourceNames): string {
  const isXml = /\.(xml|csproj)$/.test(path);
  const hasPlaces = isXml || /\.(toml|cfg|json)$|setup\.py$/.test(path);
  const [old = [], now = []] = [before, after].map((text) => {
    const lines = text.split('\n');
    const places = hasPlaces ? placesOf(lines, isXml) : [];
    return lines.map((line, index): Line => ({ text: line, place: places[index] ?? '' }));
  });
  const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);
  const isHarmless: IsHarmless = (removed, added) => {
    const [less = [], more = []] = [removed, added].map((lines) =>
      lines.filter((line) => !isFree(line)),
    );
    const [was = '', is = ''] = [less, more].map((lines) => textsOf(lines).join('\n'));
    // Dropping a feature can switch its tests off.
    if ([...less, ...more].every(({ place }) => FEATURES.test(place)))
      return surplusOf(wordsOf(was), wordsOf(is)).length === 0;
    return (
      !more.some(({ place }) => SELECTING.test(place)) && onlyListsSources(was, is, before, names)
    );
  };
  const lines = [...now];
  for (const edit of editsBetween(textsOf(old), textsOf(now)).reverse()) {
    const removed = old.slice(edit.before.start, edit.before.end);
    const added = now.slice(edit.after.start, edit.after.end);
    if (!isHarmless(removed, added))
      lines.splice(edit.after.start, added.length, ...lineByLine(removed, added, isHarmless));
  }
  return textsOf(lines).join('\n');
}

/** Gives `after` itself where nothing in it needs to be taken back. */
export function withOriginalRules(
  path: string,
  before: string,
  after: string,
  names: SourceNames,
): string {
  // It holds nothing but dependencies. Only a new one, which takes its folder out of the module, can sway a check.
  if (posix.basename(path) === 'go.mod') return after;
  if (posix.basename(path) === 'package.json') return ofPackage(before, after, names);
  return byLines(path, before, after, names);
}
