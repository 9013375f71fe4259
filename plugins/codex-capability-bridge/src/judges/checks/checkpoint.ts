// Checks may write all of a worktree. What they change there, beyond the task's work, is taken back.

import { join, sep } from 'node:path';
import {
  type Access,
  accessSchema,
  isGranted,
  mayWrite,
  writablePathsOf,
} from '../../access/access.ts';
import { isFolder, linkStats, namesIn } from '../../base/files.ts';
import { paced } from '../../base/pace.ts';
import { isInside, isInsideAny, overlaps, pathsBelow } from '../../base/paths.ts';
import { removeFile, removeTree } from '../../base/removal.ts';
import { optional, type Schema } from '../../base/schema.ts';
import { anyText, innerPath, many, stored } from '../../base/stored.ts';
import { hasKnownName, marksItself } from '../../base/tool-folders.ts';
import { restoreTime, Tree } from '../../base/tree.ts';
import { takeBaseline } from '../../checkout/baseline.ts';
import { type Baseline, baselineSchema } from '../../checkout/baseline-shape.ts';
import { openWorktree } from '../../checkout/branch.ts';
import { measureChanges } from '../../checkout/changes.ts';
import { Dependencies } from '../../checkout/dependencies.ts';
import { changeFolders, runSteps } from '../../checkout/transaction.ts';
import { ignoredAmong, readStatus } from '../../git/status.ts';
import { Blobs } from '../../patch/blobs.ts';
import { type Change, invert, invertFolders, type Patch, pathsOf } from '../../patch/patch.ts';
import { readState, type Store, writeState } from '../../tasks/store.ts';
import type { IsolatedWork } from '../../work/worktree-state.ts';

interface Checkpoint {
  /** The task's own. */
  access: Access;
  source: string;
  baseline: Baseline;
  /** The folders of installed packages that the task may not change, by paths from the top. */
  packages: string[];
  /** The paths that are changed for this round alone. With them, nothing that it writes is work. */
  overlaid?: string[];
  /** Where a check may be lent a link to the user's files. */
  missing?: string[];
}

const checkpointSchema: Schema<Checkpoint> = stored({
  access: accessSchema,
  source: anyText,
  baseline: baselineSchema,
  packages: many(innerPath),
  overlaid: optional(many(innerPath)),
  missing: optional(many(innerPath)),
});

/** It is stored, so that a recovery can take the checks' writes back too. */
export async function saveCheckpoint(
  store: Store,
  taskId: string,
  work: IsolatedWork,
  access: Access,
  overlaid?: string[],
): Promise<void> {
  const { source, root, linked, missing } = work;
  const baseline = await takeBaseline(root, store.taskFile(taskId, 'checkpointFiles'), {
    granted: [root],
    excluded: [...linked, ...(access.scratch?.paths ?? [])],
    sharedPacks: store.worktreeFile(work.id, 'packs'),
  });
  const packages = pathsBelow(
    root,
    linked.filter((folder) => !mayWrite(access, folder)),
  );
  writeState(store.taskFile(taskId, 'checkpoint'), {
    access,
    source,
    baseline,
    packages,
    overlaid,
    missing,
  } satisfies Checkpoint);
}

/** What a check changes in the grant is work, as it is in place, unless it is a build's product. */
async function notWork(
  { access, baseline, missing = [] }: Checkpoint,
  changes: Patch,
): Promise<Patch> {
  const repository = await openWorktree(baseline.root);
  const absolute = ({ path }: Change): string => join(baseline.root, path);
  const granted = changes.map(absolute).filter((path) => isGranted(access, path));
  const named = access.writable.map(({ path, isFile }) => (isFile ? path : path + sep));
  const ignored = new Set(await ignoredAmong(repository, granted));
  // An ignored path that was granted by name is wanted.
  const wanted = await ignoredAmong(
    repository,
    named.filter((path) => path !== baseline.root + sep),
  );
  const isWork = (path: string): boolean =>
    isGranted(access, path) && (!ignored.has(path) || isInsideAny(wanted, path));
  // A kill leaves it behind, and a pattern for a folder does not make git ignore a link.
  const isLoan = ({ path, before, after }: Change): boolean =>
    !before && after?.kind === 'link' && isInsideAny(missing, path);
  return changes.filter((change) => isLoan(change) || !isWork(absolute(change)));
}

async function restorePackages({ source, baseline, packages }: Checkpoint): Promise<void> {
  const { root, takenAt } = baseline;
  const isScratch = (path: string): boolean => hasKnownName(join(root, path));
  for (const folder of packages.filter((path) => isFolder(join(source, path)))) {
    const tree = new Tree(root);
    const isIntact =
      namesIn(join(source, folder)).every(
        (name) => name.startsWith('.') || linkStats(join(root, folder, name)),
      ) && !(await tree.hasChangedSince(folder, takenAt, isScratch));
    if (!isIntact) await new Dependencies(source, root, folder, 'linked packages').replace();
  }
}

/**
 * Also for a file that a build wrote again with the same bytes. With a new time, an old object file
 * would pass for up to date, and its folder for edited.
 */
async function restoreTimes({ root, known }: Baseline, stillChanged: Set<string>): Promise<void> {
  const tree = new Tree(root);
  for await (const [path, before] of paced(known)) {
    if (before?.kind !== 'file' || stillChanged.has(path)) continue;
    const now = tree.info(path);
    if (now?.kind === 'file' && now.stamp !== before.stamp)
      restoreTime(tree.absolute(path), before);
  }
}

/** A build's output can be large, so it goes unread. Caches stay for the next round. */
async function removeNewIgnoredFolders({ access, baseline }: Checkpoint): Promise<void> {
  const { root, folders = [], unsearched, excluded } = baseline;
  const older = new Set([...folders.map(([path]) => path), ...unsearched]);
  for (const { path, state, isFolder } of await readStatus(await openWorktree(root), '.')) {
    const folder = join(root, path);
    const isNamed = writablePathsOf(access).some((named) => isInside(folder, named));
    const stays = older.has(path) || excluded.some((each) => overlaps(each, path)) || isNamed;
    if (state === 'ignored' && isFolder && !stays && !marksItself(folder)) await removeTree(folder);
  }
}

/** Does nothing where no checkpoint is open. */
export async function takeBackCheckWrites(store: Store, taskId: string): Promise<void> {
  const file = store.taskFile(taskId, 'checkpoint');
  const checkpoint = readState(file, checkpointSchema);
  if (!checkpoint) return;
  const { baseline, overlaid } = checkpoint;
  const { root, folder } = baseline;
  const blobs = new Blobs(join(folder, 'blobs'));
  await removeNewIgnoredFolders(checkpoint);
  const { changes, folders } = await measureChanges(baseline, blobs);
  const unwanted = overlaid ? changes : await notWork(checkpoint, changes);
  const steps = invert(unwanted.filter(({ before }) => blobs.canRestore(before)));
  await runSteps(root, steps, blobs, join(folder, 'displaced'));
  const takenBack = new Set(pathsOf(steps));
  // Scratch holds a build of the overlay, which must look older than the work.
  const newer = [...pathsOf(changes).filter((path) => !takenBack.has(path)), ...(overlaid ?? [])];
  await restoreTimes(baseline, new Set(newer));
  changeFolders(
    root,
    invertFolders(folders).filter(({ before, after }) => before === null || after === null),
  );
  await restorePackages(checkpoint);
  removeFile(file);
  await removeTree(folder);
}
