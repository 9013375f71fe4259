// The conversation of a Codex that calls. A second Codex can read its thread, the running turn included.

import { homedir } from 'node:os';
import type { Host } from '../../rpc/mcp-server.ts';
import { type Content, type ConversationReader, noConversation } from '../conversation.ts';
import { callingCodex } from './caller.ts';
import { CodexRefusal, type Connection } from './connection.ts';
import type { PastItem, ResultOf } from './protocol.ts';
import { withAppServer } from './questions.ts';

const TURNS_PER_PAGE = 10;

function fromUser({ type, text }: { type: string; text?: string }): Content[] {
  if (type === 'text') return text ? [{ kind: 'user', text }] : [];
  return /image|audio/i.test(type) ? [{ kind: 'attachment' }] : [];
}

function toolCall(name: string, input = '', output?: string | null): Content[] {
  return [{ kind: 'tool', name, input, output: output ?? '' }];
}

function contentsOf(item: PastItem): Content[] {
  switch (item.type) {
    case 'userMessage':
      return item.content.flatMap(fromUser);
    case 'agentMessage':
    case 'plan':
      return item.text ? [{ kind: 'assistant', text: item.text }] : [];
    case 'exitedReviewMode':
      return [{ kind: 'assistant', text: item.review }];
    case 'reasoning':
      return [{ kind: 'thinking' }];
    case 'imageView':
    case 'imageGeneration':
      return [{ kind: 'attachment' }];
    case 'commandExecution':
      return toolCall('shell', item.command, item.aggregatedOutput);
    case 'fileChange':
      return item.changes.flatMap(({ path, diff }) => toolCall('edit', path, diff));
    case 'webSearch':
      return toolCall('web search', item.query);
    case 'mcpToolCall': {
      // The call that asks for the conversation has not ended.
      if (!item.result && !item.error) return [];
      const texts = item.result?.content.flatMap(({ text }) => text ?? []);
      const output = item.error?.message ?? texts?.join('\n');
      return toolCall(item.tool, JSON.stringify(item.arguments), output);
    }
    default:
      return [];
  }
}

async function readPage(
  codex: Connection,
  threadId: string,
  cursor?: string | null,
): Promise<ResultOf<'thread/turns/list'>> {
  const page = { cursor, limit: TURNS_PER_PAGE, sortDirection: 'desc', itemsView: 'full' };
  return codex.request('thread/turns/list', { threadId, ...page }).catch((error) => {
    if (!(error instanceof CodexRefusal)) throw error;
    throw noConversation(
      `Codex cannot read the calling thread. It may be ephemeral, or under another CODEX_HOME. ${error.message}`,
    );
  });
}

export function codexConversation({ meta }: Host): ConversationReader | undefined {
  const [threadId] = callingCodex(meta).threadIds;
  if (!threadId) return undefined;
  return (take, settings, signal) =>
    withAppServer(settings, homedir(), signal, async (codex) => {
      let cursor: string | null | undefined;
      do {
        const { data: turns, nextCursor } = await readPage(codex, threadId, cursor);
        for (const turn of turns) {
          const contents = turn.items.flatMap(contentsOf);
          const entries = contents.map((each, index) => ({ ...each, id: `${turn.id}/${index}` }));
          if (!entries.reverse().every(take)) return;
        }
        cursor = nextCursor;
      } while (cursor);
    });
}
