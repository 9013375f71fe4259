import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, isObject, parseOrUndefined } from '../../base/schema.ts';
import { type Edit, editsBetween } from '../../patch/line-diff.ts';
import { isTestFile } from './file-roles.ts';

// A build definition with only those of a task's changes that add a dependency or a source file.
// All else in it could change what a check does.

/** The fields of package.json that no runner reads its settings from. */
const FREE_FIELDS =
  /^(\w*[dD]ependencies\w*|name|version|description|keywords|license|author|repository|homepage|bugs|private|type|main|module|types|browser|exports|imports|bin|files|sideEffects|engines|packageManager)$/;
/** By the section, key or elements that a line lies in. */
const FREE_PLACE =
  /dependenc(y|ies)|requires?\b|^\[?features\b|uv\.sources|^\[(package|project)\] (version|description|authors|license|keywords)$/i;
const SELECTING = /exclude|ignore|skip|omit|filter|deselect|pytest\.|:pytest|<plugin>/i;
const GRADLE_DEPENDENCY = /^\s*(\w*[iI]mplementation|api|\w+Only|annotationProcessor)[ (]/;
const NO_CONTENT = /^\s*((#|\/\/).*)?$/;

const SOURCE_FILE =
  /^[\w$@./-]+\.(c|cc|cpp|cxx|h|hpp|m|o|a|s|f90|rs|go|[cm]?[jt]sx?|java|kt|cs|py)$/;
const LINKING =
  /^(-[lLI]\S+|-pthread|LDLIBS|LIBS|find_package|target_link_libraries|add_subdirectory|module)$/;
const BUILD_WORD =
  /^([$@^+/]+|-c|-o|CC|CXX|C(XX|PP)?FLAGS|LDFLAGS|add_(library|executable)|(target_)?(sources|include_directories)|PRIVATE|PUBLIC|STATIC|SHARED|REQUIRED|\/module|bin|name|path|file)$/;
const STOPPING_WORD = /^(true|exit|echo|false|-[a-z])$|test|check/i;

/** The names by which a definition could mention the task's new source files, and their folders. */
export type NewNames = ReadonlySet<string>;

function wordsOf(text: string): string[] {
  return text.split(/[\s,()"'<>=:[\]{}\\]+/).filter(Boolean);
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
  newNames: NewNames,
): boolean {
  const isSource = (word: string): boolean =>
    (SOURCE_FILE.test(word) && !isTestFile(word)) || newNames.has(word);
  const more = surplusOf(wordsOf(added), wordsOf(removed));
  const less = surplusOf(wordsOf(removed), wordsOf(added));
  const known = new Set(wordsOf(original));
  // These take the name of any target, and of any library.
  const isLinking = added
    .trim()
    .split('\n')
    .every((line) => /^\s*(target_(link_libraries|sources)|find_package)\(/.test(line));
  const isHarmless = (word: string): boolean =>
    isLinking ||
    isSource(word) ||
    LINKING.test(word) ||
    BUILD_WORD.test(word) ||
    (known.has(word) && /\w/.test(word) && !STOPPING_WORD.test(word));
  const addsSomething = isLinking || more.some((word) => isSource(word) || LINKING.test(word));
  return less.every(isSource) && more.every(isHarmless) && (addsSomething || more.length === 0);
}

function ofPackage(before: string, after: string, newNames: NewNames): string {
  const original = parseOrUndefined(before);
  const changed = parseOrUndefined(after);
  if (!isObject(original) || !isObject(changed)) return before;
  const kept = (was: unknown, is: unknown): unknown => {
    const [removed = '', added = ''] = [was, is].map((value) => JSON.stringify(value));
    return !SELECTING.test(added) && onlyListsSources(removed, added, '', newNames) ? is : was;
  };
  const oldScripts = fieldsOf(original.scripts);
  const newScripts = fieldsOf(changed.scripts);
  // A new script runs only where it is named, unless it is a hook of another.
  const scripts = Object.keys({ ...oldScripts, ...newScripts }).map((name) => {
    const isNew = !(name in oldScripts) && !(name.replace(/^(pre|post)/, '') in oldScripts);
    return [name, isNew ? newScripts[name] : kept(oldScripts[name], newScripts[name])];
  });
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

function byLines(path: string, before: string, after: string, newNames: NewNames): string {
  const isXml = /\.(xml|csproj)$/.test(path);
  const hasPlaces = isXml || /\.(toml|cfg|json)$|setup\.py$/.test(path);
  const sideOf = (text: string): { lines: string[]; places: string[] } => {
    const lines = text.split('\n');
    return { lines, places: hasPlaces ? placesOf(lines, isXml) : [] };
  };
  const [old, now] = [sideOf(before), sideOf(after)];
  const notFree = (
    { lines, places }: typeof old,
    { start, end }: Edit['before'],
  ): { text: string; places: string } => {
    const isFree = (line: string, place = ''): boolean =>
      NO_CONTENT.test(line) ||
      GRADLE_DEPENDENCY.test(line) ||
      (FREE_PLACE.test(place) && !SELECTING.test(place));
    const rest = lines
      .slice(start, end)
      .filter((line, index) => !isFree(line, places[start + index]));
    return {
      text: rest.join('\n'),
      places: rest.length > 0 ? places.slice(start, end).join() : '',
    };
  };
  const lines = [...now.lines];
  for (const edit of editsBetween(old.lines, now.lines).reverse()) {
    const removed = notFree(old, edit.before);
    const added = notFree(now, edit.after);
    const isSelecting = SELECTING.test(added.text + added.places);
    if (!isSelecting && onlyListsSources(removed.text, added.text, before, newNames)) continue;
    lines.splice(
      edit.after.start,
      edit.after.end - edit.after.start,
      ...old.lines.slice(edit.before.start, edit.before.end),
    );
  }
  return lines.join('\n');
}

/** Gives `after` itself where nothing in it needs to be taken back. */
export function withOriginalRules(
  path: string,
  before: string,
  after: string,
  newNames: NewNames,
): string {
  // It holds nothing but dependencies. Only a new one, which takes its folder out of the module, can sway a check.
  if (posix.basename(path) === 'go.mod') return after;
  if (posix.basename(path) === 'package.json') return ofPackage(before, after, newNames);
  return byLines(path, before, after, newNames);
}
