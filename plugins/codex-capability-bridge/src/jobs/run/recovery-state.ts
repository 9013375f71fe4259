import { type Access, accessSchema, writablePathsOf } from '../../access/access.ts';
import { AGENTS } from '../../agents/registry.ts';
import { BridgeError } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { isInside, isInsideAny } from '../../base/paths.ts';
import { flag, optional, type Schema } from '../../base/schema.ts';
import { anyText, stored, texts } from '../../base/stored.ts';
import { takeBaseline } from '../../checkout/baseline.ts';
import { type Baseline, baselineSchema } from '../../checkout/baseline-shape.ts';
import { listPlaceholders } from '../../checkout/placeholders.ts';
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
  /** Protected paths that are links, which a sandbox cannot hold in place. */
  unguarded: string[];
  baseline?: Baseline;
  /** Why there is no baseline. */
  notMeasured?: string;
}

const recoveryStateSchema: Schema<RecoveryState> = stored({
  access: accessSchema,
  projectRoot: optional(anyText),
  hasFullAccess: optional(flag()),
  isolation: optional(isolationSchema),
  placeholders: texts,
  unguarded: texts,
  baseline: optional(baselineSchema),
  notMeasured: optional(anyText),
});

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

/** Notes the working folder as it is before the first turn, with the ignored folders in `compared`. */
export async function takeRecoveryState(
  store: Store,
  plan: Plan,
  access: Access,
  compared: string[] = [],
): Promise<RecoveryState> {
  const { outputPath, isolation, hasFullAccess } = plan;
  const granted = writablePathsOf(access);
  const canWrite = granted.length > 0 || !access.isSandboxed || !!outputPath;
  const watched = [...granted, ...compared, ...(outputPath ? [outputPath] : [])];
  const scratch =
    access.scratch?.paths.filter((folder) => !watched.some((path) => isInside(folder, path))) ?? [];
  const { projectRoot } = plan.terms;
  const recoveryState: RecoveryState = {
    access,
    projectRoot,
    hasFullAccess,
    isolation,
    placeholders: [],
    unguarded: [],
  };
  try {
    recoveryState.baseline = await takeBaseline(
      access.reach ?? access.cwd,
      store.taskFile(plan.terms.taskId, 'baseline'),
      {
        copies: canWrite ? 'bounded' : 'none',
        watched,
        excluded: [store.home, ...scratch],
        skipsKnownScratch: access.scratch?.byName,
        // A worktree holds no denied bytes but git's, and what the task writes there must be kept.
        denyRules: isolation ? undefined : access.rules,
      },
    );
  } catch (error) {
    // A folder that is too large goes unmeasured. A full disk stops the task.
    if (!(error instanceof BridgeError)) throw error;
    recoveryState.notMeasured =
      `${error.message} ${typeof error.next === 'string' ? error.next : ''}`.trim();
  }
  recoveryState.placeholders = listPlaceholders(access, AGENTS[plan.agent].standIns);
  recoveryState.unguarded = access.readOnly.filter(
    (path) => isInsideAny(granted, path) && linkStats(path)?.isSymbolicLink(),
  );
  return recoveryState;
}

/** Whether the user has let the agent out of its sandbox, for the whole task or by an approval. */
export function leftSandbox({ hasFullAccess }: RecoveryState, { approved }: TaskResult): boolean {
  return !!hasFullAccess || !!approved?.length;
}

/** The bytes of all turns in a worktree are kept together. */
export function blobsOf(store: Store, taskId: string, { isolation }: RecoveryState): Blobs {
  return new Blobs(store.taskFile(isolation?.id ?? taskId, 'blobs'));
}
