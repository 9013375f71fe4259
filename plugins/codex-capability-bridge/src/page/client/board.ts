// The project's tasks, kept up to date.
import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Outcome } from '../../tools/tool.ts';
import { stateOf } from '../../tools/wording/facts.ts';
import type { Listing } from '../protocol.ts';
import { getTask, oneAtATime, postJson } from './connection.ts';

/** The most that one call takes. */
const MAX_IDS = 32;

export class Board {
  project = '';
  /** With the list's failure or warnings. */
  outcome: Outcome = {};
  /** Newest first. */
  private byId = new Map<string, TaskSummary>();
  private attempts = new Map<string, TaskSummary[]>();
  private readonly ofOtherProjects = new Set<string>();
  private changed = new Set<string>();
  private needsList = false;

  constructor(private readonly onChange: () => void) {}

  get tasks(): TaskSummary[] {
    return [...this.byId.values()];
  }

  get(taskId: string): TaskSummary | undefined {
    return this.byId.get(taskId);
  }

  attemptsOf(raceId: string): TaskSummary[] {
    return this.attempts.get(raceId) ?? [];
  }

  /** A race needs from the person what its attempts do. */
  stateOf(task: TaskSummary): string {
    const attempts = this.attemptsOf(task.taskId);
    const questions = task.questions ?? attempts.find((each) => each.questions)?.questions;
    return stateOf({ ...task, questions, awaitsApply: this.awaitsApply(task) || undefined });
  }

  awaitsApply({ taskId, awaitsApply, status }: TaskSummary): boolean {
    if (status === 'running') return false;
    return awaitsApply ?? this.attemptsOf(taskId).some((attempt) => attempt.awaitsApply);
  }

  /** The latest turn of each other thread that waits to be applied. */
  othersToApply({ threadId }: Outcome): TaskSummary[] {
    const waiting = this.tasks.filter(
      (task) => task.awaitsApply && !task.raceId && task.threadId !== threadId,
    );
    const byThread = new Map(waiting.toReversed().map((task) => [task.threadId, task]));
    return [...byThread.values()].reverse();
  }

  /** Gives the version from which news is needed. */
  async load(isFresh: boolean): Promise<number> {
    const { version, project, outcome } = await postJson<Listing>('list', { isFresh });
    this.project = project;
    this.outcome = outcome;
    this.byId = new Map();
    this.take(outcome);
    return version;
  }

  /** With no ids, anything may have changed. */
  refresh(taskIds?: string[]): void {
    this.needsList ||= !taskIds;
    for (const taskId of taskIds ?? [])
      if (!this.ofOtherProjects.has(taskId)) this.changed.add(taskId);
    this.catchUp();
  }

  private readonly catchUp = oneAtATime(async () => {
    const taskIds = [...this.changed];
    const areKnown = taskIds.length <= MAX_IDS && taskIds.every((id) => this.byId.has(id));
    const needsList = this.needsList || !areKnown;
    this.changed = new Set();
    this.needsList = false;
    if (!needsList) {
      const outcome = taskIds.length > 0 && (await getTask({ taskIds }));
      if (!outcome) return;
      if (!outcome.failure) return this.take(outcome);
    }
    await this.load(true);
    if (this.outcome.failure) return;
    for (const taskId of taskIds) if (!this.byId.has(taskId)) this.ofOtherProjects.add(taskId);
  });

  private take(outcome: Outcome): void {
    for (const task of (outcome.tasks ?? []) as TaskSummary[]) this.byId.set(task.taskId, task);
    this.attempts = new Map();
    for (const task of this.byId.values())
      if (task.raceId) this.attempts.set(task.raceId, [...this.attemptsOf(task.raceId), task]);
    this.onChange();
  }
}
