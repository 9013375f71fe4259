// Words that the terminal and the page share. The page's client holds this file, so it imports only types.
import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Attempt, DiffStat } from '../../tasks/result.ts';

/** What the task needs from the person comes before how it ended, unless it ended badly. */
export function stateOf({ status, settled, questions, awaitsApply }: TaskSummary): string {
  if (questions) return 'asking';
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

/** Codex reports each command inside its shell, which would take a fifth of the row. */
export function withoutShell(text: string): string {
  return text.replace(/(?<=^|running: )\S*\/(?:ba|z)?sh -l?c (['"]?)(.*)\1$/s, '$2');
}

/** A worktree's own place tells a person nothing. */
export function withoutWorktree(path: string): string {
  return path.replace(
    /^.*[\\/](worktrees[\\/]at-[0-9a-f]{8}(?=[\\/])|[0-9a-f]{12}[\\/]tree[\\/])/,
    '',
  );
}
