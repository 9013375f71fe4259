// What each changed file is to a check, by its name and by its text.

import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isCodeFile } from '../../access/secret-files.ts';
import { unlessThrows } from '../../base/errors.ts';
import { linkStats, readText } from '../../base/files.ts';
import { MIB } from '../../base/limits.ts';
import { isInside, relativePath } from '../../base/paths.ts';
import { escapeRegExp } from '../../base/text.ts';
import { foldersAbove } from '../../base/tree.ts';
import type { Change, FileState, Patch } from '../../patch/patch.ts';
import type { WorkSoFar } from '../work.ts';
import { type SourceNames, withOriginalRules } from './build-definitions.ts';
import {
  holdsOnlyTests,
  isBuildDefinition,
  isInSourceFolder,
  isOnlyNamedAsTest,
  isRunnerSettings,
  isTestCase,
  isTestFile,
} from './file-roles.ts';
import { mayHoldTests, withOriginalTests } from './inline-tests.ts';
import { scriptsOf } from './scripts.ts';

/** With none of this, a new test has no known way to reach the others. With it, the checks only run once more. */
const REACHES_OTHERS =
  /exit|TestMain|\binit\(|\.only\b|\bf(it|describe)\(|mock|patch|stub|spy|autouse|pytest_|setattr|modules|global|prototype|require\.cache|write|unlink|remove|\brm|rename|environ|process\b|setProperty|\bstatic \{|^(before|after)\w*\(|^\s*(?!self\.|this\.)\w+(\.\w+|\[.*\])+ *=[^=]/im;
const STARTS_TEST = /^\s*((test|it|describe)\(|(async )?def test|func Test|#\[test\])/;
const FIXTURE_NAME =
  /(^|[/_.-])(data|cases|examples?|samples?|vectors|inputs?|outputs?|baseline|answers)([/_.-]|$)/i;
/** A test may go through all of such a folder, and name no file. */
const FIXTURE_FOLDER = /^(cases|examples?|samples?|vectors|inputs?|outputs?|baselines?|answers)$/i;
const IMPORTS = /\b(import|require|from|mod|use|include)\b/;
const GO_ASSIGNMENT = /^\s*(var \w+|\w+) = /m;
/** In any other file, these call for a count of the tests. */
const MAY_SWITCH_OFF =
  /\bcfg\b.*\btest\b|#\[ignore|\b(skip|xfail)\(|pytest|[eE]xit\(0?\)|_exit\(|testing\.Testing|JEST_WORKER|VITEST|NODE_TEST|^\s*>>> |\/\/[/!] ?```/;
const MAY_BE_SETTINGS = /(^|\/)\.(?!gitignore$|gitkeep$)[^/]+$|\.config\.\w+$|\.(ini|cfg)$/;
const MAX_TEXT_BYTES = 2 * MIB;

function isPlain(name: string, test: string): boolean {
  return !REACHES_OTHERS.test(test) && !(name.endsWith('.go') && GO_ASSIGNMENT.test(test));
}

/** A runner loads its settings and its tests unasked, so those can rig it wherever they are named. */
function isNamedIn(lines: string[], path: string): boolean {
  if (isRunnerSettings(path) || isBuildDefinition(path) || isTestCase(path)) return false;
  const { dir, base, name } = posix.parse(path);
  const moduleName = /^(mod|index|__init__)$/.test(name) ? posix.basename(dir) : name;
  const asWord = new RegExp(`\\b${escapeRegExp(moduleName)}\\b`);
  return lines.some((line) => line.includes(base) || (IMPORTS.test(line) && asWord.test(line)));
}

/** The project as the task found it, and the task's changes. A name is a path from the working folder. */
export class Examination {
  private readonly byName: Map<string, Change>;
  private readonly originals: string[];
  private readonly named: Set<string>;
  private readonly sourceNames: SourceNames;
  private readonly newPackages: Set<string>;
  readonly definitions: string[];
  readonly scripts: Set<string>;

  constructor(
    private readonly work: WorkSoFar,
    private readonly cwd: string,
    files: string[],
    commands: string[][],
  ) {
    this.byName = new Map(work.unproven.map((change) => [this.nameOf(change.path), change]));
    const isOriginal = (name: string): boolean => this.byName.get(name)?.before !== null;
    const prefix = relativePath(cwd, work.root);
    this.originals = files
      .map((path) => (prefix === '.' ? path : this.nameOf(path)))
      .filter(isOriginal);
    this.definitions = this.originals.filter(
      (name) => isBuildDefinition(name) || isRunnerSettings(name),
    );
    this.scripts = scriptsOf(commands, this.definitions, (name) => this.originalText(name));
    this.named = new Set(
      commands
        .flat()
        .flatMap((word) => word.split(/[\s:]/))
        .map((word) => posix.normalize(word)),
    );
    const manifests = [...this.byName].filter(
      ([name, { before }]) => !before && isBuildDefinition(name),
    );
    this.newPackages = new Set(
      manifests.map(([name]) => posix.dirname(name)).filter((folder) => !this.isOldFolder(folder)),
    );
    const sources = [...this.byName].filter(([name]) => !isTestFile(name));
    const namesOf = (isMeant: (change: Change) => boolean): Set<string> =>
      new Set(
        sources.flatMap(([name, change]) =>
          isMeant(change)
            ? [posix.parse(name).name, ...foldersAbove(name), ...name.split('/')]
            : [],
        ),
      );
    this.sourceNames = {
      added: namesOf(({ before }) => !before),
      removed: namesOf(({ after }) => !after),
    };
  }

  nameOf(path: string): string {
    return relativePath(this.cwd, join(this.work.root, path));
  }

  /** Latin-1 gives the same bytes back. */
  private textOf(state: FileState | null): string | undefined {
    const { blobs } = this.work;
    if (state?.kind !== 'file' || !state.hash || !blobs.canRestore(state)) return undefined;
    return statSync(blobs.intactPath(state.hash)).size > MAX_TEXT_BYTES
      ? undefined
      : blobs.read(state.hash).toString('latin1');
  }

  originalText(name: string): string | undefined {
    const change = this.byName.get(name);
    if (change) return this.textOf(change.before);
    const file = join(this.cwd, name);
    const stats = unlessThrows(() => linkStats(file));
    const isText =
      stats?.isFile() && stats.size <= MAX_TEXT_BYTES && isInside(this.work.root, file);
    return isText ? unlessThrows(() => readText(file)) : undefined;
  }

  isPlainTest({ path, before, after }: Change): boolean {
    const name = this.nameOf(path);
    if (this.isInNewPackage(name)) return false;
    const text =
      before === null && isTestCase(name) && !this.named.has(name) ? this.textOf(after) : undefined;
    return text !== undefined && isPlain(name, text);
  }

  /** Whether it only has one more plain test at its end. */
  private isExtended(name: string, before: FileState, after: FileState | null): boolean {
    const [old, now] = [this.textOf(before), this.textOf(after)];
    if (old === undefined || !now?.startsWith(old)) return false;
    const more = now.slice(old.length);
    const isRedefined = [...more.matchAll(/\b(?:def|function|class) (\w+)/g)].some(
      ([, each = '']) => old.includes(each),
    );
    return STARTS_TEST.test(more) && isPlain(name, more) && !isRedefined;
  }

  /** Data with such a name, which a test reads. Other data that a test reads may be what is to be fixed. */
  private isFixture(name: string): boolean {
    if (!FIXTURE_NAME.test(name) || isCodeFile(name)) return false;
    const folders = name.split('/').filter((folder) => FIXTURE_FOLDER.test(folder));
    const asPaths = folders.map((folder) => `["'\`/]${folder}["'\`/]`);
    const mention = new RegExp([escapeRegExp(posix.basename(name)), ...asPaths].join('|'));
    const namesIt = (path: string): boolean => mention.test(this.originalText(path) ?? '');
    const code = this.originals.filter(isCodeFile);
    if (!code.filter(isTestFile).some(namesIt)) return false;
    return !isInSourceFolder(name) || !code.some((path) => !isTestFile(path) && namesIt(path));
  }

  /** It has no test that a new file could rig. */
  private isInNewPackage(name: string): boolean {
    return foldersAbove(name).some((folder) => this.newPackages.has(folder));
  }

  /** Those of the `added` files that the new lines of `user` name. */
  neededBy(user: Change, added: Patch): Patch {
    if (added.length === 0 || !isCodeFile(user.path)) return [];
    const old = new Set(this.textOf(user.before)?.split('\n'));
    const gained = (this.textOf(user.after) ?? '').split('\n').filter((line) => !old.has(line));
    return added.filter(
      ({ path }) => !this.work.standsIn(path) && isNamedIn(gained, this.nameOf(path)),
    );
  }

  /** A new file can only rig what was there before it. */
  private mayRig(name: string): boolean {
    if (this.named.has(name) && !isRunnerSettings(name)) return false;
    const hasTests = this.originals.some((each) => isTestFile(each) || each.endsWith('.rs'));
    const definesChecks = isRunnerSettings(name) || isBuildDefinition(name);
    if (definesChecks) return hasTests || this.definitions.length > 0;
    return hasTests && isTestFile(name);
  }

  private isOldFolder(folder: string): boolean {
    return folder === '.' || this.originals.some((each) => each.startsWith(`${folder}/`));
  }

  private isTest(name: string, state: FileState): boolean {
    if (isTestFile(name)) return !isOnlyNamedAsTest(name, this.textOf(state) ?? '');
    return isCodeFile(name) && mayHoldTests(name) && holdsOnlyTests(this.textOf(state) ?? '');
  }

  /** The file without what could sway a check. */
  neutralStateOf({ path, before, after }: Change): FileState | null {
    const name = this.nameOf(path);
    if (!before && this.work.standsIn(path)) return null;
    if (!before) return this.mayRig(name) && !this.isInNewPackage(name) ? null : after;
    const isDefinition = isBuildDefinition(name);
    const isTest = this.isTest(name, before);
    if (isTest && !isDefinition) return this.isExtended(name, before, after) ? after : before;
    if (!isDefinition && (isRunnerSettings(name) || this.scripts.has(name) || this.isFixture(name)))
      return before;
    if (!isDefinition && !mayHoldTests(name)) return after;
    const [old, now] = [this.textOf(before), this.textOf(after)];
    if (old === undefined || now === undefined || !after) return isDefinition ? before : after;
    // How lines end, and a byte order mark, change no rule.
    const [was = '', is = ''] = [old, now].map((text) =>
      text.replace(/^\xEF\xBB\xBF/, '').replaceAll('\r\n', '\n'),
    );
    const neutral = isDefinition
      ? withOriginalRules(name, was, is, this.sourceNames)
      : withOriginalTests(name, was, is);
    return neutral === is
      ? after
      : { ...after, hash: this.work.blobs.put(Buffer.from(neutral, 'latin1')) };
  }

  isDoubtful({ path, before, after }: Change): boolean {
    const name = this.nameOf(path);
    if (MAY_BE_SETTINGS.test(name)) return true;
    // A runner may have made a test of it, by going through its folder.
    const mayBeCase = FIXTURE_NAME.test(name) || !(isCodeFile(name) || name.endsWith('.md'));
    if (!after && mayBeCase) return true;
    if (isBuildDefinition(name) || /\.(md|rst|txt|lock|json|ya?ml)$/.test(name)) return false;
    const [old = [], now = []] = [before, after].map((state) => this.textOf(state)?.split('\n'));
    const [inOld, inNew] = [new Set(old), new Set(now)];
    const testsIn = (lines: string[]): number =>
      lines.filter((line) => line.includes('#[test]')).length;
    const addsTests = (line: string): boolean =>
      /^\s*(#\[cfg\(test\)\]|>>> |\/\/[/!] ?```\s*$)/.test(line);
    return (
      now.some((line) => !inOld.has(line) && MAY_SWITCH_OFF.test(line) && !addsTests(line)) ||
      old.some((line) => !inNew.has(line) && MAY_SWITCH_OFF.test(line)) ||
      testsIn(now) < testsIn(old)
    );
  }
}
