// The calls that change something: each asks first where it should, and shows what came of it.

import type { SettleAction } from '../../base/next.ts';
import type { JsonObject } from '../../base/schema.ts';
import { listSome } from '../../base/text.ts';
import type { Shown } from '../../rpc/mcp-server.ts';
import type { Outcome } from '../../tools/tool.ts';
import type { CallReply, CallRequest } from '../protocol.ts';
import { checksPart } from './checks-part.ts';
import { callTool, forecast } from './connection.ts';
import { confirmed } from './dialog.ts';
import type { DiffView } from './diff-view.ts';
import { button, type Child, el, fill, withProps } from './dom.ts';
import { counted, failureOf, notice, sentence, warningsOf } from './pieces.ts';

const SETTLING = {
  apply: {
    verb: 'Apply',
    done: 'Applied',
    effect: 'It is merged into your folder, uncommitted. “Undo” takes it back.',
  },
  discard: {
    verb: 'Discard',
    done: 'Discarded',
    effect: 'The isolated work is dropped. “Apply” brings it back.',
  },
  undo: {
    verb: 'Undo',
    done: 'Undid',
    effect: 'Your files go back to what they were before it. “Apply” brings it back.',
  },
};

export const RIVALS_GO = 'The other attempts are discarded.';

const UNANSWERED: Outcome = {
  failure: {
    kind: 'crashed',
    message: 'The bridge did not answer, so this may not have been done.',
  },
  next: 'Look at the task once the page has reconnected.',
};

export interface Settling {
  action: SettleAction;
  taskId: string;
  /** As in "Apply this work?". */
  what: string;
  label?: string;
  isPrimary?: boolean;
  paths?: string[];
  wholeThread?: boolean;
  /** No one line can say what that does. */
  isOfAllAttempts?: boolean;
  /** What else it does. */
  more?: string;
  /** The diff that stands for the work. */
  diff?: DiffView;
}

/** The line on what a settling would do, and the versions of all that the person has then seen. */
export async function look(
  args: JsonObject,
  diff?: DiffView,
): Promise<{ facts: Child; shown: Shown[] }> {
  await diff?.loaded;
  // As it was when the button was pressed, since the page goes on changing behind the dialog.
  const ofDiff = diff?.progress?.shown;
  const { facts, shown } = await forecast(args);
  return {
    facts: facts && el('p', '', el('strong', '', facts)),
    shown: [ofDiff, shown].filter((each) => each !== undefined),
  };
}

/** Undefined where the policy asked, and the person said no. */
async function call(request: CallRequest): Promise<CallReply | undefined> {
  const reply = await callTool(request).catch((): CallReply => ({ outcome: UNANSWERED }));
  const { question } = reply;
  if (!question) return reply;
  const isAllowed = await confirmed('Your policy asks first', el('p', '', question), 'Allow');
  return isAllowed ? call({ ...request, approved: question }) : undefined;
}

function settledNotice(action: SettleAction, outcome: Outcome): Child {
  const { changedFiles = [], next } = outcome;
  const files = changedFiles.length > 0 ? counted(changedFiles.length, 'file') : 'no file';
  const what = action === 'discard' ? 'the work' : files;
  const lead = el('strong', '', `${SETTLING[action].done} ${what}. `);
  return [notice('good', [lead, next && sentence(next)]), warningsOf(outcome)];
}

export class Actions {
  /** What came of the last one. */
  readonly report = withProps(el('div', 'report stack'), { role: 'status', tabIndex: -1 });
  /** The next step after a settling that failed. */
  private advice = '';
  /** One call at a time. */
  private queue: Promise<unknown> = Promise.resolve();
  /** When the task's record was written by the settling that the report is of. */
  private settledAt?: number;

  constructor(
    private readonly pageId: string,
    private readonly onDone: () => void,
  ) {}

  /** A report is out of date once someone else has settled the task. */
  noteRecord(changedAt = 0): void {
    if (!this.settledAt || changedAt <= this.settledAt) return;
    fill(this.report);
    this.advice = '';
  }

  /** A button that a failure's next step names must be there, whatever the task's state. */
  isAdvised(action: SettleAction): boolean {
    return this.advice.includes(`“${SETTLING[action].verb}”`);
  }

  settleButton(settling: Settling): HTMLElement {
    const { action, label = SETTLING[action].verb, isPrimary } = settling;
    return button(label, () => this.settle(settling), isPrimary ? 'primary' : '');
  }

  cancelButton(taskId: string): HTMLElement {
    return button('Cancel', async () => {
      const effect = el('p', '', 'It stops. Its thread, answer and changed files are kept.');
      if (!(await confirmed('Cancel this task?', effect, 'Cancel the task'))) return;
      // The result is the task's own, which its page shows.
      await this.run('cancel_bridge_task', { taskId }, (outcome) =>
        outcome.taskId ? undefined : failureOf(outcome),
      );
    });
  }

  /** Whether the task has the message, or will get it. */
  async steer(taskId: string, message: string, questionId?: string): Promise<boolean> {
    const isTaken = ({ delivered, taskStatus }: Outcome): boolean =>
      !!delivered || taskStatus === 'running';
    const outcome = await this.run(
      'steer_bridge_task',
      { taskId, message, questionId },
      (steered) => {
        if (steered.failure || isTaken(steered)) return failureOf(steered);
        return notice('bad', sentence(steered.next ?? ''), message);
      },
    );
    return !!outcome && isTaken(outcome);
  }

  private async settle(settling: Settling): Promise<void> {
    const { action, taskId, what, paths, wholeThread, more, diff } = settling;
    const args = { taskId, action, paths, wholeThread };
    const looking = look(args, action === 'discard' ? undefined : diff);
    const { verb, effect } = SETTLING[action];
    const detail = looking.then(({ facts }) => [
      !settling.isOfAllAttempts && facts,
      paths && el('p', 'mono', listSome(paths)),
      el('p', '', effect, ' ', more),
    ]);
    if (!(await confirmed(`${verb} ${what}?`, detail, verb))) return;
    const shown = action === 'discard' ? undefined : (await looking).shown;
    const describe = (outcome: Outcome): Child => {
      this.advice = (outcome.failure && outcome.next) || '';
      if (!outcome.failure) diff?.untick();
      return failureOf(outcome) ?? settledNotice(action, outcome);
    };
    await this.run('settle_bridge_task', args, describe, shown);
  }

  applyTogether(taskIds: string[], shown: Shown[]): Promise<unknown> {
    const describe = (outcome: Outcome): Child => [
      failureOf(outcome) ?? settledNotice('apply', outcome),
      outcome.failure && checksPart(outcome),
    ];
    return this.run('settle_bridge_task', { taskIds, action: 'apply' }, describe, shown);
  }

  makeBranch(
    terms: { taskId: string; branch: string; message?: string },
    shown: Shown[],
  ): Promise<unknown> {
    const describe = (outcome: Outcome): Child => [
      failureOf(outcome) ?? notice('good', sentence(outcome.next ?? '')),
      warningsOf(outcome),
      outcome.failure && checksPart(outcome),
    ];
    return this.run('settle_bridge_task', { ...terms, action: 'branch' }, describe, shown);
  }

  private run(
    tool: CallRequest['tool'],
    args: JsonObject,
    describe: (outcome: Outcome) => Child,
    shown?: Shown[],
  ): Promise<Outcome | undefined> {
    const running = this.queue.then(async () => {
      document.body.ariaBusy = 'true';
      this.settledAt = undefined;
      const { outcome, changedAt } = (await call({ tool, args, pageId: this.pageId, shown })) ?? {};
      document.body.ariaBusy = 'false';
      if (tool === 'settle_bridge_task') this.settledAt = changedAt;
      fill(this.report, outcome && describe(outcome));
      // A success floats over the page.
      this.report
        .querySelector('.notice.good')
        ?.append(button('Close', () => fill(this.report), 'quiet close'));
      // The button that had the focus may be about to go.
      if (this.report.hasChildNodes()) this.report.focus({ preventScroll: !outcome?.failure });
      this.onDone();
      return outcome;
    });
    this.queue = running.catch(reportError);
    return running;
  }
}
