// How a task's events read in a terminal.

import { isAbsolute } from 'node:path';
import { isInside, relativePath } from '../base/paths.ts';
import { counted, oneLine } from '../base/text.ts';
import type { PlanStep, TaskEvent } from '../tasks/events.ts';
import { repeatsRound, withoutShell, withoutWorktree } from '../tools/wording/facts.ts';
import type { Colour, Look } from '../tools/wording/printable.ts';
import { fit, wrap } from './layout.ts';

const OUTPUT_LINES = 3;
/** A comment may turn out to be the answer, which the result then shows whole. */
const COMMENT_CHARS = 210;
const STEP_MARKS = { done: '[x]', running: '[>]', pending: '[ ]' };
const STEP_COLOURS = { done: 'dim', running: 'bold', pending: undefined } as const;

export interface Row {
  text: string;
  colour?: Colour;
  /** It is wrapped, where other rows are cut. */
  isWhole?: boolean;
}

function nearby(path: string): string {
  const here = process.cwd();
  const usersPath = withoutWorktree(path);
  return isAbsolute(usersPath) && isInside(here, usersPath)
    ? relativePath(here, usersPath)
    : usersPath;
}

function lastLines(output: string): Row[] {
  const lines = output.split('\n').filter((line) => line.trim());
  return lines.slice(-OUTPUT_LINES).map((line) => ({ text: `  ${line}`, colour: 'dim' }));
}

function commandRows({
  command,
  exitCode,
  output,
  isInterrupted,
}: TaskEvent & { type: 'command' }): Row[] {
  const text = `$ ${withoutShell(command)}`;
  if (isInterrupted) return [{ text }, { text: '  interrupted', colour: 'yellow' }];
  if (!exitCode) return [{ text }];
  return [{ text }, ...lastLines(output), { text: `  exit code ${exitCode}`, colour: 'red' }];
}

function reviewRows({ review, findings, of }: TaskEvent & { type: 'review' }): Row[] {
  const text = `Review: ${review.verdict}, after ${review.rounds} of at most ${counted(of, 'round')}`;
  return [
    { text, colour: review.verdict === 'clean' ? 'green' : 'yellow' },
    ...findings.map(
      ({ id, state, title }): Row => ({ text: `  ${id} ${state}: ${title}`, colour: 'dim' }),
    ),
  ];
}

export function planRows(steps: PlanStep[]): Row[] {
  return steps.map(({ step, status }) => ({
    text: `${STEP_MARKS[status]} ${step}`,
    colour: STEP_COLOURS[status],
  }));
}

/** The answer and the warnings have no rows, since the result shows them. */
export function rowsOf(event: TaskEvent): Row[] {
  switch (event.type) {
    case 'plan':
      return planRows(event.steps);
    case 'reasoning':
      return [{ text: event.text.replaceAll('**', ''), colour: 'dim' }];
    case 'message':
      return event.role === 'answer'
        ? []
        : [{ text: oneLine(event.text, COMMENT_CHARS), isWhole: true }];
    case 'command':
      return commandRows(event);
    case 'edit':
      return event.paths.map((path) => ({ text: `Edited ${nearby(path)}`, colour: 'cyan' }));
    case 'artifact':
      return [{ text: `Made ${nearby(event.artifact.path)}`, colour: 'cyan' }];
    case 'image_failed':
      return [{ text: event.message, colour: 'red', isWhole: true }];
    case 'question': {
      const options = event.options?.length ? ` (${event.options.join(' / ')})` : '';
      return [{ text: `Question: ${event.question}${options}`, colour: 'yellow', isWhole: true }];
    }
    case 'steer':
      return [{ text: `Steer: ${event.message}`, colour: 'bold' }];
    case 'steered':
      return [{ text: 'The agent has the message.', colour: 'dim' }];
    case 'sent_on':
      return [{ text: `A hook sent it on: ${event.reason}` }];
    case 'review':
      return reviewRows(event);
    case 'turn':
      if (event.reviewRound) return [{ text: `Review round ${event.reviewRound}`, colour: 'bold' }];
      return event.repair > 0 ? [{ text: `Repair round ${event.repair}`, colour: 'bold' }] : [];
    case 'checks':
      if (repeatsRound(event.checks)) return [];
      return event.checks.map(({ passed, command }) => ({
        text: `Check ${passed ? 'passed' : 'FAILED'}: ${command.join(' ')}`,
        colour: passed ? 'green' : 'red',
      }));
    case 'log_full':
      return [{ text: 'The log is full, so less is shown from here on.', colour: 'yellow' }];
    default:
      return [];
  }
}

/** `stamp` stands before the first row, and the others line up with it. */
export function layOut(rows: Row[], stamp: string, { columns, paint }: Look): string[] {
  const room = columns - stamp.length - 1;
  const lines = rows.flatMap(({ text, colour, isWhole }) => {
    const shaped = isWhole ? wrap(text, room) : fit(text, room);
    return shaped.split('\n').map((line) => paint(colour, line));
  });
  const indent = ' '.repeat(stamp.length);
  return lines.map((line, index) => (index === 0 ? paint('dim', stamp) : indent) + line);
}
