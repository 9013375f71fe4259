// What a worktree holds now.

import { join } from 'node:path';
import { isGranted, protectedPathsOf } from '../access/access.ts';
import { withTargets } from '../access/protected.ts';
import { BridgeError } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { advise, settling } from '../base/next.ts';
import { isPackageFolder } from '../base/package-folders.ts';
import { isInside, isInsideAny, pathsBelow } from '../base/paths.ts';
import { hasKnownName, marksItself } from '../base/tool-folders.ts';
import { coveredBy, foldersAbove, Tree } from '../base/tree.ts';
import type { Baseline } from '../checkout/baseline-shape.ts';
import { BRANCH_FOLDER, editsOffBranch } from '../checkout/branch.ts';
import { measureChanges } from '../checkout/changes.ts';
import { rebaseLink } from '../checkout/dependencies.ts';
import type { Blobs } from '../patch/blobs.ts';
import {
  type Change,
  emptiedFolders,
  type FileState,
  type FolderChange,
  only,
  type Patch,
  pathsOf,
  without,
} from '../patch/patch.ts';
import type { Store } from '../tasks/store.ts';
import { type IsolatedWork, type Isolation, readIsolatedWork } from './worktree-state.ts';

export interface WorktreeContent {
  /** As they read in the user's tree. */
  changes: Patch;
  oldFolders: string[];
  folders: FolderChange[];
  /** Changes outside the grant, which are never applied. */
  dropped: Patch;
  /** Folders that were made or edited there, and are not compared: a new repository's own storage, above all. */
  strayFolders: string[];
}

/** What was measured at the end of each turn. */
interface Turns {
  /** Every change, oldest first. */
  reported: readonly Change[];
  sum(): Patch;
}

/** No link may lead into the worktree. */
export function outOfWorktree({ root, source }: Isolation, blobs: Blobs, patch: Patch): Patch {
  const convert = (state: FileState | null): FileState | null => {
    if (state?.kind !== 'link' || !state.hash || !blobs.canRestore(state)) return state;
    const target = rebaseLink(blobs.read(state.hash).toString(), root, source);
    return { ...state, hash: blobs.put(Buffer.from(target)) };
  };
  return patch.map(({ path, before, after }) => ({
    path,
    before: convert(before),
    after: convert(after),
  }));
}

/** All that differs in a worktree from when it was made. */
async function measure(
  state: IsolatedWork,
  baseline: Baseline,
  blobs: Blobs,
  { reported }: Turns,
): Promise<Pick<WorktreeContent, 'changes' | 'folders' | 'strayFolders'>> {
  const { root, granted } = state;
  const firstReports = new Map(reported.toReversed().map(({ path, before }) => [path, before]));
  const known = new Map(baseline.known);
  const isUnsearched = coveredBy(baseline.unsearched);
  // What a turn reported counts wherever it lies, as in a cache that was granted by name.
  for (const [path, before] of firstReports) {
    if (known.has(path) || (before && !isUnsearched(path))) continue;
    known.set(path, before && { ...before, size: 0, stamp: '' });
  }
  const named = [...pathsBelow(root, pathsOf(granted)), ...firstReports.keys()];
  const scratch = (state.scratch ?? []).filter(
    (folder) => !named.some((path) => isInside(folder, path)),
  );
  const { changes, folders, newUnsearched } = await measureChanges(
    { ...baseline, known: [...known], excluded: [...baseline.excluded, ...scratch] },
    blobs,
    Number.POSITIVE_INFINITY,
  );
  const changed = new Set(pathsOf(changes));
  const tree = new Tree(root);
  const strayFolders: string[] = [];
  for (const folder of [...newUnsearched, ...baseline.unsearched]) {
    const path = tree.absolute(folder);
    if (
      isInsideAny(scratch, folder) ||
      isPackageFolder(path) ||
      marksItself(path) ||
      hasKnownName(path)
    )
      continue;
    if (await tree.hasChangedSince(folder, baseline.takenAt, (each) => changed.has(each)))
      strayFolders.push(folder);
  }
  return { changes, folders, strayFolders };
}

/** Throws a `BridgeError` where the worktree is gone, or cannot be compared. */
export async function readWorktree(
  store: Store,
  id: string,
  blobs: Blobs,
  turns: Turns,
): Promise<WorktreeContent> {
  const state = readIsolatedWork(store, id);
  const root = store.worktreeRoot(id);
  const unreadable = (message: string): BridgeError =>
    new BridgeError(
      'not_found',
      message,
      advise`Its turns are on record, and on the branch ${BRANCH_FOLDER}/${id}. ${settling(id, 'discard')} saves and clears what is left. Then ${settling(id, 'apply')} brings in what they wrote.`,
    );
  if (!isFolder(root)) throw unreadable(`The worktree ${root} has been deleted.`);
  if (!state?.baseline) throw unreadable('The worktree was never finished.');
  const { changes, folders, strayFolders } = await measure(
    state,
    state.baseline,
    blobs,
    turns,
  ).catch((error) => {
    if (!(error instanceof BridgeError)) throw error;
    throw unreadable(`The worktree cannot be read. ${error.message}`);
  });
  const withheld = (state.withheld ?? []).map((path) => join(root, path));
  const grant = {
    cwd: root,
    writable: state.granted,
    readOnly: [...withTargets(protectedPathsOf(root)), ...withheld],
    rules: state.rules,
  };
  // After a checkout of another commit, the files are git's doing, and the work is what the turns left.
  const byHand = await editsOffBranch(state);
  const present = byHand ? only(changes, byHand) : changes;
  const wanted = present.filter(({ path }) => isGranted(grant, join(root, path)));
  const away = byHand ? without(turns.sum(), pathsOf(wanted)) : [];
  const madeBySetup = new Set(state.madeBySetup);
  const all = [...away, ...outOfWorktree(state, blobs, wanted)]
    .map((change) => (madeBySetup.has(change.path) ? { ...change, before: null } : change))
    .filter(({ before, after }) => before || after);
  const tree = new Tree(root);
  const above = new Set(pathsOf(present).flatMap(foldersAbove));
  // Undo must be able to empty a folder that an apply has made.
  const writableAndGranted = folders
    .filter(({ path }) => path !== '.' && isGranted(grant, join(root, path)))
    .map((folder) => ({ ...folder, after: folder.after && folder.after | 0o700 }));
  return {
    changes: all,
    oldFolders: [...[...above].filter((folder) => !tree.isFolder(folder)), ...emptiedFolders(away)],
    folders: byHand ? [] : writableAndGranted,
    dropped: without(present, pathsOf(wanted)),
    strayFolders,
  };
}
