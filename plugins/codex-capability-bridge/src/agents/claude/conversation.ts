// Finds the transcript of the Claude Code that calls. Its session id is stale after /clear, so the
// call's own id is looked for.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { callIdIn } from '../../base/claude-code.ts';
import { unlessThrows } from '../../base/errors.ts';
import { targetStats } from '../../base/files.ts';
import { MIB } from '../../base/limits.ts';
import { linesFromEnd } from '../../base/lines-from-end.ts';
import { paced } from '../../base/pace.ts';
import { sleep } from '../../base/time.ts';
import { waits } from '../../base/waits.ts';
import type { Host } from '../../rpc/mcp-server.ts';
import { type ConversationReader, noConversation } from '../conversation.ts';
import { claudeHome } from './settings-files.ts';
import { entriesOf, type IsLast, makesCall } from './transcript.ts';
import { parseRow } from './transcript-rows.ts';

const POLL_MS = 25;
/** A call that is under way stands near the end. */
const TAIL_BYTES = 16 * MIB;
/** A file server's clock may differ from this machine's. */
const CLOCK_SLACK_MS = 5 * 60_000;

function pathsIn(folder: string, recursive = false): string[] {
  const names = unlessThrows(() => readdirSync(folder, { recursive, encoding: 'utf8' })) ?? [];
  return names.map((name) => join(folder, name));
}

const isTranscript = (path: string): boolean => path.endsWith('.jsonl');

/** Those of sessions and their sub-agents that have grown since the bridge started, latest first. */
async function recentTranscripts(projects: string): Promise<string[]> {
  const since = performance.timeOrigin - CLOCK_SLACK_MS;
  const recent: { path: string; changedAt: number }[] = [];
  for await (const entry of paced(pathsIn(projects).flatMap((project) => pathsIn(project)))) {
    const paths = isTranscript(entry) ? [entry] : pathsIn(join(entry, 'subagents'), true);
    for (const path of paths.filter(isTranscript)) {
      const changedAt = unlessThrows(() => targetStats(path)?.mtimeMs) ?? 0;
      if (changedAt >= since) recent.push({ path, changedAt });
    }
  }
  return recent.sort((one, other) => other.changedAt - one.changedAt).map(({ path }) => path);
}

/** The row that asks for the conversation, by an id that it holds. */
interface Asking {
  id: string;
  isLast: IsLast;
}

async function holds(path: string, { id, isLast }: Asking): Promise<boolean> {
  for await (const line of linesFromEnd(path, TAIL_BYTES)) {
    const row = line.includes(id) && parseRow(line);
    if (row && isLast(row)) return true;
  }
  return false;
}

/** Claude Code writes in batches, so a call can arrive before its row. */
async function findTranscript(
  asking: Asking,
  known: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const projects = join(claudeHome(process.env), 'projects');
  const giveUpAt = performance.now() + waits().transcriptMs;
  do {
    for (const path of known ? [known] : await recentTranscripts(projects))
      if (await holds(path, asking).catch(() => false)) return path;
    await sleep(POLL_MS, signal);
    signal.throwIfAborted();
  } while (performance.now() < giveUpAt);
  throw noConversation(
    `Claude Code has saved none with this call in ${projects}, as under --no-session-persistence.`,
  );
}

function askingIn({ meta, unsavedPrompt }: Host): Asking | undefined {
  const callId = callIdIn(meta);
  if (callId) return { id: callId, isLast: (row) => makesCall(row, callId) };
  const promptId = unsavedPrompt?.id;
  return promptId ? { id: promptId, isLast: (row) => row.promptId === promptId } : undefined;
}

export function claudeConversation(host: Host): ConversationReader | undefined {
  const { transcript } = host;
  const asking = askingIn(host);
  if (!asking && !transcript) return undefined;
  return async (take, _settings, signal) => {
    const path = asking ? await findTranscript(asking, transcript, signal) : transcript;
    // A session has no file before its first prompt.
    if (!path || !targetStats(path)) return;
    for await (const entry of entriesOf(path, asking?.isLast)) {
      signal.throwIfAborted();
      if (!take(entry)) return;
    }
  };
}
