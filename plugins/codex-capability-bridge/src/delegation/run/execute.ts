import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Turn } from '../../agents/agent.ts';
import { AGENTS } from '../../agents/registry.ts';
import { BridgeError, hasKind, messageOf, type Warning } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { isInsideAny, relativePath } from '../../base/paths.ts';
import { orAbort } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import type { Host } from '../../rpc/mcp-server.ts';
import type { HeldClaim } from '../../tasks/claims.ts';
import { pruneOldTasks } from '../../tasks/prune.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store, TaskRecord } from '../../tasks/store.ts';
import { startGuardian } from '../../tasks/worker.ts';
import { type Access, writablePathsOf } from '../../workspace/access.ts';
import { takeBaseline } from '../../workspace/baseline.ts';
import { NO_COPIES } from '../../workspace/blobs.ts';
import { type ChangeSet, measureChanges } from '../../workspace/changes.ts';
import { createGrantedPaths, listPlaceholders } from '../../workspace/placeholders.ts';
import { openRunner, runChecks } from '../checks/run.ts';
import { checkFailure, isBeyondRepair } from '../checks/verdict.ts';
import { Artifacts } from '../kinds/image.ts';
import { interpretAnswer } from '../kinds/structured.ts';
import { repairTask } from '../plan/briefing.ts';
import { saveChain } from '../plan/inheritance.ts';
import { type Plan, turnOf } from '../plan/plan.ts';
import { blobsOf, clearPlaceholders, type Evidence, saveEvidence, windUp } from './attribution.ts';
import { conclude, grantOf } from './conclusion.ts';
import { lock } from './lock.ts';
import { RunningTask } from './running-task.ts';
import { stopStragglers } from './stragglers.ts';
import { enterWorktree } from './worktree.ts';

/** Long enough to get past another task that is only asking for the lock too. */
const YIELD_AFTER_MS = 200;

/** One run of a plan: lock, isolate, snapshot, turn, checks and repairs, artifacts, measure, record. */
class Execution {
  private readonly task: RunningTask;
  private readonly taskId: string;
  private readonly evidence: Evidence;
  private readonly warnings: Warning[];
  private readonly fields: Partial<TaskResult> = {};
  private claim?: HeldClaim;
  private artifacts?: Artifacts;
  private compared?: Promise<ChangeSet>;

  constructor(
    private readonly plan: Plan,
    private readonly store: Store,
    record: TaskRecord,
    host: Host,
  ) {
    this.task = new RunningTask(plan, store, record, host);
    this.taskId = record.taskId;
    this.evidence = {
      access: plan.turn.access,
      isolation: plan.isolation,
      placeholders: [],
      unguarded: [],
    };
    this.warnings = [...plan.warnings];
  }

  private get access(): Access {
    return this.evidence.access;
  }

  async run(): Promise<TaskResult> {
    const disarm = startGuardian(this.store, this.taskId);
    // Beside the task, not after it: a worker or the command line exits as soon as its task has ended.
    pruneOldTasks(this.store).catch((error) => trace('prune', error));
    const fault = await this.work().then(
      () => undefined,
      (error: unknown) => error ?? new Error('The task failed with no reason.'),
    );
    trace('work ended', fault);
    const stoppedBy = this.task.close();
    try {
      return await this.finish(fault && (stoppedBy ?? fault));
    } catch (error) {
      // Else the record would say "running" for as long as this process lives.
      return this.task.recorder.finish(conclude(this.plan, this.task.record, {}, error));
    } finally {
      this.claim?.release();
      disarm();
    }
  }

  private async work(): Promise<void> {
    const { plan, task } = this;
    await this.takeLock();
    if (plan.isolation) await this.isolate();
    const turn = turnOf(plan, this.access);
    saveChain(turn);
    // Codex's own turn finds out whether the sandbox works. Claude's would spend usage first.
    if (plan.agent === 'claude' && plan.checks.some(({ id }) => !id)) await this.trySandbox(turn);
    this.artifacts = new Artifacts(plan, this.store, this.access);
    // The snapshot is taken while the agent starts up. The agent awaits it, and so reports its fault.
    // It begins a tick later, so that the agent is spawned ahead of git.
    task.ready = setImmediate().then(() => this.snapshot());
    task.onAnswered = () => this.compareEarly();
    task.ready.catch(() => {});
    await this.runTurn(turn);
    const checkError = plan.checks.length > 0 ? await this.checkAndRepair(turn) : undefined;
    task.enterPhase('artifacts');
    await this.artifacts.verify(task.log, () => this.changedSoFar());
    if (checkError) throw checkError;
    Object.assign(this.fields, await interpretAnswer(plan, task.log.answer));
  }

  private async trySandbox(turn: Turn): Promise<void> {
    const { runner } = await openRunner(
      this.plan,
      { ...turn, access: { ...this.access, writable: [] } },
      this.task,
    );
    await runner.close();
  }

  private async takeLock(): Promise<void> {
    const { isolation, turn, inherited, yieldsGrant } = this.plan;
    const { task, store, taskId } = this;
    const names = [turn.threadId ?? [], isolation?.id ?? []].flat();
    const wanted = {
      purpose: 'run' as const,
      taskId,
      names,
      parentIds: inherited.parents.map((parent) => parent.taskId),
    };
    const paths = writablePathsOf(this.access);
    task.enterPhase('lock');
    try {
      this.claim = await lock(
        store,
        { ...wanted, paths },
        task.signal,
        yieldsGrant ? YIELD_AFTER_MS : undefined,
      );
    } catch (error) {
      if (!yieldsGrant || !hasKind(error, 'project_busy')) throw error;
      this.evidence.access = { ...this.access, writable: [] };
      this.fields.grant = grantOf(this.access);
      this.warnings.push({
        code: 'ran_read_only',
        message: `${messageOf(error)} So Codex ran read-only, and the bridge saved the image.`,
      });
      this.claim = await lock(store, wanted, task.signal);
    }
  }

  private async isolate(): Promise<void> {
    const { isolation } = this.plan;
    if (!isolation) return;
    this.task.enterPhase('isolate');
    this.task.report('Preparing the worktree');
    saveEvidence(this.store, this.taskId, this.evidence);
    const { linked, warnings } = await enterWorktree(
      this.store,
      isolation,
      this.taskId,
      this.access,
    );
    const writable = this.access.writable.filter(({ path }) => !isInsideAny(linked, path));
    this.evidence.access = {
      ...this.access,
      writable,
      readOnly: [...this.access.readOnly, ...linked],
    };
    this.warnings.push(...warnings);
    this.task.signal.throwIfAborted();
  }

  private async snapshot(): Promise<void> {
    const { access, evidence, store, plan } = this;
    const granted = writablePathsOf(access);
    const canWrite = granted.length > 0 || !access.isSandboxed || !!plan.outputPath;
    const options = {
      copies: canWrite ? 'bounded' : 'none',
      watched: [...granted, plan.outputPath ?? []].flat(),
      excluded: [store.home],
    } as const;
    try {
      evidence.baseline = await takeBaseline(
        access.cwd,
        store.scratch(this.taskId, 'baseline'),
        options,
      );
    } catch (error) {
      // A folder that is too large goes unmeasured. A full disk stops the task.
      if (!(error instanceof BridgeError)) throw error;
      evidence.notMeasured = `${error.message} ${error.next}`;
    }
    evidence.placeholders = listPlaceholders(access, AGENTS[plan.agent].standIns);
    evidence.unguarded = access.readOnly.filter(
      (path) => isInsideAny(granted, path) && linkStats(path)?.isSymbolicLink(),
    );
    saveEvidence(store, this.taskId, evidence);
    createGrantedPaths(access.writable);
  }

  /** An agent that cannot write need not have exited before the folder is compared. */
  private compareEarly(): void {
    const { access, baseline } = this.evidence;
    if (
      !baseline ||
      access.writable.length > 0 ||
      !access.isSandboxed ||
      this.plan.checks.length > 0
    )
      return;
    // A tick later, so that the agent is told to exit before git is spawned.
    this.compared = setImmediate().then(() =>
      measureChanges(baseline, blobsOf(this.store, this.taskId), NO_COPIES),
    );
    this.compared.catch(() => {});
  }

  private async runTurn(turn: Turn): Promise<void> {
    const { task } = this;
    try {
      task.signal.throwIfAborted();
      await task.deadline.counting(() => AGENTS[this.plan.agent].runTurn(turn, task));
    } finally {
      // However the turn ended, the tree must be still and clean before anything looks at it.
      await task.ready.catch(() => {});
      await stopStragglers(this.store, this.taskId);
      clearPlaceholders(this.store, this.taskId, this.evidence);
      this.artifacts?.collect(task.log);
    }
  }

  private async checkAndRepair(turn: Turn): Promise<BridgeError | undefined> {
    const { plan, task } = this;
    for (let repairs = 0; ; repairs++) {
      const round = await runChecks(plan, turn, task).finally(() =>
        stopStragglers(this.store, this.taskId),
      );
      this.fields.checks = round.results;
      this.warnings.push(...round.warnings);
      if (round.limitation) {
        this.warnings.push({
          code: 'checks_no_loopback',
          message: `Checks had no loopback, because ${round.limitation}.`,
        });
      }
      const failure = checkFailure(round, this.access);
      if (!failure || repairs === plan.repairRounds || isBeyondRepair(round)) return failure;
      task.enterPhase('repair');
      task.report(`Sending the failed checks back (round ${repairs + 1} of ${plan.repairRounds})`);
      createGrantedPaths(this.access.writable);
      const text = repairTask(round.results.filter(({ passed }) => !passed));
      await this.runTurn({
        ...turn,
        task: text,
        threadId: task.log.threadId,
        images: [],
        skill: undefined,
      });
    }
  }

  private async changedSoFar(): Promise<string[]> {
    const { baseline } = this.evidence;
    if (!baseline || this.access.writable.length === 0) return [];
    const { changes } = await orAbort(
      measureChanges(baseline, blobsOf(this.store, this.taskId), NO_COPIES),
      this.task.signal,
    );
    const paths = changes.filter(({ after }) => after).map(({ path }) => join(baseline.root, path));
    return paths.filter((path) => isInsideAny(writablePathsOf(this.access), path));
  }

  private async finish(fault: unknown): Promise<TaskResult> {
    const { task, store, evidence, artifacts, plan } = this;
    const { record, log } = task;
    const ownWrites = new Set(artifacts?.ownWrites);
    // An image in an ignored folder counts too.
    for (const path of ownWrites) {
      if (path !== plan.outputPath)
        evidence.baseline?.known.push([relativePath(this.access.cwd, path), null]);
    }
    record.result.threadId = log.threadId ?? record.result.threadId;
    const wasLetOut = plan.hasFullAccess || log.approved.length > 0;
    const measured = await windUp(store, record, evidence, {
      written: log.written,
      ownWrites,
      wasLetOut,
      compared: this.compared,
    });
    const warnings = [
      this.warnings,
      log.warnings,
      artifacts?.warnings ?? [],
      measured.warnings,
    ].flat();
    const fields = {
      ...this.fields,
      ...measured,
      warnings,
      artifacts: artifacts?.list,
      declined: log.declined,
    };
    return task.recorder.finish(conclude(plan, record, fields, fault));
  }
}

/** Runs a recorded plan to a final state, whatever happens on the way. */
export function execute(
  plan: Plan,
  store: Store,
  record: TaskRecord,
  host: Host,
): Promise<TaskResult> {
  return new Execution(plan, store, record, host).run();
}
