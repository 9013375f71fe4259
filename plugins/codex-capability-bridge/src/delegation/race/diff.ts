import { hasKind } from '../../base/errors.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { currentRecord } from '../run/recovery.ts';

/** What applying the race would bring in. While it has no winner, each attempt's work in turn. */
export async function raceDiff(
  store: Store,
  { winner, attempts = [] }: TaskResult,
  diffOf: (attempt: TaskRecord) => Promise<string>,
): Promise<string> {
  if (winner) return diffOf(await currentRecord(store, winner));
  const parts: string[] = [];
  for (const { taskId, number, agent } of attempts) {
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
