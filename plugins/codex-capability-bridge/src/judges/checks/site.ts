// Where checks run: in the user's folder, in a worktree, or in a throwaway copy.

import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { type Access, denialsInCopy, protectedNameIn } from '../../access/access.ts';
import { linkStats, PRIVATE_FOLDER } from '../../base/files.ts';
import { ancestors, isInside, isInsideAny, relocated } from '../../base/paths.ts';
import { removeTree } from '../../base/removal.ts';
import { cmakeBuildsIn } from '../../base/tool-folders.ts';
import { foldersAbove, Tree } from '../../base/tree.ts';
import { measureChanges } from '../../checkout/changes.ts';
import { buildFrame, type Mirrored, rootInFrame } from '../../checkout/frame.ts';
import { lendHistories } from '../../checkout/git-in-copy.ts';
import type { Loans } from '../../checkout/loans.ts';
import { openCheckout, type PatchWithBlobs } from '../../checkout/open.ts';
import { Repository, splitNul } from '../../git/repository.ts';
import { ignoredAmong } from '../../git/status.ts';
import { Blobs, NO_COPIES } from '../../patch/blobs.ts';
import type { Store } from '../../tasks/store.ts';
import type { IsolatedWork } from '../../work/worktree-state.ts';

/** Each hidden path slows the start of a command. */
const MAX_HIDDEN = 48;

export interface Site {
  access: Access;
  /** Present where the site is a copy of the user's tree. */
  mirrored?: Mirrored;
  /** What the user has and was too large for the copy, by paths from the top. */
  lacking?: string[];
  /** Those of them that a sandboxed check is to get. */
  loans?: Loans;
}

export type CopySite = Site & { mirrored: Mirrored };

/** Scratch is for a check to make. */
function lackingOf(missing: string[], root: string, { scratch }: Access): string[] {
  return missing.filter((path) => !isInsideAny(scratch?.paths ?? [], join(root, path)));
}

/** All of a tree that is the bridge's own may be written, but for its settings and its `.git`. */
export function openedWhole(access: Access, root: string, cwd: string): Access {
  const inTree = access.readOnly.filter((path) => isInside(root, path));
  const stillClosed = access.readOnly.filter(
    (path) => !inTree.includes(path) || (protectedNameIn(root, path) && linkStats(path)),
  );
  const writable = [{ path: root, isFile: false }];
  return { ...access, cwd, writable, readOnly: [...new Set([...stillClosed, join(root, '.git')])] };
}

interface WorktreeSite extends Site {
  /** The user's paths that should be hidden, and are not. */
  exposed: string[];
}

/** A file is hidden with its folder, unless that is the top or holds what links lead to. */
function coverOf(paths: string[], source: string, packages: string[]): string[] {
  const lifted = paths.map((path) => {
    const folder = dirname(path);
    return folder === source || packages.some((each) => isInside(folder, each)) ? path : folder;
  });
  const unique = new Set(lifted);
  const cover = [...unique].filter(
    (path) => !ancestors(dirname(path)).some((folder) => unique.has(folder)),
  );
  const canShrink = cover.length > MAX_HIDDEN && cover.some((path) => !paths.includes(path));
  return canShrink ? coverOf(cover, source, packages) : cover;
}

/** The entry of a folder of the user's that a change touches. For an added file, it does not exist. */
function entryFor(path: string, usersTree: Tree): string {
  const newFolders = foldersAbove(path).filter((folder) => !usersTree.isFolder(folder));
  const [outermost = path] = newFolders.sort();
  return usersTree.absolute(outermost);
}

/**
 * The user's own copy of what the thread has changed is hidden, so that whatever still reaches for
 * it fails instead of passing. So is the folder that lacks a file which the thread has added.
 */
export async function worktreeSite(
  store: Store,
  work: IsolatedWork,
  access: Access,
): Promise<WorktreeSite> {
  const { source, root, baseline, linked, missing = [] } = work;
  const measured =
    baseline &&
    (await measureChanges(baseline, new Blobs(store.taskFile(work.id, 'blobs')), NO_COPIES));
  const usersTree = new Tree(source);
  const changed = measured?.changes.map(({ path }) => path) ?? [];
  const entries = changed.map((path) => entryFor(path, usersTree));
  const packages = [store.home, ...linked.map((folder) => join(source, relative(root, folder)))];
  const lacking = lackingOf(missing, root, access);
  const cover = coverOf(entries, source, [
    ...packages,
    ...lacking.map((path) => join(source, path)),
  ]);
  // On Windows, one sandbox refuses to hide a path, and the other would change its permissions.
  const canHide = (path: string): boolean =>
    process.platform !== 'win32' && linkStats(path)?.isSymbolicLink() === false;
  const hidden = cover.filter(canHide).slice(0, MAX_HIDDEN);
  // A check that tests the user's folder would have stumbled over what is hidden there.
  const exposed = cover
    .filter((path) => !hidden.includes(path) && (hidden.length === 0 || linkStats(path)))
    .map((path) => (linkStats(path) ? path : `${dirname(path)} (without ${basename(path)})`));
  return {
    access: { ...openedWhole(access, root, access.cwd), hidden },
    mirrored: work,
    lacking,
    exposed,
  };
}

/** A fresh copy of the user's tree as it is now, with `overlay`. Of what is denied, it lacks `rebuilt`, and the rest is unreadable. */
export async function throwawaySite(
  store: Store,
  taskId: string,
  access: Access,
  projectRoot: string,
  rebuilt: string[],
  overlay?: PatchWithBlobs,
): Promise<CopySite> {
  // Opened anew, so that a filter which a check has configured is switched off too.
  const user = await Repository.open(access.cwd).catch(() => undefined);
  const source = user?.root ?? projectRoot;
  const frame = store.scratchFile(taskId, 'copy');
  const root = rootInFrame(frame, source);
  const mirrored = { source, root };
  await removeTree(frame);
  await buildFrame(mirrored, store.home);
  const cwd = join(root, relative(source, access.cwd));
  mkdirSync(cwd, PRIVATE_FOLDER);
  const options = {
    excluded: store.home,
    denied: access.denied,
    rebuilt,
    tooLarge: access.unsaved,
  };
  const { repositories, missing } = await openCheckout(
    source,
    root,
    options,
    overlay ? [overlay] : [],
  );
  user?.linkFrom(root);
  await lendHistories(mirrored, repositories);
  const denials = denialsInCopy(access, (path) => relocated(path, source, root));
  const outside = access.scratch?.paths.filter((path) => !isInside(source, path)) ?? [];
  const scratch = access.scratch && { ...access.scratch, paths: outside };
  const readOnly = [...access.readOnly, frame];
  return {
    access: openedWhole({ ...access, ...denials, scratch, readOnly }, root, cwd),
    mirrored,
    lacking: lackingOf(missing, source, access),
  };
}

function runsOwnMakefile([program = '', ...args]: string[]): boolean {
  const goesElsewhere = args.some((arg) => /^(-C|--directory)/.test(arg));
  return /^g?make$/.test(basename(program)) && !goesElsewhere;
}

/** Whether the checks compile beside the sources, and so would litter the grant. */
export async function buildsBesideSources(
  repository: Repository,
  cwd: string,
  commands: string[][],
): Promise<boolean> {
  // Many projects have both ways to build, and the user has set up CMake's.
  if (cmakeBuildsIn(cwd).length > 0 && !commands.some(runsOwnMakefile)) return false;
  const hasMakefile = ['Makefile', 'makefile', 'GNUmakefile'].some((name) =>
    existsSync(join(cwd, name)),
  );
  if (!hasMakefile) return false;
  const sources = await repository.bytes(['ls-files', '-z', '--', '*.c', '*.cc', '*.cpp', '*.f90']);
  const [first] = splitNul(sources);
  const object = first && join(repository.root, first.replace(/\.\w+$/, '.o'));
  return !!object && (await ignoredAmong(repository, [object])).length > 0;
}
