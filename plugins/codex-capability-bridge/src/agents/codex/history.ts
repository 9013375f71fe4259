// Puts text into a thread with no turn, and so at no usage.

import type { NewThread } from '../agent.ts';
import type { Connection } from './connection.ts';
import { idleThread, sandboxFault, withAppServer } from './questions.ts';
import { isSandboxManaged } from './sandbox-choice.ts';

/** Unlike a turn's input, this is not searched for the names of skills. */
export async function addToHistory(
  codex: Connection,
  threadId: string,
  text: string,
): Promise<void> {
  const message = { type: 'message', role: 'user', content: [{ type: 'input_text', text }] };
  await codex.request('thread/inject_items', { threadId, items: [message] });
}

export function startThread(
  { settings, cwd, name, text }: NewThread,
  signal: AbortSignal,
): Promise<string> {
  return withAppServer(settings, cwd, signal, async (codex) => {
    // This throws under a policy that would make the thread writable, and so the project trusted.
    if (await isSandboxManaged(codex)) await sandboxFault(codex, cwd);
    const { thread } = await codex.request('thread/start', idleThread(cwd));
    await addToHistory(codex, thread.id, await text(thread.id));
    await codex.ask('thread/name/set', { threadId: thread.id, name });
    return thread.id;
  });
}
