import { join } from 'node:path';
import { type Access, writablePathsOf } from '../../access/access.ts';
import { createScratch } from '../../access/scratch/variables.ts';
import { AGENTS } from '../../agents/registry.ts';
import { hasKind, unlessThrows } from '../../base/errors.ts';
import { inTurn } from '../../base/next.ts';
import { isInsideAny } from '../../base/paths.ts';
import { listSome, paragraphs } from '../../base/text.ts';
import { orAbort } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import { measureChanges } from '../../checkout/changes.ts';
import { commitChanges } from '../../checkout/commits.ts';
import { asWork, EditLog } from '../../checkout/edit-log.ts';
import { Unsavable } from '../../checkout/grant-walk.ts';
import { createGrantedPaths } from '../../checkout/placeholders.ts';
import { proveCheckSandbox } from '../../judges/checks/run.ts';
import { prepareCopy } from '../../judges/checks/setup.ts';
import type { WorkSoFar } from '../../judges/checks/suspects.ts';
import { Blobs, NO_COPIES } from '../../patch/blobs.ts';
import { pathsOf } from '../../patch/patch.ts';
import { isConfined } from '../../plan/checks.ts';
import { saveChain } from '../../plan/inheritance.ts';
import { withWorktreeAt } from '../../plan/isolation.ts';
import { grantOf, type Plan, termsOf } from '../../plan/shape.ts';
import type { Host } from '../../rpc/mcp-server.ts';
import type { HeldClaim } from '../../tasks/claims.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { removeVacated } from '../../tasks/vacancies.ts';
import { startGuardian } from '../../tasks/worker.ts';
import { readBase, withConflictsGranted, writeBase } from '../../work/base.ts';
import { pruneOldTasks } from '../../work/removal.ts';
import { placeWorktree } from '../../work/spares.ts';
import type { IsolatedWork, Isolation } from '../../work/worktree-state.ts';
import { checkRunOf } from './checking.ts';
import { measureAndCommit } from './conclusion.ts';
import { closingWarnings, endingOf, otherAgentsWay } from './ending.ts';
import { finalResult } from './final-result.ts';
import { checksForReviewer, judgeWork } from './judging.ts';
import { startKinds } from './kinds.ts';
import { lock } from './lock.ts';
import { clearPlaceholders } from './placeholders.ts';
import {
  blobsOf,
  type RecoveryState,
  saveRecoveryState,
  takeRecoveryState,
} from './recovery-state.ts';
import { refusedFiles } from './refused-edits.ts';
import { RunningTask } from './running-task.ts';
import { withCoReviews } from './side-reviews.ts';
import { awaitBases, baseNotes, layBase } from './stacking.ts';
import { stopStragglers } from './stragglers.ts';
import { Turns } from './turn.ts';
import { runVariants } from './variants.ts';
import { workSoFar } from './work-so-far.ts';
import { clearIfEmpty, enterWorktree, packageWarnings, withPackagesIn } from './worktree.ts';

/** Long enough to get past another task that is only asking for the lock too. */
const YIELD_AFTER_MS = 200;

function openGrant(access: Access): void {
  createGrantedPaths(access.writable);
  createScratch(access);
}

/** One run of a plan: lock, isolate, snapshot, turn, checks and repairs, verify, measure, record. */
class Execution {
  private readonly task: RunningTask;
  private readonly taskId: string;
  /** It grows with each step, and is what the task is measured by however far it got. */
  private recoveryState: RecoveryState;
  private claim?: HeldClaim;
  private worktree?: IsolatedWork;
  private edits?: EditLog;
  private readonly refusedFiles = new Set<string>();

  constructor(
    private readonly plan: Plan,
    private readonly store: Store,
    record: TaskRecord,
    private readonly host: Host,
  ) {
    this.task = new RunningTask(plan, store, record, host);
    this.taskId = record.taskId;
    this.recoveryState = {
      access: plan.terms.access,
      isolation: plan.isolation,
      placeholders: [],
      unguarded: [],
    };
  }

  async run(): Promise<TaskResult> {
    const disarm = startGuardian(this.store, this.taskId);
    // Beside the task, since a worker or the command line exits as soon as its task has ended.
    pruneOldTasks(this.store).catch((error) => trace('prune', error));
    const fault = await this.work().then(
      () => undefined,
      (error: unknown) => error ?? new Error('The task failed with no reason.'),
    );
    trace('work ended', fault);
    const stoppedBy = this.task.close();
    try {
      return await this.finish(fault && (stoppedBy ?? fault));
    } finally {
      this.claim?.release();
      removeVacated(this.store);
      disarm();
    }
  }

  private async work(): Promise<void> {
    const { plan, task, store } = this;
    if (plan.stack) await awaitBases(plan.stack, store, task);
    const granted = await this.takeLock();
    const access = plan.isolation
      ? await this.isolate(plan.isolation, granted)
      : await this.saveGrant(granted);
    const terms = termsOf(plan, access);
    saveChain(store, terms);
    const agent = AGENTS[plan.agent];
    const checkRun = checkRunOf(plan, terms, store, task);
    const hasInlineChecks = plan.checks.some(({ id }) => !id);
    const mustHideFromChecks = plan.checks.some(isConfined) && !!access.denied?.length;
    if ((hasInlineChecks || mustHideFromChecks) && !agent.sandboxesChecks && !plan.isSum)
      await proveCheckSandbox(checkRun);
    const collectors = startKinds(plan.kinds, {
      store,
      taskId: this.taskId,
      settings: terms.settings,
      access,
      projectRoot: terms.projectRoot,
      record: task.append,
      changedSoFar: () => this.changedSoFar(),
    });
    for (const collector of collectors) await collector.setUp?.();
    // The snapshot is taken while the agent starts up. The agent awaits it, and reports its fault.
    const ready = this.snapshot(access);
    const snapshotSettled = ready.catch(() => {});
    const { signal, onSpawn, enterPhase, canAsk, approve, canAnswer, remainingMs } = task;
    const session = agent.open(terms, {
      signal,
      ready,
      onSpawn,
      enterPhase,
      canAsk,
      approve,
      acceptUnenforced: task.acceptUnenforced,
      canAnswer,
      remainingMs,
    });
    const sweep = (): Promise<void> => stopStragglers(store, this.taskId, session.keepsProcess);
    const turns = new Turns(session, task, collectors, {
      edits: this.edits,
      onCommand: (ran) => {
        for (const path of refusedFiles(access, ran)) this.refusedFiles.add(path);
      },
      tidy: async () => {
        await snapshotSettled;
        await sweep();
        clearPlaceholders(store, this.taskId, this.recoveryState);
      },
      reopen: () => openGrant(access),
    });
    const measure = async (): Promise<WorkSoFar> => {
      await this.edits?.flush();
      return workSoFar(store, task.recorder, this.recoveryState);
    };
    const judged = { task, turns, sweep, measure };
    const sideline = { task, store, host: this.host, execute };
    try {
      const hasChecksFirst = plan.checksComeFirst && plan.checks.length > 0;
      const results =
        hasChecksFirst && (await ready.then(() => checksForReviewer(checkRun, judged)));
      const told = (each: Plan): Plan => ({
        ...each,
        input: {
          ...each.input,
          task: paragraphs([results, baseNotes(each, store), each.input.task]),
        },
      });
      await withCoReviews({ ...plan, coReviews: plan.coReviews?.map(told) }, sideline, async () => {
        if (plan.isSum || plan.isExport) await ready;
        else if (plan.variants)
          await ready.then(() => runVariants(plan.variants ?? [], sideline, turns));
        else await turns.run(told(plan).input);
        const failure = await judgeWork(plan, checkRun, judged, sideline);
        task.enterPhase('artifacts');
        for (const collector of collectors)
          await turns.asWork(() => collector.verify?.(turns.answers.all));
        if (failure) throw failure;
        for (const collector of collectors) await collector.interpret?.(turns.answers.all);
      });
    } finally {
      await session.close();
    }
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

  private async snapshot(access: Access): Promise<void> {
    if (!this.recoveryState.baseline)
      this.recoveryState = await takeRecoveryState(this.store, this.plan, access);
    saveRecoveryState(this.store, this.taskId, this.recoveryState);
    await asWork(this.edits, () => openGrant(access));
  }

  private async changedSoFar(): Promise<string[]> {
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

  private async finish(fault: unknown): Promise<TaskResult> {
    const { plan, store } = this;
    const { recorder, record } = this.task;
    await this.edits?.close().catch((error) => trace('edits', error));
    await measureAndCommit(store, recorder, this.recoveryState);
    unlessThrows(() => this.task.steering.pending());
    const changed = pathsOf(recorder.result.changedFiles ?? []);
    for (const path of [...this.refusedFiles].filter((each) => !changed.includes(each))) {
      const what = `edit: ${path}, by a program that replaces the file, which needs its folder`;
      recorder.append({ type: 'approval', what, isApproved: false });
    }
    const warnings = [
      ...(await packageWarnings(this.worktree, this.recoveryState).catch(() => [])),
      ...closingWarnings(plan, recorder.result, fault),
    ];
    for (const warning of warnings) recorder.append({ type: 'warning', ...warning });
    if (plan.isolation)
      await clearIfEmpty(
        store,
        recorder,
        !!fault && !hasKind(fault, 'check_failed') && !hasKind(fault, 'review_failed'),
      );
    const ending = endingOf(recorder.result, record.phase, fault);
    if (hasKind(fault, 'rate_limited'))
      ending.next = inTurn(ending.next, await otherAgentsWay(plan, this.host));
    return finalResult(store, recorder, (durationMs) => recorder.finish(ending, durationMs));
  }
}

/** Where a new worktree can get no frame, as on a full disk, it is made at its link's own path. */
function placed(plan: Plan, store: Store): Plan {
  const { isolation, terms } = plan;
  if (isolation?.id !== terms.taskId) return plan;
  const root = unlessThrows(() => {
    // So that a recovery clears it.
    saveRecoveryState(store, terms.taskId, {
      access: terms.access,
      isolation,
      placeholders: [],
      unguarded: [],
    });
    return placeWorktree(store, isolation);
  });
  return root ? withWorktreeAt(plan, isolation, root) : plan;
}

/** Runs a recorded plan to a final state, whatever happens on the way. */
export function execute(
  plan: Plan,
  store: Store,
  record: TaskRecord,
  host: Host,
): Promise<TaskResult> {
  return new Execution(placed(plan, store), store, record, host).run();
}
