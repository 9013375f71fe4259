import type { TaskSummary } from '../../jobs/query/list.ts';
import { shownMember } from '../../tasks/group.ts';
import type { Outcome } from '../../tools/tool.ts';
import { Actions } from './actions.ts';
import { Activity } from './activity.ts';
import type { Board } from './board.ts';
import { checksPart } from './checks-part.ts';
import { callTool, oneAtATime } from './connection.ts';
import { DiffView, stepThroughFiles } from './diff-view.ts';
import { type Child, el, fill, link, section, slot } from './dom.ts';
import { findingsPart, type ReviewRound } from './findings-part.ts';
import { counted, failureOf, nameOf, sentence, warningsOf } from './pieces.ts';
import { RacePart } from './race-part.ts';
import { type Steering, steering } from './steering.ts';
import { buttonsOf, headingOf, type Offer } from './task-header.ts';
import {
  answerPart,
  artifactsPart,
  basePart,
  detailsPart,
  planPart,
  threadPart,
} from './task-parts.ts';
import type { Changes, View } from './view.ts';

function noticesOf({ status, settled, failure, next, warnings }: Outcome): Child {
  // The advice is from before the work was settled.
  const advice = settled ? undefined : next;
  const afterCancel = status === 'cancelled' && advice && el('p', 'dim', sentence(advice));
  return [failureOf({ failure, next: advice }), afterCancel, warningsOf({ warnings })];
}

/** The user may have changed their files since the record was written. */
function stateOnDisk(onRecord: string, { isMissing, isPartly }: Record<string, boolean>): string {
  if (isMissing) return 'not in your folder';
  return isPartly ? 'partly applied' : onRecord;
}

interface Choice {
  paths: string[];
  offersApply: boolean;
  offersUndo: boolean;
  hasRivals: boolean;
}

/** One task or race. Each part is redrawn only when its own data change. */
export class TaskView implements View {
  readonly element = el('div', 'task stack');
  readonly step = stepThroughFiles;
  private task?: Outcome;
  private board?: Board;
  /** The other tasks whose work this page shows, as they last stood. */
  private related?: string;
  private readonly actions: Actions;
  private readonly heading = slot((given: Parameters<typeof headingOf>) => headingOf(...given), '');
  private readonly buttons = slot(
    (offer: Offer) => buttonsOf(offer, this.actions, this.shownDiff),
    'buttons',
  );
  private readonly notices = slot(noticesOf);
  private readonly answer = slot(answerPart);
  private readonly findings = slot(findingsPart);
  private readonly artifacts = slot(artifactsPart);
  private readonly checks = slot(checksPart);
  private readonly plan = slot(planPart);
  private readonly thread = slot(threadPart);
  private readonly details = slot(detailsPart, 'slot details');
  private readonly forTicked = slot((choice: Choice) => this.buttonsFor(choice), 'buttons');
  private readonly race: RacePart;
  private readonly base = slot(basePart);
  private reviews: ReviewRound[] = [];
  private readonly steering: Steering;
  private readonly activity: Activity;
  private readonly diff: DiffView;
  private readonly diffTitle = el('h2');
  private readonly changes: HTMLElement;

  constructor(private readonly taskId: string) {
    this.actions = new Actions(taskId, () => this.refresh());
    this.race = new RacePart(this.actions, () => this.draw());
    this.steering = steering(taskId, this.actions);
    this.activity = new Activity(taskId, (event) => {
      if (event.type === 'plan') this.plan.show(event.steps);
      if (event.type !== 'review') return;
      this.reviews = [...this.reviews, event];
      this.draw();
    });
    this.diff = new DiffView(taskId, () => this.draw());
    const bar = el('div', 'changes-bar', this.diffTitle, this.diff.total, this.forTicked.element);
    this.changes = el('div', 'changes', bar, this.diff.element);
  }

  title(): string {
    const listed = this.board?.get(this.taskId);
    return listed ? nameOf(listed) : `Task ${this.taskId}`;
  }

  onBoard(board: Board): void {
    this.board = board;
    this.draw();
    // A later turn changes the work of its whole worktree, and so of an attempt.
    const threads = [this.task, ...board.attemptsOf(this.taskId)].map((each) => each?.threadId);
    const turns = board.tasks.filter(({ threadId }) => threadId && threads.includes(threadId));
    const related = JSON.stringify(turns.map(({ taskId, status }) => [taskId, status]));
    if (this.related !== undefined && related !== this.related) this.refresh();
    this.related = related;
  }

  onNews(changes: Changes): void {
    const ids = [this.taskId, ...(this.task?.attempts ?? []).map(({ taskId }) => taskId)];
    if (ids.some(changes.record)) this.refresh();
    if (changes.log(this.taskId) && this.task) this.activity.refresh();
  }

  /** The one for which the buttons at the top stand. */
  private get shownDiff(): DiffView | undefined {
    const { task } = this;
    return task?.attempts ? this.race.diffOf(shownMember(task) ?? '') : this.diff;
  }

  /** Those of its thread, newest first. */
  private get turns(): TaskSummary[] {
    const threadId = this.task?.threadId;
    return this.board?.tasks.filter((other) => threadId && other.threadId === threadId) ?? [];
  }

  private readonly refresh = oneAtATime(async () => {
    const { taskId } = this;
    const { outcome: task, changedAt } = await callTool({
      tool: 'get_bridge_task',
      args: { taskId },
      pageId: taskId,
    });
    this.actions.noteRecord(changedAt);
    if (!task.taskId) {
      this.task = undefined;
      fill(this.element, failureOf(task), el('p', '', link('#/', '', 'Back to the tasks')));
      return;
    }
    if (!this.task) this.layOut(task);
    this.task = task;
    this.activity.cwd = task.cwd ?? '';
    this.activity.refresh();
    this.draw();
    if (!this.changes.hidden) this.diff.refresh();
    this.race.refreshDiffs();
  });

  private layOut({ attempts }: Outcome): void {
    const { steering, answer, findings, artifacts, checks, plan, thread, details } = this;
    const main = [answer, findings, artifacts, checks].map(({ element }) => element);
    const aside = [plan, this.base, thread, details].map(({ element }) => element);
    const top = [
      el('header', '', this.heading.element, this.buttons.element),
      this.actions.report,
      this.notices.element,
    ];
    const activity = section('Activity', this.activity.element);
    const lead = attempts && [steering.element, this.race.element];
    const columns = el(
      'div',
      'columns',
      el('div', 'stack', !attempts && steering.element, main, activity),
      el('aside', 'stack', aside),
      this.changes,
    );
    fill(this.element, top, lead, columns);
  }

  private draw(): void {
    const { task, board, taskId, turns, diff, actions } = this;
    if (!task) return;
    this.race.show(task, board);
    const { shownDiff } = this;
    const carrierId = shownDiff?.progress?.carrierId;
    const attempt = task.attempts?.find((each) => each.taskId === shownMember(task));
    const whose = attempt ? ` of attempt ${attempt.number}` : '';
    const { status = '', settled, failure, next, warnings, answer, output, cwd, artifacts } = task;
    const { agent, model, raceId, label, diffStat, attempts, from = [] } = task;
    const listed = board?.get(taskId);
    const isRace = !!attempts;
    const hasRivals = !!raceId || turns.some((turn) => turn.raceId);
    const isInFolder = (path: string): boolean => diff.inFolder.has(path);
    const isIsolated = isRace || !!task.branch;
    const hasChanges = !!task.changedFiles?.length || diff.paths.length > 0;
    const isMissing =
      !!shownDiff?.isMissing &&
      (settled === 'applied' || !!task.partlyApplied || (!settled && !isIsolated));
    const onRecord = listed && board ? board.stateOf(listed) : (settled ?? status);
    const isPartly = !!shownDiff?.isPartlyInFolder;
    const state = stateOnDisk(onRecord, { isMissing, isPartly });
    const named = listed && { ...listed, lastActivity: undefined };
    this.heading.show([
      {
        taskId,
        agent,
        model,
        raceId,
        label,
        diffStat: diff.stat ?? diffStat,
        attempts: attempts && [],
      },
      state,
      named,
    ]);
    this.buttons.show({
      taskId,
      status: task.status,
      settled,
      attempt: attempt && { taskId: attempt.taskId, number: attempt.number },
      others: board?.othersToApply(task) ?? [],
      carrierId,
      isMissing,
      isRace,
      isIsolated,
      hasChanges,
      isMeasured: !!task.changedFiles,
      hasOtherTurns: turns.length > 1,
      hasRivals,
      needsApply: !!shownDiff?.isPartlyInFolder || actions.isAdvised('apply'),
      needsUndo: diff.paths.some(isInFolder) || actions.isAdvised('undo'),
    });
    const paths = [...diff.ticked];
    const offersApply = !!task.branch || !paths.every(isInFolder) || actions.isAdvised('apply');
    const offersUndo = (paths.some(isInFolder) && !carrierId) || actions.isAdvised('undo');
    this.forTicked.show({ paths, offersApply, offersUndo, hasRivals });
    this.element.classList.toggle('ended', status !== 'running');
    this.notices.show({ status: task.status, settled, failure, next, warnings });
    this.steering.show(task);
    this.answer.show({ answer, output, isRunning: status === 'running', whose });
    this.findings.show({ findings: task.findings, review: task.review, rounds: this.reviews });
    this.base.show(from.map((id) => board?.get(id) ?? id));
    this.artifacts.show({ taskId, cwd, artifacts, settled });
    const { checks, changedCheckInputs, passedWithOriginals } = task;
    this.checks.show({ checks, changedCheckInputs, passedWithOriginals, whose });
    this.thread.show({ turns: turns.toReversed(), shownId: taskId });
    this.details.show({ ...task, whose });
    const isOfAllTurns = !!diff.progress?.hasSeveralTurns && status !== 'running';
    fill(this.diffTitle, isOfAllTurns ? 'Changes of all turns' : 'Changes');
    const mayChange = status === 'running' && !!task.grant?.writablePaths.length;
    this.changes.hidden = isRace || !(hasChanges || isIsolated || mayChange || settled);
  }

  private buttonsFor({ paths, offersApply, offersUndo, hasRivals }: Choice): Child {
    if (paths.length === 0) return undefined;
    const { actions, taskId } = this;
    const what = counted(paths.length, 'file');
    const chosen = { taskId, what, paths, diff: this.diff };
    const more = hasRivals ? 'With its last file, the other attempts are discarded.' : undefined;
    return [
      offersUndo && actions.settleButton({ ...chosen, action: 'undo', label: `Undo ${what}` }),
      offersApply &&
        actions.settleButton({ ...chosen, action: 'apply', label: `Apply ${what}`, more }),
    ];
  }
}
