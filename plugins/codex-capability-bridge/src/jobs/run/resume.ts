import { AGENTS } from '../../agents/registry.ts';
import { unlessThrows } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import type { AgentName } from '../../base/product.ts';
import { type Program, shellLine } from '../../base/shell-line.ts';
import { intoWorktree } from '../../plan/isolation.ts';
import { shownMember } from '../../tasks/group.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { readIsolatedWork } from '../../work/worktree-state.ts';

/** Isolated work goes on in its worktree, for as long as that is there. */
function folderOf(store: Store, { cwd, worktreeId }: TaskRecord): string {
  const work = worktreeId ? unlessThrows(() => readIsolatedWork(store, worktreeId)) : undefined;
  const folder = intoWorktree(work, cwd);
  return isFolder(folder) ? folder : cwd;
}

export function resumeLine(
  agent: AgentName,
  threadId: string,
  folder: string,
  { words, env }: Program,
): string {
  return shellLine(folder, { words: [...words, ...AGENTS[agent].resumeArgs(threadId)], env });
}

/** The command that opens a finished task's thread in the agent's own terminal. A group has that of the member which it shows. */
export function resumeOf(store: Store, record: TaskRecord): string | undefined {
  const { status, agent, threadId } = record.result;
  if (status === 'running') return undefined;
  const shownId = shownMember(record.result);
  const shown = shownId && store.tryRead(shownId);
  if (shown) return resumeOf(store, shown);
  if (!agent || !threadId) return undefined;
  const program = record.program ?? AGENTS[agent].program();
  return resumeLine(agent, threadId, folderOf(store, record), program);
}
