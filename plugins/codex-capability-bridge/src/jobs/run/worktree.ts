import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Access, mayWrite } from '../../access/access.ts';
import { uncommittedParts } from '../../access/denials/rules.ts';
import { BridgeError, type Warning, warningIf } from '../../base/errors.ts';
import { advise, settling } from '../../base/next.ts';
import { isInside, pathsBelow } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import { hasKnownName, isClutter } from '../../base/tool-folders.ts';
import { trace } from '../../base/trace.ts';
import { Tree } from '../../base/tree.ts';
import { takeBaseline } from '../../checkout/baseline.ts';
import { packageFormFor } from '../../checkout/contents.ts';
import { Dependencies, PACKAGE_FORMS, type PackageForm } from '../../checkout/dependencies.ts';
import type { Snapshot } from '../../checkout/open.ts';
import { createWorktree } from '../../checkout/worktree.ts';
import { openedWhole } from '../../judges/checks/site.ts';
import { pathsOf } from '../../patch/patch.ts';
import type { Store } from '../../tasks/store.ts';
import { readBase, withConflictsGranted } from '../../work/base.ts';
import { noteOrigin, usedCopyOf } from '../../work/spares.ts';
import { Work } from '../../work/work.ts';
import {
  addToIsolatedWork,
  type IsolatedWork,
  type Isolation,
  readIsolatedWork,
  removeIsolation,
} from '../../work/worktree-state.ts';
import type { Recorder } from './recorder.ts';
import type { RecoveryState } from './recovery-state.ts';

/** A follow-up may be the first to install packages. */
async function upgradePackages(work: IsolatedWork, access: Access): Promise<PackageForm> {
  const { source, root, linked, packageForm = 'linked packages' } = work;
  const user = new Tree(source);
  const folders = pathsBelow(root, linked).filter((folder) => user.isFolder(folder));
  const wanted = packageFormFor(user, root, folders, access);
  if (PACKAGE_FORMS.indexOf(wanted) <= PACKAGE_FORMS.indexOf(packageForm)) return packageForm;
  for (const folder of folders) await new Dependencies(source, root, folder, wanted).replace();
  return wanted;
}

/** Installed packages are never applied, so a pass in the worktree may not hold outside it. */
export async function packageWarnings(
  work: IsolatedWork | undefined,
  { baseline }: RecoveryState,
): Promise<Warning[]> {
  if (!work || !baseline || work.packageForm === 'linked packages') return [];
  const { root } = work;
  const isScratch = (path: string): boolean => hasKnownName(join(root, path));
  const changed: string[] = [];
  for (const folder of pathsBelow(root, work.linked)) {
    if (await new Tree(root).hasChangedSince(folder, baseline.takenAt, isScratch))
      changed.push(folder);
  }
  const message = `The task changed the packages in ${listSome(changed)}. They are not applied: install them again afterwards.`;
  return warningIf(changed.length > 0, 'packages_changed', message);
}

interface NewWorktree {
  snapshot?: Snapshot;
  /** Whether `prepare` may install packages. */
  installs: boolean;
  /** What it makes is part of the worktree, and no task's work. */
  prepare(uncommitted: string[]): Promise<void>;
}

/** Makes the worktree, or joins the thread's. */
export async function enterWorktree(
  store: Store,
  isolation: Isolation,
  taskId: string,
  access: Access,
  { snapshot, installs, prepare }: NewWorktree,
): Promise<{ work: IsolatedWork; warnings: Warning[] }> {
  const { id, root } = isolation;
  const scratch = pathsBelow(root, access.scratch?.paths ?? []);
  const rules = access.rules?.filter(({ act }) => act === 'edit');
  if (id !== taskId) {
    const work = readIsolatedWork(store, id);
    if (!work?.baseline) {
      throw new BridgeError(
        'conflict',
        "The thread's worktree was settled in the meantime.",
        'Send the follow-up again.',
      );
    }
    // Finishing that settlement removes the worktree, and this turn's work would go with it.
    if (store.has(id, 'journal')) {
      const next = advise`Finish it with ${settling(id, 'apply', 'discard')}, then send the follow-up.`;
      throw new BridgeError(
        'conflict',
        "The settling of this thread's worktree was cut short.",
        next,
      );
    }
    const allScratch = [...new Set([...(work.scratch ?? []), ...scratch])];
    const packageForm = await upgradePackages(work, access);
    const joined = {
      ...work,
      packageForm,
      taskIds: [...work.taskIds, taskId],
      scratch: allScratch,
      rules,
    };
    addToIsolatedWork(store, joined, access.writable);
    return { work: joined, warnings: [] };
  }
  const withheld = pathsBelow(isolation.source, uncommittedParts(access.denied));
  const made = await createWorktree(
    isolation,
    {
      excluded: store.home,
      access: installs ? openedWhole(access, root, access.cwd) : access,
      denied: access.denied,
    },
    { snapshot, used: usedCopyOf(store, id, { scratch, withheld }) },
  );
  await noteOrigin(store, id, made.stamps, made.indexFile);
  // Git lists no empty folder.
  mkdirSync(access.cwd, { recursive: true });
  await prepare(made.uncommitted);
  const linked = made.linked.map((folder) => join(root, folder));
  // All of it, since a follow-up may be granted more.
  const baseline = await takeBaseline(root, store.worktreeFile(id, 'baseline'), {
    granted: [root],
    excluded: [...linked, ...made.caches.map((folder) => join(root, folder))],
    sharedPacks: store.worktreeFile(id, 'packs'),
  });
  const base = readBase(store, id);
  const user = new Tree(isolation.source);
  const laid = new Set(pathsOf(base?.laid ?? []));
  const madeBySetup = (installs ? baseline.known : [])
    .filter(([path, state]) => state && !laid.has(path) && !user.info(path))
    .map(([path]) => path);
  // A branch is checked as a fresh clone, which has no ignored file.
  const missing = base?.head ? [] : made.missing;
  const work = {
    ...isolation,
    taskIds: [taskId],
    granted: [],
    linked,
    packageForm: made.packageForm,
    uncommitted: made.uncommitted,
    scratch,
    withheld,
    missing,
    madeBySetup,
    rules,
    baseline,
  };
  addToIsolatedWork(
    store,
    work,
    (base ? withConflictsGranted(access, root, base) : access).writable,
  );
  const missed = missing.filter((path) => !isClutter(path));
  const message = `These ignored files were too large for the worktree, so only sandboxed checks can read them: ${listSome(missed)}.`;
  return { work, warnings: warningIf(missed.length > 0, 'ignored_missing', message) };
}

/** Packages can be installed only where the grant covers their folder. The user's own stay closed. */
export function withPackagesIn(access: Access, linked: string[]): Access {
  const writable = access.writable.filter(
    ({ path }) => !linked.some((folder) => folder !== path && isInside(folder, path)),
  );
  const closed = linked.filter((folder) => !mayWrite(access, folder));
  return { ...access, writable, readOnly: [...access.readOnly, ...closed] };
}

/** Removes a worktree that holds nothing, after a first turn that could only read or that `wasCutShort`. */
export async function clearIfEmpty(
  store: Store,
  recorder: Recorder,
  wasCutShort: boolean,
): Promise<void> {
  const { record } = recorder;
  const { changedFiles, concurrentChanges = [] } = recorder.result;
  if (
    record.worktreeId !== record.taskId ||
    changedFiles?.length !== 0 ||
    concurrentChanges.length > 0
  )
    return;
  try {
    const onlyRead = readIsolatedWork(store, record.taskId)?.granted.length === 0;
    const work = new Work(store, record);
    if (!onlyRead && !(wasCutShort && (await isEmpty(work)))) return;
    await removeIsolation(store, work.isolation);
    record.thread.staysIsolated = true;
    if (onlyRead) recorder.append({ type: 'settled', settled: 'discarded' });
    else recorder.forgetWorktree();
  } catch (error) {
    // It is still there, so the result says how to discard it.
    trace('clear the worktree', error);
  }
}

async function isEmpty(work: Work): Promise<boolean> {
  const { changes, dropped, strayFolders } = await work.readWorktree();
  return changes.length + dropped.length + strayFolders.length === 0;
}
