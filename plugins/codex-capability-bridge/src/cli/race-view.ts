// How a race reads in a terminal: a live row for each attempt, and a table at the end.
import type { TaskEvent } from '../tasks/events.ts';
import type { Attempt } from '../tasks/result.ts';
import type { Outcome } from '../tools/tool.ts';
import { checksOf, linesChanged, withoutShell } from '../tools/wording/facts.ts';
import type { Look } from '../tools/wording/printable.ts';
import { clock } from '../tools/wording/times.ts';
import type { Row } from './event-rows.ts';
import { wrap } from './layout.ts';
import { STATE_COLOURS } from './task-list.ts';

const HEADINGS = ['ATTEMPT', 'ID', 'STATE', 'CHECKS', 'LINES', 'TIME'];

const nameOf = ({ number, agent }: Attempt): string => `#${number} ${agent}`;

/** The attempts of a running race. It has no rows for any other task. */
export class Lanes {
  private attempts: Attempt[] = [];
  private readonly activities = new Map<number, string>();

  /** Whether the event was theirs. */
  take(event: TaskEvent): boolean {
    if (event.type === 'standings') {
      this.attempts = (event.attempts ?? []).toSorted((one, other) => one.number - other.number);
      return true;
    }
    if (event.type !== 'activity' || event.attempt === undefined) return false;
    this.activities.set(event.attempt, withoutShell(event.what));
    return true;
  }

  rows(): Row[] {
    return this.attempts.map((attempt) => {
      const { number, status } = attempt;
      const name = nameOf(attempt);
      if (status === 'running') return { text: this.activities.get(number) ?? `${name}: Starting` };
      const text = `${name}: ${status}, checks ${checksOf(attempt)}`;
      return { text, colour: STATE_COLOURS[status] };
    });
  }
}

function cellsOf(attempt: Attempt, winner?: string): string[] {
  const { taskId, status, settled, diffStat, durationMs } = attempt;
  return [
    nameOf(attempt),
    taskId,
    settled ?? (taskId === winner ? 'winner' : status),
    checksOf(attempt),
    diffStat ? linesChanged(diffStat) : '',
    durationMs === undefined ? '' : clock(durationMs),
  ];
}

/** Best first, each with its reason below it. */
export function renderAttempts({ attempts, winner }: Outcome, look: Look): string | undefined {
  if (!attempts) return undefined;
  const all = [HEADINGS, ...attempts.map((attempt) => cellsOf(attempt, winner))];
  const widthAt = (column: number): number =>
    Math.max(...all.map((cells) => cells[column]?.length ?? 0));
  const lineOf = (cells: string[]): string =>
    cells
      .map((cell, column) => cell.padEnd(widthAt(column)))
      .join('  ')
      .trimEnd();
  const rows = attempts.flatMap((attempt) => {
    const { taskId, reason, failure } = attempt;
    const line = lineOf(cellsOf(attempt, winner));
    const notes = [reason, failure?.message].filter(Boolean).join(' ');
    const row = look.paint(taskId === winner ? 'green' : undefined, line);
    return notes ? [row, wrap(notes, look.columns, '   ')] : [row];
  });
  return [look.paint('dim', lineOf(HEADINGS)), ...rows].join('\n');
}
