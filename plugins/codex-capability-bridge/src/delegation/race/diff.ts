import { hasKind } from '../../base/errors.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { currentRecord } from '../run/recovery.ts';

/** The attempt whose work a race shows as its own: the one that is applied, or else the winner. */
export function shownAttempt({ winner, attempts }: TaskResult): string | undefined {
  return attempts?.find(({ settled }) => settled === 'applied')?.taskId ?? winner;
}

/** While the race shows no one attempt, each attempt's work in turn. */
export async function raceDiff(
  store: Store,
  race: TaskResult,
  diffOf: (attempt: TaskRecord) => Promise<string>,
): Promise<string> {
  const shown = shownAttempt(race);
  if (shown) return diffOf(await currentRecord(store, shown));
  const parts: string[] = [];
  for (const { taskId, number, agent } of race.attempts ?? []) {
    const diff = await currentRecord(store, taskId)
      .then(diffOf)
      .catch((error) => {
        if (!hasKind(error, 'not_found')) throw error;
        return `# ${error.message}\n`;
      });
    parts.push(`# Attempt ${number}, by ${agent}: task ${taskId}\n${diff}`);
  }
  return parts.join('');
}
