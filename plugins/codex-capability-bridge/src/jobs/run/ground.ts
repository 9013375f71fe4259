// Where a task works: its lock, its worktree or saved grant, and the state that it is measured against.

import { join } from 'node:path';
import { type Access, writablePathsOf } from '../../access/access.ts';
import { createScratch } from '../../access/scratch/variables.ts';
import { AGENTS } from '../../agents/registry.ts';
import { hasKind } from '../../base/errors.ts';
import { isInsideAny } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import { orAbort } from '../../base/time.ts';
import { measureChanges } from '../../checkout/changes.ts';
import { commitChanges } from '../../checkout/commits.ts';
import { asWork, EditLog } from '../../checkout/edit-log.ts';
import { Unsavable } from '../../checkout/grant-walk.ts';
import { createGrantedPaths } from '../../checkout/placeholders.ts';
import { prepareCopy } from '../../judges/checks/setup.ts';
import { Blobs, NO_COPIES } from '../../patch/blobs.ts';
import { saveChain } from '../../plan/inheritance.ts';
import { grantOf, type Plan, termsOf } from '../../plan/shape.ts';
import type { HeldClaim } from '../../tasks/claims.ts';
import type { Store } from '../../tasks/store.ts';
import { readBase, withConflictsGranted, writeBase } from '../../work/base.ts';
import type { IsolatedWork, Isolation } from '../../work/worktree-state.ts';
import { checkRunOf } from './checking.ts';
import { lock } from './lock.ts';
import {
  blobsOf,
  firstRecoveryState,
  type RecoveryState,
  saveRecoveryState,
  takeRecoveryState,
} from './recovery-state.ts';
import type { RunningTask } from './running-task.ts';
import { layBase } from './stacking.ts';
import { stopStragglers } from './stragglers.ts';
import { enterWorktree, withPackagesIn } from './worktree.ts';

/** Long enough to get past another task that is only asking for the lock too. */
const YIELD_AFTER_MS = 200;

export function openGrant(access: Access): void {
  createGrantedPaths(access.writable);
  createScratch(access);
}

export class Ground {
  /** It grows with each step, and is what the task is measured by however far it got. */
  recoveryState: RecoveryState;
  worktree?: IsolatedWork;
  edits?: EditLog;
  private claim?: HeldClaim;
  private readonly taskId: string;

  constructor(
    private readonly plan: Plan,
    private readonly store: Store,
    private readonly task: RunningTask,
  ) {
    this.taskId = task.record.taskId;
    this.recoveryState = firstRecoveryState(plan);
  }

  /** Gives the access that the task has there. */
  async enter(): Promise<Access> {
    const { isolation } = this.plan;
    const granted = await this.takeLock();
    return isolation ? this.isolate(isolation, granted) : this.saveGrant(granted);
  }

  leave(): void {
    this.claim?.release();
  }

  /** Gives the access that the task has with its lock. */
  private async takeLock(): Promise<Access> {
    const { task, store, taskId } = this;
    const { isolation, terms, inherited, yieldsGrant } = this.plan;
    const wanted = {
      purpose: 'run' as const,
      taskId,
      names: [terms.threadId, isolation?.id].filter((name) => name !== undefined),
      parentIds: inherited.parents.map((parent) => parent.taskId),
    };
    const paths = writablePathsOf(terms.access);
    task.enterPhase('lock');
    try {
      this.claim = await lock(
        store,
        { ...wanted, paths },
        task.signal,
        yieldsGrant ? YIELD_AFTER_MS : undefined,
      );
      return terms.access;
    } catch (error) {
      if (!yieldsGrant || !hasKind(error, 'project_busy')) throw error;
      this.claim = await lock(store, wanted, task.signal);
      return this.yieldGrant(error.message);
    }
  }

  private yieldGrant(reason: string): Access {
    const access = { ...this.plan.terms.access, writable: [] };
    const { label } = AGENTS[this.plan.agent];
    this.task.append({ type: 'grant', grant: grantOf(access) });
    this.task.warn(
      'ran_read_only',
      `${reason} So ${label} ran read-only, and the bridge saved the image.`,
    );
    return access;
  }

  /** Gives the access that is left in the user's folder, once what cannot be saved is closed. */
  private async saveGrant(wanted: Access): Promise<Access> {
    const { plan, task, store } = this;
    if (wanted.writable.length === 0) return wanted;
    task.enterPhase('snapshot');
    try {
      this.recoveryState = await takeRecoveryState(store, plan, wanted);
    } catch (error) {
      if (!plan.yieldsGrant || !(error instanceof Unsavable)) throw error;
      return this.yieldGrant(error.message);
    }
    const { access, baseline } = this.recoveryState;
    this.edits = baseline && new EditLog(baseline);
    if (access.unsaved?.length) task.append({ type: 'grant', grant: grantOf(access) });
    task.signal.throwIfAborted();
    return access;
  }

  /** Gives the access that the task has in its worktree. */
  private async isolate(isolation: Isolation, access: Access): Promise<Access> {
    const { task, store, taskId } = this;
    const { snapshot, setup } = this.plan;
    task.enterPhase('isolate');
    task.report('Preparing the worktree');
    saveChain(store, termsOf(this.plan));
    saveRecoveryState(store, taskId, this.recoveryState);
    const { work, warnings } = await enterWorktree(store, isolation, taskId, access, {
      snapshot,
      installs: setup.length > 0,
      prepare: async (uncommitted) => {
        await this.layBase(isolation, uncommitted);
        const run = checkRunOf(this.plan, termsOf(this.plan), store, task);
        return prepareCopy(run, isolation, setup).finally(() =>
          stopStragglers(store, taskId, false),
        );
      },
    });
    this.worktree = work;
    for (const { code, message } of warnings) task.warn(code, message);
    task.signal.throwIfAborted();
    const base = readBase(store, isolation.id);
    if (!base?.marked.length) return withPackagesIn(access, work.linked);
    const widened = withConflictsGranted(access, isolation.root, base);
    task.append({ type: 'grant', grant: grantOf(widened) });
    return withPackagesIn(widened, work.linked);
  }

  /** The worktree's branch gets that work too, so that it is whole. */
  private async layBase(isolation: Isolation, uncommitted: string[]): Promise<void> {
    const { plan, store, task } = this;
    const { stack } = plan;
    if (!stack) return;
    task.report(`Merging the work of ${listSome(stack.from)}`);
    const base = await layBase({ ...plan, stack }, isolation, store);
    writeBase(store, isolation.id, base);
    if (plan.isSum) return;
    const message = `The work of ${stack.from.join(', ')}\n`;
    await commitChanges(isolation, base.laid, new Blobs(store.taskFile(isolation.id, 'blobs')), {
      message,
      uncommitted,
    });
  }

  async snapshot(access: Access): Promise<void> {
    if (!this.recoveryState.baseline)
      this.recoveryState = await takeRecoveryState(this.store, this.plan, access);
    saveRecoveryState(this.store, this.taskId, this.recoveryState);
    await asWork(this.edits, () => openGrant(access));
  }

  async changedSoFar(): Promise<string[]> {
    const { baseline, access } = this.recoveryState;
    if (!baseline || access.writable.length === 0) return [];
    const measuring = measureChanges(
      baseline,
      blobsOf(this.store, this.taskId, this.recoveryState),
      NO_COPIES,
    );
    const { changes } = await orAbort(measuring, this.task.signal);
    const paths = changes.filter(({ after }) => after).map(({ path }) => join(baseline.root, path));
    return paths.filter((path) => isInsideAny(writablePathsOf(access), path));
  }
}
