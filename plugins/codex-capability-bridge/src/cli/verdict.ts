// The verdict, the warnings and the next step, for stderr.
import { counted, oneLine } from '../base/text.ts';
import type { Allowance, Question } from '../tasks/result.ts';
import type { Outcome } from '../tools/tool.ts';
import { describeSent } from '../tools/wording/conversation-words.ts';
import type { Colour, Look } from '../tools/wording/printable.ts';
import { clock, localTime, withLocalTimes } from '../tools/wording/times.ts';
import { wrap } from './layout.ts';
import { describeDiffStat, STATE_COLOURS } from './task-list.ts';

const RESUME_LEAD = process.platform === 'win32' ? 'Resume in PowerShell: ' : 'Resume: ';
const HIGH_USE_PERCENT = 80;

interface Line {
  lead: string;
  text: string | false | undefined;
  colour?: Colour;
  /** It is to be pasted, so it stays on one line, as it is. */
  isCommand?: boolean;
}

const listed = (facts: unknown[]): string => facts.filter(Boolean).join(', ');
const inSeconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

/** Scripts read this line. */
function plainFacts({ status, taskId, threadId, model, durationMs, settled }: Outcome): Line[] {
  const thread = threadId && `thread ${threadId}`;
  const text = listed([
    `task ${taskId}`,
    thread,
    model,
    durationMs && inSeconds(durationMs),
    settled,
  ]);
  return [{ lead: `${status}: `, text }];
}

function allowanceLine({ usedPercent, resetsAt }: Allowance): Line {
  return {
    lead: 'Allowance: ',
    text: `${usedPercent}% used${resetsAt ? `, until ${localTime(resetsAt)}` : ''}`,
    colour: usedPercent >= HIGH_USE_PERCENT ? 'yellow' : 'dim',
  };
}

function terminalFacts(outcome: Outcome): Line[] {
  const { status = '', taskId, threadId, model, durationMs, diffStat, allowance } = outcome;
  const time = durationMs && (durationMs < 60_000 ? inSeconds(durationMs) : clock(durationMs));
  const changes = diffStat?.files && describeDiffStat(diffStat);
  const text = listed([`task ${taskId}`, model, time, changes, outcome.settled]);
  return [
    { lead: `${status}: `, text, colour: STATE_COLOURS[status] },
    { lead: 'Thread: ', text: threadId, colour: 'dim' },
    ...(allowance ? [allowanceLine(allowance)] : []),
  ];
}

function factLines(outcome: Outcome, { isTerminal }: Look): Line[] {
  const { status, taskId, delivered } = outcome;
  if (delivered === true) return [{ lead: 'delivered: ', text: `task ${taskId}`, colour: 'green' }];
  if (delivered === false) {
    const text = `task ${taskId}, ${outcome.taskStatus}`;
    return [{ lead: 'not delivered: ', text, colour: 'red' }];
  }
  if (!taskId) return [{ lead: '', text: status === 'cancelled' && status }];
  return isTerminal ? terminalFacts(outcome) : plainFacts(outcome);
}

function questionLine({ id, question, options }: Question): Line {
  const text = options?.length ? `${question} (${options.join(' / ')})` : question;
  return { lead: 'Question: ', text: id ? `${text} [${id}]` : text, colour: 'yellow' };
}

/** Once the task has ended, a warning names each message that it never got. */
function waitingSteers({ status, steers = [] }: Outcome): Line[] {
  const waiting = status === 'running' ? steers.filter(({ delivered }) => !delivered) : [];
  return waiting.map(({ message }) => ({
    lead: 'Not delivered yet: ',
    text: oneLine(message, 200),
    colour: 'yellow',
  }));
}

function warningLines({ warnings = [] }: Outcome): Line[] {
  return warnings.map(({ message }) => ({ lead: 'Warning: ', text: message, colour: 'yellow' }));
}

function rendered(lines: Line[], { isTerminal, columns, paint }: Look): string {
  const shown = lines.flatMap(({ lead, text, colour, isCommand }) => {
    if (!text) return [];
    if (!isTerminal) return lead + text;
    if (isCommand) return paint(colour, lead + text);
    return paint(colour, wrap(lead + withLocalTimes(text), columns));
  });
  return shown.join('\n');
}

export function renderWarnings(outcome: Outcome, look: Look): string {
  return rendered(warningLines(outcome), look);
}

export function renderVerdict(outcome: Outcome, look: Look): string {
  const {
    label,
    questions = [],
    lastActivity,
    failure,
    next,
    conversation,
    resume,
    review,
  } = outcome;
  const lines: Line[] = [
    ...warningLines(outcome),
    ...factLines(outcome, look),
    {
      lead: 'Review: ',
      text: review && `${review.verdict}, after ${counted(review.rounds, 'round')}`,
    },
    { lead: 'Stands on: ', text: outcome.from?.join(', '), colour: 'dim' },
    { lead: 'Label: ', text: label, colour: 'dim' },
    { lead: 'Conversation: ', text: conversation && describeSent(conversation), colour: 'dim' },
    // Scripts rely on a plain task's verdict being its last line.
    { lead: RESUME_LEAD, text: look.isTerminal && resume, colour: 'dim', isCommand: true },
    { lead: 'Last activity: ', text: lastActivity?.what, colour: 'dim' },
    ...questions.map(questionLine),
    ...waitingSteers(outcome),
    { lead: `Error (${failure?.kind}): `, text: failure?.message, colour: 'red' },
    { lead: 'Next: ', text: next },
  ];
  return rendered(lines, look);
}
