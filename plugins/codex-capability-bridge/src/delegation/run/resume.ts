import { AGENTS } from '../../agents/registry.ts';
import { unlessThrows } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { shellLine } from '../../base/shell-line.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { intoWorktree } from '../plan/isolation.ts';
import { readIsolatedWork } from './isolated-work.ts';

/** Isolated work goes on in its worktree, for as long as that is there. */
function folderOf(store: Store, { cwd, worktreeId }: TaskRecord): string {
  const work = worktreeId ? unlessThrows(() => readIsolatedWork(store, worktreeId)) : undefined;
  const folder = intoWorktree(work, cwd);
  return isFolder(folder) ? folder : cwd;
}

/** The command that opens a finished task's thread in the agent's own terminal. A race has its winner's. */
export function resumeOf(store: Store, record: TaskRecord): string | undefined {
  const { status, agent, threadId, winner } = record.result;
  if (status === 'running') return undefined;
  const won = winner && store.tryRead(winner);
  if (won) return resumeOf(store, won);
  if (!agent || !threadId) return undefined;
  const { words, env } = record.program ?? AGENTS[agent].program();
  const resumeArgs = AGENTS[agent].resumeArgs(threadId);
  return shellLine(folderOf(store, record), { words: [...words, ...resumeArgs], env });
}
