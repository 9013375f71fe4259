import { join } from 'node:path';
import {
  type Access,
  accessSchema,
  unreadablePathsOf,
  writablePathsOf,
} from '../../access/access.ts';
import { AGENTS } from '../../agents/registry.ts';
import { BridgeError } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { LIMITS } from '../../base/limits.ts';
import { isOnlyPackages } from '../../base/package-folders.ts';
import { isInside, isInsideAny } from '../../base/paths.ts';
import { flag, optional, type Schema } from '../../base/schema.ts';
import { anyText, stored, texts } from '../../base/stored.ts';
import { takeBaseline } from '../../checkout/baseline.ts';
import { type Baseline, baselineSchema } from '../../checkout/baseline-shape.ts';
import type { Budget } from '../../checkout/grant-walk.ts';
import { isLeftOpen, listPlaceholders } from '../../checkout/placeholders.ts';
import { Blobs } from '../../patch/blobs.ts';
import type { Plan } from '../../plan/shape.ts';
import type { TaskResult } from '../../tasks/result.ts';
import { readState, type Store, writeState } from '../../tasks/store.ts';
import { type Isolation, isolationSchema } from '../../work/worktree-state.ts';

/** All that is needed to measure a task. It is on disk before the agent acts, for a recovery. */
export interface RecoveryState {
  access: Access;
  /** The top of the project, where the agent works. */
  projectRoot?: string;
  hasFullAccess?: boolean;
  isolation?: Isolation;
  placeholders: string[];
  /** Protected paths that a sandbox does not hold in place: links, and those that are left open. */
  unguarded: string[];
  baseline?: Baseline;
}

const recoveryStateSchema: Schema<RecoveryState> = stored({
  access: accessSchema,
  projectRoot: optional(anyText),
  hasFullAccess: optional(flag()),
  isolation: optional(isolationSchema),
  placeholders: texts,
  unguarded: texts,
  baseline: optional(baselineSchema),
});

/** Before anything is known of the folder. */
export function firstRecoveryState({ terms, isolation }: Plan): RecoveryState {
  return { access: terms.access, isolation, placeholders: [], unguarded: [] };
}

export function saveRecoveryState(
  store: Store,
  taskId: string,
  recoveryState: RecoveryState,
): void {
  writeState(store.taskFile(taskId, 'recoveryState'), recoveryState);
}

export function loadRecoveryState(
  store: Store,
  taskId: string,
  file: 'recoveryState' | 'unmeasuredState' = 'recoveryState',
): RecoveryState | undefined {
  return readState(store.taskFile(taskId, file), recoveryStateSchema);
}

/** In the user's folder. A picture is not worth a long wait. */
function budgetOf({ yieldsGrant }: Plan, { isSandboxed }: Access): Budget {
  const size = yieldsGrant ? LIMITS.savedForPicture : LIMITS.savedForUndo;
  return { ...size, canClose: isSandboxed };
}

function takeTasksBaseline(store: Store, plan: Plan, access: Access): Promise<Baseline> {
  const { outputPaths: watched, isolation, terms } = plan;
  const granted = writablePathsOf(access);
  const holdsWork = (folder: string): boolean =>
    [...granted, ...watched].some((path) => isInside(folder, path));
  const scratch = access.scratch?.paths.filter((folder) => !holdsWork(folder)) ?? [];
  const closed = [...access.readOnly, ...unreadablePathsOf(access)].filter(
    (path) => linkStats(path)?.isSymbolicLink() === false && !granted.includes(path),
  );
  return takeBaseline(access.reach ?? access.cwd, store.taskFile(terms.taskId, 'baseline'), {
    // In a worktree, checks rewrite files and put them back, which only their bytes show.
    copiesNothing: granted.length === 0 && access.isSandboxed && watched.length === 0 && !isolation,
    granted: granted.filter((path) => !isOnlyPackages(path, terms.projectRoot)),
    closed: access.isSandboxed ? closed : [],
    budget: isolation ? undefined : budgetOf(plan, access),
    watched,
    excluded: [store.home, ...scratch],
    // A worktree holds no denied bytes but git's, and what the task writes there must be kept.
    denyRules: isolation ? undefined : access.rules,
    sharedPacks: isolation
      ? store.worktreeFile(isolation.id, 'packs')
      : store.packsFolder(terms.projectRoot),
  });
}

/** Notes the working folder as it is before the first turn. Its `access` lacks what could not be saved. */
export async function takeRecoveryState(
  store: Store,
  plan: Plan,
  wanted: Access,
): Promise<RecoveryState> {
  const { isolation, hasFullAccess, terms } = plan;
  const granted = writablePathsOf(wanted);
  const baseline = await takeTasksBaseline(store, plan, wanted).catch((error) => {
    // A task that cannot write can do without.
    if (error instanceof BridgeError && granted.length === 0) return undefined;
    throw error;
  });
  const closed = baseline?.closed?.map((path) => join(baseline.root, path)) ?? [];
  const wasClosed = new Set([...wanted.readOnly, ...unreadablePathsOf(wanted)]);
  const unsaved = closed.filter((path) => !wasClosed.has(path));
  const access = { ...wanted, readOnly: [...wanted.readOnly, ...unsaved], unsaved };
  const isUnguarded = (path: string): boolean =>
    isLeftOpen(path) || !!linkStats(path)?.isSymbolicLink();
  return {
    access,
    projectRoot: terms.projectRoot,
    hasFullAccess,
    isolation,
    baseline,
    placeholders: listPlaceholders(access, AGENTS[plan.agent].standIns),
    unguarded: wanted.readOnly.filter((path) => isInsideAny(granted, path) && isUnguarded(path)),
  };
}

/** Whether the user has let the agent out of its sandbox, for the whole task or by an approval. */
export function leftSandbox({ hasFullAccess }: RecoveryState, { approved }: TaskResult): boolean {
  return !!hasFullAccess || !!approved?.length;
}

/** The bytes of all turns in a worktree are kept together. */
export function blobsOf(store: Store, taskId: string, { isolation }: RecoveryState): Blobs {
  return new Blobs(store.taskFile(isolation?.id ?? taskId, 'blobs'));
}
