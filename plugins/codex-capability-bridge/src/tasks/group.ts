// A group is a task that runs other tasks side by side, as a race does. It has no work of its own.

import type { Attempt, TaskResult } from './result.ts';

export function membersOf({ attempts = [] }: TaskResult): Attempt[] {
  return attempts;
}

export function isGroup(result: TaskResult): boolean {
  return membersOf(result).length > 0;
}

/** Of a member. */
export function groupIdOf({ raceId }: TaskResult): string | undefined {
  return raceId;
}

/** The member whose work a group shows as its own: the one that is applied, or else the winner. */
export function shownMember(result: TaskResult): string | undefined {
  return membersOf(result).find(({ settled }) => settled === 'applied')?.taskId ?? result.winner;
}
