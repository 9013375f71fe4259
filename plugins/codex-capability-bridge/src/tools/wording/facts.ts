// Words that the terminal and the page share. The page's client holds this file, so it imports only types.

import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Attempt, CheckResult, DiffStat } from '../../tasks/result.ts';

/** What the task needs from the person comes before how it ended, unless it ended badly. */
export function stateOf({
  status,
  settled,
  questions,
  awaitsApply,
  partlyApplied,
}: TaskSummary): string {
  if (questions) return 'asking';
  if (partlyApplied) return 'partly applied';
  if (awaitsApply && status === 'completed') return 'to apply';
  return settled ?? status;
}

export function checksOf({ checksPassed, passedWithOriginals }: Attempt): string {
  if (checksPassed === undefined) return 'not run';
  if (!checksPassed) return 'failed';
  return passedWithOriginals === false ? 'failed on originals' : 'passed';
}

export function linesChanged({ added, removed }: DiffStat): string {
  return `+${added} -${removed}`;
}

/** The quoted and escaped pieces of one word of a shell. Its end may have been cut off. */
const QUOTING = /'([^']*)'?|"((?:\\.|[^"\\])*)"?|\\(.)/gs;

function unquoted(word: string): string {
  return word.replace(
    QUOTING,
    (_, single, double, escaped) => single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped,
  );
}

/** Codex reports each command as the argument of a shell. This gives it as it ran. */
export function withoutShell(text: string): string {
  return text.replace(/(?<=^|running: )\S*\/(?:ba|z)?sh -l?c (.*)$/s, (_, word) => unquoted(word));
}

/** A worktree's own place tells a person nothing. */
export function withoutWorktree(path: string): string {
  return path.replace(
    /^.*[\\/](worktrees[\\/]at-[0-9a-f]{8}(?=[\\/])|[0-9a-f]{12}[\\/]tree[\\/])/,
    '',
  );
}

/** Whether these only add, to a round that was shown, what failed before the task. */
export function repeatsRound(checks: CheckResult[]): boolean {
  return checks.some(({ failedBefore }) => failedBefore !== undefined);
}
