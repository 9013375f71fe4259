import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Outcome } from '../../tools/tool.ts';
import { Actions } from './actions.ts';
import { Activity } from './activity.ts';
import type { Board } from './board.ts';
import { getTask, oneAtATime } from './connection.ts';
import { DiffView, stepThroughFiles } from './diff-view.ts';
import { type Child, el, fill, link, section, slot } from './dom.ts';
import { counted, failureOf, nameOf, sentence, warningsOf } from './pieces.ts';
import { RacePart } from './race-part.ts';
import { type Steering, steering } from './steering.ts';
import { buttonsOf, headingOf, type Offer } from './task-header.ts';
import {
  answerPart,
  artifactsPart,
  checksPart,
  detailsPart,
  findingsPart,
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
  /** The last turn of the thread to have ended. */
  private latestId?: string;
  private readonly actions = new Actions(() => this.refresh());
  private readonly heading = slot((given: Parameters<typeof headingOf>) => headingOf(...given), '');
  private readonly buttons = slot((offer: Offer) => buttonsOf(offer, this.actions), 'buttons');
  private readonly notices = slot(noticesOf);
  private readonly answer = slot(answerPart);
  private readonly findings = slot(findingsPart);
  private readonly artifacts = slot(artifactsPart);
  private readonly checks = slot(checksPart);
  private readonly plan = slot(planPart);
  private readonly thread = slot(threadPart);
  private readonly details = slot(detailsPart, 'slot details');
  private readonly forTicked = slot((choice: Choice) => this.buttonsFor(choice), 'buttons');
  private readonly race = new RacePart(this.actions);
  private readonly steering: Steering;
  private readonly activity: Activity;
  private readonly diff: DiffView;
  private readonly diffTitle = el('h2');
  private readonly changes: HTMLElement;

  constructor(private readonly taskId: string) {
    this.steering = steering(taskId, this.actions);
    this.activity = new Activity(taskId, (steps) => this.plan.show(steps));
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
    // The diff of isolated work is that of all its turns, so another turn's end changes it.
    const ended = this.turns.filter(({ status }) => status !== 'running');
    const latestId = ended[0]?.taskId ?? this.taskId;
    const isLater = !!this.latestId && latestId !== this.latestId;
    if (isLater && this.task?.branch) this.diff.refresh();
    this.latestId = latestId;
  }

  onNews(changes: Changes): void {
    if (changes.record(this.taskId)) this.refresh();
    if (changes.log(this.taskId) && this.task) this.activity.refresh();
    this.race.onNews(changes);
  }

  /** Those of its thread, newest first. */
  private get turns(): TaskSummary[] {
    const threadId = this.task?.threadId;
    return this.board?.tasks.filter((other) => threadId && other.threadId === threadId) ?? [];
  }

  private readonly refresh = oneAtATime(async () => {
    const task = await getTask({ taskId: this.taskId });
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
  });

  private layOut({ agent }: Outcome): void {
    const { steering, answer, findings, artifacts, checks, plan, thread, details } = this;
    const main = [answer, findings, artifacts, checks].map(({ element }) => element);
    const aside = [plan, thread, details].map(({ element }) => element);
    const top = [
      el('header', '', this.heading.element, this.buttons.element),
      this.actions.report,
      this.notices.element,
    ];
    const activity = section('Activity', this.activity.element);
    const lead = agent ? undefined : [steering.element, this.race.element];
    const columns = el(
      'div',
      'columns',
      el('div', 'stack', agent && steering.element, main, activity),
      el('aside', 'stack', aside),
      this.changes,
    );
    fill(this.element, top, lead, columns);
  }

  private draw(): void {
    const { task, board, taskId, turns, diff, actions } = this;
    if (!task) return;
    const { status = '', settled, failure, next, warnings, answer, output, cwd, artifacts } = task;
    const { agent, model, raceId, label, diffStat, winner } = task;
    const listed = board?.get(taskId);
    const isRace = !agent;
    const hasRivals = !!raceId || turns.some((turn) => turn.raceId);
    const isInFolder = (path: string): boolean => diff.inFolder.has(path);
    const isIsolated = isRace || !!task.branch;
    const hasChanges = !!task.changedFiles?.length;
    const state = listed && board ? board.stateOf(listed) : (settled ?? status);
    const named = listed && { ...listed, lastActivity: undefined };
    this.heading.show([{ taskId, agent, model, raceId, label, diffStat }, state, named]);
    this.buttons.show({
      taskId,
      status: task.status,
      settled,
      winner,
      isRace,
      isIsolated,
      hasChanges,
      hasOtherTurns: turns.length > 1,
      hasRivals,
      needsApply: diff.isPartlyInFolder || actions.isAdvised('apply'),
      needsUndo: diff.paths.some(isInFolder) || actions.isAdvised('undo'),
    });
    const paths = [...diff.ticked];
    const offersApply = !!task.branch || !paths.every(isInFolder) || actions.isAdvised('apply');
    const offersUndo = paths.some(isInFolder) || actions.isAdvised('undo');
    this.forTicked.show({ paths, offersApply, offersUndo, hasRivals });
    this.element.classList.toggle('ended', status !== 'running');
    this.notices.show({ status: task.status, settled, failure, next, warnings });
    this.steering.show(task);
    this.race.show(task, board);
    this.answer.show({ answer, output, isRunning: status === 'running' });
    this.findings.show(task.findings);
    this.artifacts.show({ taskId, cwd, artifacts, settled });
    this.checks.show(task.checks);
    this.thread.show({ turns: turns.toReversed(), shownId: taskId });
    this.details.show(task);
    const isOfAllTurns = !!task.branch && status !== 'running' && turns.length > 1;
    fill(this.diffTitle, isOfAllTurns ? 'Changes of all turns' : 'Changes');
    const mayChange = status === 'running' && !!task.grant?.writablePaths.length;
    this.changes.hidden = isRace || !(hasChanges || isIsolated || mayChange);
  }

  private buttonsFor({ paths, offersApply, offersUndo, hasRivals }: Choice): Child {
    if (paths.length === 0) return undefined;
    const { actions, taskId } = this;
    const what = counted(paths.length, 'file');
    const chosen = { taskId, what, paths };
    const more = hasRivals ? 'With its last file, the other attempts are discarded.' : undefined;
    return [
      offersUndo && actions.settleButton({ ...chosen, action: 'undo', label: `Undo ${what}` }),
      offersApply &&
        actions.settleButton({ ...chosen, action: 'apply', label: `Apply ${what}`, more }),
    ];
  }
}
