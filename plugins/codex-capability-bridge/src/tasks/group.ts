// A group is a task that runs other tasks side by side, as a race does. It has no work of its own.

import type { Attempt, TaskResult } from './result.ts';

export function membersOf({ attempts = [] }: Pick<TaskResult, 'attempts'>): Attempt[] {
  return attempts;
}

export function isGroup(result: TaskResult): boolean {
  return membersOf(result).length > 0;
}

/** Of a member. */
export function groupIdOf({ raceId }: TaskResult): string | undefined {
  return raceId;
}

/** The member whose work a group shows as its own: the one that is applied, or was last, or else the winner. */
export function shownMember(
  result: Pick<TaskResult, 'attempts' | 'chosen' | 'winner'>,
): string | undefined {
  return (
    membersOf(result).find(({ settled }) => settled === 'applied')?.taskId ??
    result.chosen ??
    result.winner
  );
}
