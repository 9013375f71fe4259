// Holds what a task changed against its grant, and takes back what it should not have written.

import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Access, isGranted, isScratch, mayWrite } from '../../access/access.ts';
import { paced } from '../../base/pace.ts';
import { isInsideAny, realPath, relativePath } from '../../base/paths.ts';
import { foldersAbove, Tree } from '../../base/tree.ts';
import type { Baseline } from '../../checkout/baseline-shape.ts';
import { findClashes, removeEmptyFolders, runSteps } from '../../checkout/transaction.ts';
import type { Blobs } from '../../patch/blobs.ts';
import {
  type Change,
  type FolderChange,
  invert,
  madeFolders,
  type Patch,
  pathsOf,
} from '../../patch/patch.ts';
import type { Violation } from '../../tasks/result.ts';
import { isStandIn } from './placeholders.ts';
import type { RecoveryState } from './recovery-state.ts';

/** What the task's events say about who wrote what, by absolute path. */
export interface Authorship {
  /** By the agent's own editing tools. */
  edited: ReadonlySet<string>;
  /** By the bridge itself. */
  saved: ReadonlySet<string>;
  /** The user let the agent out of its sandbox, so nothing that it wrote is a violation. */
  wasLetOut: boolean;
  /** Where it is measured late: what was written after this time has someone else's edits. */
  endedAt?: number;
}

interface Context {
  recoveryState: RecoveryState;
  baseline: Baseline;
  authorship: Authorship;
  blobs: Blobs;
  /** For what a revert displaces. */
  savedFolder: string;
}

/** By paths from the baseline's root. */
interface Held {
  /** With the violations that were not reverted. */
  work: Patch;
  violations: Violation[];
  /** What changed where the sandbox let the task write nothing. */
  others: string[];
}

/** What an agent with no sandbox says that it wrote where no baseline looks: outside the folder, or in an ignored one. */
function unseenViolations(
  access: Access,
  written: ReadonlySet<string>,
  seen: ReadonlySet<string>,
): Violation[] {
  const temps = [tmpdir(), '/tmp'].map(realPath);
  const isTemporary = (path: string): boolean =>
    isInsideAny(temps, path) && !isInsideAny(access.readOnly, path);
  const isUnseen = (path: string): boolean =>
    !seen.has(path) && !isGranted(access, path) && !isTemporary(path) && !isScratch(access, path);
  return [...written]
    .filter(isUnseen)
    .map((path) => ({ path: relativePath(access.reach ?? access.cwd, path), reverted: false }));
}

/** What it displaces is saved in `folder`. */
async function revert(
  root: string,
  change: Change,
  blobs: Blobs,
  folder: string,
): Promise<Violation> {
  const { path } = change;
  const steps = invert([change]);
  const canRevert =
    blobs.canRestore(change.before) && (await findClashes(root, steps, blobs)).length === 0;
  if (!canRevert) return { path, reverted: false };
  await runSteps(root, steps, blobs, folder);
  return { path, reverted: true, savedAt: change.after ? join(folder, path) : undefined };
}

/** The protected paths that were missing, and that the sandbox did not close. */
function leftOpenIn({ recoveryState: { unguarded, hasFullAccess }, baseline }: Context): string[] {
  const existed = (path: string): boolean => {
    const name = relativePath(baseline.root, path);
    return baseline.known.some(([known, file]) => file && known === name);
  };
  return hasFullAccess ? [] : unguarded.filter((path) => !existed(path));
}

/** `measured` has the path of every change, whoever made it. */
export async function holdToGrant(
  context: Context,
  { changes, folders }: { changes: Patch; folders: FolderChange[] },
  measured: string[],
): Promise<Held> {
  const { recoveryState, baseline, authorship, blobs, savedFolder } = context;
  const { access, unguarded } = recoveryState;
  const { edited, saved, wasLetOut } = authorship;
  const tree = new Tree(baseline.root);
  const leftOpen = leftOpenIn(context);
  const work: Change[] = [];
  const violations: Violation[] = [];
  const others: string[] = [];
  for await (const change of paced(changes)) {
    const path = tree.absolute(change.path);
    if (isStandIn(change) && !edited.has(path)) continue;
    const mustGo = isInsideAny(leftOpen, path);
    const wasOpen = !access.isSandboxed || mayWrite(access, path) || isInsideAny(unguarded, path);
    if (!mustGo && (wasLetOut || saved.has(path) || isGranted(access, path))) work.push(change);
    else if (edited.has(path) || wasOpen) {
      const violation =
        mustGo || edited.has(path)
          ? await revert(baseline.root, change, blobs, savedFolder)
          : { path: change.path, reverted: false };
      violations.push(violation);
      if (!violation.reverted) work.push({ ...change, reason: change.reason ?? 'violation' });
    } else others.push(change.path);
  }
  if (!access.isSandboxed && !wasLetOut) {
    const seen = new Set(measured.map((path) => tree.absolute(path)));
    violations.push(...unseenViolations(access, edited, seen));
  }
  const above = new Set(pathsOf(violations).flatMap(foldersAbove));
  removeEmptyFolders(
    baseline.root,
    madeFolders(folders).filter((folder) => above.has(folder)),
  );
  return { work, violations, others };
}
