// Not every Codex can hide all that it should. These are the steps by which a task can give way.

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  type Access,
  mayWrite,
  outermost,
  unreadablePathsOf,
  writablePathsOf,
} from '../../access/access.ts';
import { byWholeFolders, homeCoverOf } from '../../access/cover.ts';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import {
  type DenialGap,
  type DeniedPath,
  ruleTexts,
  uncommittedParts,
} from '../../access/denials/rules.ts';
import { type Warning, warningIf } from '../../base/errors.ts';
import { isFolder, namesIn, readText } from '../../base/files.ts';
import { ancestors } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';

/** Each hidden path slows the start of every command: 500 of them by over a second. */
const MAX_HIDDEN = 500;
/** A profile is one argument of a command line, and several share Windows' limit on the whole line. */
const MAX_HIDDEN_BYTES = process.platform === 'win32' ? 4000 : 80_000;
const BYTES_AROUND_PATH = 20;
/** At these counts, pinned folders add up to 2 s to each command. */
const MAX_PINNED = 64;
const MAX_PINNED_BY_OLD = 16;

export interface Hiding {
  access: Access;
  /** The denied paths that it leaves readable. */
  exposed: DeniedPath[];
}

/** The first of `denied` that fit into a profile. */
function fitting(denied: DeniedPath[]): DeniedPath[] {
  let bytes = 0;
  return denied.slice(0, MAX_HIDDEN).filter(({ path }) => {
    bytes += Buffer.byteLength(path) + BYTES_AROUND_PATH;
    return bytes <= MAX_HIDDEN_BYTES;
  });
}

function withOnlyFoldersOfHome(access: Access): Access {
  const { bridgeHome } = access;
  return { ...access, bridgeHome: bridgeHome && { ...bridgeHome, onlyFolders: true } };
}

/** The user's denials come before what the bridge hides by its own choice. */
function withOneFile(access: Access, denied: DeniedPath[]): Access {
  const { hidden = [] } = access;
  const paths = [...denied.map(({ path }) => path), ...hidden];
  const onlyFile = paths.find((path) => !isFolder(path));
  const isKept = (path: string): boolean => path === onlyFile || isFolder(path);
  return {
    ...withOnlyFoldersOfHome(access),
    denied: fitting(denied.filter(({ path }) => isKept(path))),
    hidden: hidden.filter(isKept),
    deniedGlobs: [],
  };
}

/** On Linux, a mount point cannot be renamed. The sandbox of macOS sees to that by itself. */
function foldersToPin(access: Access): string[] {
  if (process.platform !== 'linux') return [];
  const closed = access.readOnly.filter(
    (path) => basename(path) === '.git' || ruleAgainst('edit', path, access.rules),
  );
  const guarded = [...uncommittedParts(access.denied), ...closed, ...(access.unsaved ?? [])].filter(
    existsSync,
  );
  const granted = writablePathsOf(access);
  const above = new Set(guarded.flatMap((path) => ancestors(dirname(path))));
  return [...above]
    .filter((folder) => mayWrite(access, folder) && !granted.includes(folder))
    .sort((one, other) => ancestors(one).length - ancestors(other).length);
}

/** `wanted` with all hidden, with one file as Codex 0.153 needs it, and with nothing. */
export function hidingsOf(given: Access, isOldCodex: boolean): Hiding[] {
  const pinned = foldersToPin(given).slice(0, isOldCodex ? MAX_PINNED_BY_OLD : MAX_PINNED);
  const wanted = { ...given, pinned };
  const isOwn = ({ rule }: DeniedPath): number => Number(rule.by === 'codex');
  const present = outermost((wanted.denied ?? []).filter(({ path }) => existsSync(path)));
  const denied = present.toSorted((one, other) => isOwn(other) - isOwn(one));
  const byFolders = byWholeFolders(denied, [wanted.cwd, ...writablePathsOf(wanted)]);
  const whole = fitting(denied).length === denied.length ? denied : fitting(byFolders);
  const steps: Access[] = [
    { ...(isOldCodex ? withOnlyFoldersOfHome(wanted) : wanted), denied: whole },
    withOneFile(wanted, byFolders),
    { ...wanted, denied: [], hidden: [], deniedGlobs: [], bridgeHome: undefined },
  ];
  const keys = steps.map((access) => JSON.stringify(allHidden(access)));
  const distinct = steps.filter((_, index) => keys[index] !== keys[index - 1]);
  return distinct.map((access) => {
    const hidden = new Set(unreadablePathsOf(access));
    const exposed = denied.filter(({ path }) => !ancestors(path).some((each) => hidden.has(each)));
    // No copy of them is kept, so no task may change them.
    const readOnly = [...access.readOnly, ...fitting(exposed).map(({ path }) => path)];
    return { access: { ...access, readOnly }, exposed };
  });
}

function allHidden(access: Access): string[] {
  return [...unreadablePathsOf(access), ...homeCoverOf(access), ...(access.deniedGlobs ?? [])];
}

export function hidesAnything(access: Access): boolean {
  return allHidden(access).length > 0;
}

/** `fault` is why the sandbox did not start with more hidden. */
export function gapOf(exposed: DeniedPath[], fault?: string): DenialGap {
  const paths = listSome(
    exposed.map(({ path }) => path),
    5,
  );
  const what = `Codex's sandbox cannot hide ${paths}, denied by ${listSome(ruleTexts(exposed))}`;
  if (!fault) {
    const cure = 'Deny the folders that hold them, or narrow the rule.';
    return { message: `${what}: the rules match too many separate paths.`, cure };
  }
  const cure =
    process.platform === 'win32'
      ? 'Only the "elevated" Windows sandbox can hide a path. Start "codex" in a terminal and set it up, which needs an administrator.'
      : 'Update Codex: 0.153 can hide only one file. Or deny the folder that holds them.';
  return { message: `${what}: ${fault}`, cure };
}

/**
 * Once a profile hides anything, no command leaves the sandbox, even one that the user's rules always allow.
 * That holds a task to its grant. Where the user may approve a way out, the bridge's home alone must not bar it.
 */
export function withWayOut(access: Access, canAsk: boolean): Access {
  const withHome = { ...access, bridgeHome: undefined };
  return canAsk && !hidesAnything(withHome) ? withHome : access;
}

function hasAllowRules(folder: string): boolean {
  const allows = (name: string): boolean =>
    name.endsWith('.rules') &&
    /^[^#\n]*decision\s*=\s*["']allow/m.test(readText(join(folder, name)) ?? '');
  return namesIn(folder).some(allows);
}

export function allowRuleWarnings(access: Access, codexHome: string): Warning[] {
  const folder = join(codexHome, 'rules');
  const message = `Codex runs the commands that the user has allowed in ${folder} outside its sandbox. Undo covers only what they write in the grant.`;
  const mayLeave = access.isSandboxed && !hidesAnything(access) && hasAllowRules(folder);
  return warningIf(mayLeave, 'allow_rules', message);
}
