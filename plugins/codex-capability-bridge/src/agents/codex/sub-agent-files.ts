// mcp-server says when a sub-agent starts, and nothing after that. The rest is in its thread's file.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readText, unlessMissing } from '../../base/files.ts';
import { isObject, parseOrUndefined } from '../../base/schema.ts';
import { sleep } from '../../base/time.ts';
import type { Connection } from './connection.ts';
import type { McpEvent } from './mcp-events.ts';
import type { Reporter } from './reporter.ts';

const POLL_MS = 200;

export function findThreadFile(codexHome: string, threadId: string): string | undefined {
  const folder = join(codexHome, 'sessions');
  const names = unlessMissing(() => readdirSync(folder, { recursive: true, encoding: 'utf8' }));
  const name = names?.find((each) => each.endsWith(`${threadId}.jsonl`));
  return name && join(folder, name);
}

/** A sub-agent's file may begin with a copy of its parent's history. */
function ownEventsIn(file: string): McpEvent[] {
  const entries = (readText(file) ?? '').split('\n').map(parseOrUndefined).filter(isObject);
  const startedAt = String(entries[0]?.timestamp);
  const events = entries.filter(
    ({ type, timestamp }) => type === 'event_msg' && String(timestamp) >= startedAt,
  );
  return events.map(({ payload }) => payload as McpEvent);
}

function hasEnded(events: McpEvent[]): boolean {
  const last = events.findLast(({ type }) =>
    /^(task_started|task_complete|turn_aborted)$/.test(type),
  );
  return !!last && last.type !== 'task_started';
}

/** Waits for the sub-agents in `threadIds`, and for those that they start, and counts their usage. */
export async function awaitSubAgents(
  codex: Connection,
  codexHome: string,
  threadIds: Set<string>,
  reporter: Reporter,
): Promise<void> {
  for (const threadId of threadIds) {
    let file: string | undefined;
    const read = (): McpEvent[] => {
      file ??= findThreadFile(codexHome, threadId);
      return file ? ownEventsIn(file) : [];
    };
    const isLate = !hasEnded(read());
    if (isLate) reporter.activity('is waiting for a sub-agent');
    while (!hasEnded(read())) await codex.whileOpen(sleep(POLL_MS));
    const events = read();
    for (const { type, info, item } of events) {
      if (item?.agent_thread_id && item.kind === 'started') threadIds.add(item.agent_thread_id);
      if (type !== 'token_count' || !info) continue;
      const { total_token_usage: total, last_token_usage: last } = info;
      reporter.counted(threadId, total.total_tokens, last.input_tokens, last.output_tokens);
    }
    if (!isLate) continue;
    const answer = events.findLast(({ type }) => type === 'task_complete')?.last_agent_message;
    if (answer) reporter.said(answer, { phase: 'final_answer' });
    else reporter.subAgentFailed('It gave no answer.');
  }
}
