import { AGENTS } from '../../agents/registry.ts';
import { hasKind, unlessThrows } from '../../base/errors.ts';
import { inTurn } from '../../base/next.ts';
import { paragraphs } from '../../base/text.ts';
import { trace } from '../../base/trace.ts';
import { proveCheckSandbox } from '../../judges/checks/run.ts';
import type { WorkSoFar } from '../../judges/work.ts';
import { pathsOf } from '../../patch/patch.ts';
import { isConfined } from '../../plan/checks.ts';
import { saveChain } from '../../plan/inheritance.ts';
import { withWorktreeAt } from '../../plan/isolation.ts';
import { type Plan, termsOf } from '../../plan/shape.ts';
import type { Host } from '../../rpc/mcp-server.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { removeVacated } from '../../tasks/vacancies.ts';
import { startGuardian } from '../../tasks/worker.ts';
import { pruneOldTasks } from '../../work/removal.ts';
import { placeWorktree } from '../../work/spares.ts';
import { checkRunOf } from './checking.ts';
import { measureAndCommit } from './conclusion.ts';
import { closingWarnings, endingOf, otherAgentsWay } from './ending.ts';
import { finalResult } from './final-result.ts';
import { Ground, openGrant } from './ground.ts';
import { checksForReviewer, judgeWork } from './judging.ts';
import { startKinds } from './kinds.ts';
import { clearPlaceholders } from './placeholders.ts';
import { firstRecoveryState, saveRecoveryState } from './recovery-state.ts';
import { refusedFiles } from './refused-edits.ts';
import { RunningTask } from './running-task.ts';
import { withCoReviews } from './side-reviews.ts';
import { awaitBases, baseNotes } from './stacking.ts';
import { stopStragglers } from './stragglers.ts';
import { Turns } from './turn.ts';
import { runVariants } from './variants.ts';
import { workSoFar } from './work-so-far.ts';
import { clearIfEmpty, packageWarnings } from './worktree.ts';

/** One run of a plan: lock, isolate, snapshot, turn, checks and repairs, verify, measure, record. */
class Execution {
  private readonly task: RunningTask;
  private readonly taskId: string;
  private readonly ground: Ground;
  private readonly refusedFiles = new Set<string>();

  constructor(
    private readonly plan: Plan,
    private readonly store: Store,
    record: TaskRecord,
    private readonly host: Host,
  ) {
    this.task = new RunningTask(plan, store, record, host);
    this.taskId = record.taskId;
    this.ground = new Ground(plan, store, this.task);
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
      this.ground.leave();
      removeVacated(this.store);
      disarm();
    }
  }

  private async work(): Promise<void> {
    const { plan, task, store, ground } = this;
    if (plan.stack) await awaitBases(plan.stack, store, task);
    const access = await ground.enter();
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
      changedSoFar: () => ground.changedSoFar(),
    });
    for (const collector of collectors) await collector.setUp?.();
    // The snapshot is taken while the agent starts up. The agent awaits it, and reports its fault.
    const ready = ground.snapshot(access);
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
      edits: ground.edits,
      onCommand: (ran) => {
        for (const path of refusedFiles(access, ran)) this.refusedFiles.add(path);
      },
      tidy: async () => {
        await snapshotSettled;
        await sweep();
        clearPlaceholders(store, this.taskId, ground.recoveryState);
      },
      reopen: () => openGrant(access),
    });
    const measure = async (): Promise<WorkSoFar> => {
      await ground.edits?.flush();
      return workSoFar(store, task.recorder, ground.recoveryState, plan.checks);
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

  private async finish(fault: unknown): Promise<TaskResult> {
    const { plan, store, ground } = this;
    const { recorder, record } = this.task;
    await ground.edits?.close().catch((error) => trace('edits', error));
    await measureAndCommit(store, recorder, ground.recoveryState);
    unlessThrows(() => this.task.steering.pending());
    const changed = pathsOf(recorder.result.changedFiles ?? []);
    for (const path of [...this.refusedFiles].filter((each) => !changed.includes(each))) {
      const what = `edit: ${path}, by a program that replaces the file, which needs its folder`;
      recorder.append({ type: 'approval', what, isApproved: false });
    }
    const warnings = [
      ...(await packageWarnings(ground.worktree, ground.recoveryState).catch(() => [])),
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
    saveRecoveryState(store, terms.taskId, firstRecoveryState(plan));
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
