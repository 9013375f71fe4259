// The calls that change something: each asks first where it should, and shows what came of it.
import type { SettleAction } from '../../base/next.ts';
import type { JsonObject } from '../../base/schema.ts';
import { listSome } from '../../base/text.ts';
import type { Outcome } from '../../tools/tool.ts';
import type { CallRequest } from '../protocol.ts';
import { callTool } from './connection.ts';
import { confirmed } from './dialog.ts';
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
  /** What else it does. */
  more?: string;
}

/** Undefined where the policy asked, and the person said no. */
async function call(request: CallRequest): Promise<Outcome | undefined> {
  const reply = await callTool(request).catch(() => undefined);
  if (!reply) return UNANSWERED;
  const { outcome, question } = reply;
  if (!question) return outcome;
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
  private isBusy = false;

  constructor(private readonly onDone: () => void) {}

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
    const { action, taskId, what, paths, wholeThread, more } = settling;
    const { verb, effect } = SETTLING[action];
    const detail = [paths && el('p', 'mono', listSome(paths)), el('p', '', effect, ' ', more)];
    if (!(await confirmed(`${verb} ${what}?`, detail, verb))) return;
    const args = { taskId, action, paths, wholeThread };
    await this.run('settle_bridge_task', args, (outcome) => {
      this.advice = (outcome.failure && outcome.next) || '';
      return failureOf(outcome) ?? settledNotice(action, outcome);
    });
  }

  private async run(
    tool: CallRequest['tool'],
    args: JsonObject,
    describe: (outcome: Outcome) => Child,
  ): Promise<Outcome | undefined> {
    if (this.isBusy) return undefined;
    this.isBusy = true;
    document.body.ariaBusy = 'true';
    const outcome = await call({ tool, args });
    document.body.ariaBusy = 'false';
    this.isBusy = false;
    fill(this.report, outcome && describe(outcome));
    // The button that had the focus may be about to go.
    if (this.report.hasChildNodes()) this.report.focus();
    this.onDone();
    return outcome;
  }
}
