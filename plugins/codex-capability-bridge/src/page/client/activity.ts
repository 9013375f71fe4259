// A task's events, as they happen.

import type { TaskEvent } from '../../tasks/events.ts';
import { repeatsRound, withoutShell } from '../../tools/wording/facts.ts';
import { clock } from '../../tools/wording/times.ts';
import { getTask, oneAtATime } from './connection.ts';
import { type Child, el, fill, withProps } from './dom.ts';
import { badge, pathFrom, verdict } from './pieces.ts';

function commandOf({
  command,
  exitCode,
  output,
  isInterrupted,
}: TaskEvent & { type: 'command' }): Child {
  const [first, ...more] = withoutShell(command).split('\n');
  const line = el(
    'summary',
    '',
    el('code', '', first, more.length > 0 && ' …'),
    isInterrupted && el('span', 'attention', ' interrupted'),
    !!exitCode && el('span', 'bad', ` exit code ${exitCode}`),
  );
  const rest = more.length > 0 && el('pre', '', more.join('\n'));
  const details = el('details', '', line, rest, el('pre', '', output.trimEnd() || 'No output.'));
  return withProps(details, { open: !!exitCode });
}

/** The answer, the plan and the warnings have places of their own. */
function contentOf(event: TaskEvent, nearby: (path: string) => string): Child {
  switch (event.type) {
    case 'reasoning':
      return el('span', 'dim', event.text.replaceAll('**', ''));
    case 'message':
      return event.role !== 'answer' && event.text;
    case 'command':
      return commandOf(event);
    case 'edit':
      return ['Edited ', el('code', '', event.paths.map(nearby).join(', '))];
    case 'artifact':
      return ['Made ', el('code', '', nearby(event.artifact.path))];
    case 'image_failed':
      return el('span', 'bad', event.message);
    case 'question':
      return el('span', 'attention', `Question: ${event.question}`);
    case 'steer':
      return el('strong', '', `Steer: ${event.message}`);
    case 'steered':
      return el('span', 'dim', 'The agent has the message.');
    case 'sent_on':
      return `A hook sent it on: ${event.reason}`;
    case 'approval':
      return `${event.isApproved ? 'Approved' : 'Declined'}: ${event.what}`;
    case 'turn':
      if (event.reviewRound)
        return el('strong', '', `Fixing the findings, round ${event.reviewRound}`);
      return event.repair > 0 && el('strong', '', `Repair round ${event.repair}`);
    case 'checks':
      if (repeatsRound(event.checks)) return undefined;
      return event.checks.map(({ passed, command }) =>
        el('div', '', verdict(passed), '  ', el('code', '', command.join(' '))),
      );
    case 'review':
      return ['Review: ', badge(event.review.verdict)];
    case 'end':
      return el('span', 'dim', `Ended: ${event.status}`);
    case 'log_full':
      return el('span', 'attention', 'The log is full, so less is shown from here on.');
    default:
      return undefined;
  }
}

export class Activity {
  private readonly rows = el('div');
  private readonly now = el('div', 'now');
  /** The style sheet keeps it scrolled to its end, until the reader scrolls back. */
  readonly element = withProps(el('div', 'activity', el('div', '', this.rows, this.now)), {
    role: 'log',
    ariaLabel: 'Activity',
    tabIndex: 0,
  });
  cwd = '';
  private offset = 0;
  private startedAt?: number;
  private isWhole = false;

  constructor(
    private readonly taskId: string,
    private readonly onEvent: (event: TaskEvent) => void,
  ) {}

  readonly refresh = oneAtATime(async () => {
    while (!this.isWhole) {
      const page = await getTask({ taskId: this.taskId, detail: 'events', offset: this.offset });
      if (page.failure) return;
      const events = page.events as (TaskEvent & { isCut?: true })[];
      for (const event of events) this.add(event);
      for (const { message } of page.warnings ?? []) fill(this.now, message);
      this.isWhole = page.nextOffset === undefined;
      this.offset = Number(page.nextOffset);
      if (events.length === 0) return;
    }
  });

  private add(event: TaskEvent & { isCut?: true }): void {
    const at = Date.parse(event.at);
    this.startedAt ??= at;
    // Of the very largest events, only the time and the type are left.
    const isBare = event.isCut && Object.keys(event).length <= 3;
    if (isBare) return;
    this.onEvent(event);
    // What a race's attempt does is on its own card.
    if (event.type === 'activity') fill(this.now, !event.attempt && withoutShell(event.what));
    if (event.type === 'end') fill(this.now);
    const content = contentOf(event, (path) => pathFrom(this.cwd, path));
    if (!content) return;
    const stamp = el('span', 'dim mono', clock(at - this.startedAt));
    this.rows.append(el('div', 'event', stamp, el('div', '', content)));
  }
}
