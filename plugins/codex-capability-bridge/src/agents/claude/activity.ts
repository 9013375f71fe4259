// When Claude Code's tools ran in a turn of its own, by its transcript.

import { resolve } from 'node:path';
import { linesFromEnd } from '../../base/lines-from-end.ts';
import { fieldsOf } from '../../base/schema.ts';
import { sleep } from '../../base/time.ts';
import type { HostActivity } from '../agent.ts';
import { type Block, blocksOf, parseRow, type Row, resultsIn } from './transcript-rows.ts';

const READING_TOOLS = new Set([
  ...['Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch', 'ToolSearch', 'AskUserQuestion'],
  ...['TaskCreate', 'TaskUpdate', 'TodoWrite', 'StructuredOutput'],
]);
/** The transcript is written in batches. */
const FLUSH_WAIT_MS = 1500;
const POLL_MS = 50;

export function mayWriteFiles(tool = ''): boolean {
  return !READING_TOOLS.has(tool);
}

function timeOf({ timestamp = '' }: Row): number {
  return Date.parse(timestamp);
}

/** Newest first. */
async function messagesSince(transcript: string, since: number): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const line of linesFromEnd(transcript)) {
    const row = parseRow(line);
    if (!row || (row.type !== 'assistant' && row.type !== 'user')) continue;
    if (!(timeOf(row) >= since)) break;
    rows.push(row);
  }
  return rows;
}

function callsIn({ message }: Row): Block[] {
  return blocksOf(message?.content).filter(({ type }) => type === 'tool_use');
}

/** Undefined for a call that has gone on in the background. */
function endOf({ input }: Block, result?: Row): number | undefined {
  const { backgroundTaskId, isAsync } = fieldsOf(result?.toolUseResult);
  const goesOn = fieldsOf(input).run_in_background || backgroundTaskId || isAsync;
  return result && !goesOn ? timeOf(result) : undefined;
}

function activityOf(rows: Row[], cwd: string): HostActivity {
  const results = new Map(rows.flatMap((row) => resultsIn(row).map(([id]) => [id, row])));
  const activity: HostActivity = { busy: [], edited: [] };
  for (const row of rows) {
    for (const call of callsIn(row).filter(({ name }) => mayWriteFiles(name))) {
      activity.busy.push({ from: timeOf(row), to: endOf(call, results.get(call.id ?? '')) });
      const { file_path: file, notebook_path: path = file } = fieldsOf(call.input);
      if (typeof path === 'string') activity.edited.push(resolve(cwd, path));
    }
  }
  return activity;
}

export async function activityIn(
  transcript: string,
  since: number,
  cwd: string,
): Promise<HostActivity | undefined> {
  for (let waited = 0; waited < FLUSH_WAIT_MS; waited += POLL_MS) {
    const rows = await messagesSince(transcript, since);
    const [last] = rows;
    const hasEnded =
      last?.type === 'assistant' &&
      last.message?.stop_reason !== 'tool_use' &&
      callsIn(last).length === 0;
    if (hasEnded) return activityOf(rows, cwd);
    await sleep(POLL_MS);
  }
  return undefined;
}
