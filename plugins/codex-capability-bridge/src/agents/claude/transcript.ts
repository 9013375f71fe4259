// A transcript is a tree: each row names its parent, and a rewind leaves a dead branch behind.
// Going up from the latest row gives what Claude itself sees now.

import { linesFromEnd } from '../../base/lines-from-end.ts';
import type { Entry } from '../conversation.ts';
import {
  type Block,
  blocksOf,
  contentsOf,
  parseRow,
  type Row,
  resultsIn,
} from './transcript-rows.ts';

/** Tells the row with which the conversation was asked for. */
export type IsLast = (row: Row) => boolean;

/** Gives each row with its entries, both newest first. A tool's result joins its call. */
async function* rowsFromEnd(path: string, isLast?: IsLast): AsyncGenerator<[Row, Entry[]]> {
  const results = new Map<string | undefined, Block>();
  for await (const line of linesFromEnd(path)) {
    const row = parseRow(line);
    if (!row) continue;
    const blocks = blocksOf(row.message?.content);
    for (const [id, result] of resultsIn(row)) results.set(id, result);
    // What asks for the conversation is no part of it. A call holds only the task, which is sent anyway.
    const contents = isLast?.(row) ? [] : contentsOf(row, results);
    for (const { id } of blocks) results.delete(id);
    results.delete(row.uuid);
    const entries = contents.map((content, index) => ({ ...content, id: `${row.uuid}/${index}` }));
    yield [row, entries.reverse()];
  }
}

export function makesCall(row: Row, callId: string): boolean {
  const isCall = ({ type, id }: Block): boolean => type === 'tool_use' && id === callId;
  return blocksOf(row.message?.content).some(isCall);
}

/** The conversation up to its last row, or else to the transcript's end. Newest first. */
export async function* entriesOf(path: string, isLast?: IsLast): AsyncGenerator<Entry> {
  let wanted: string | undefined;
  /** The first of the rows that a compaction has kept. */
  let oldestKept: string | undefined;
  const summaries: Entry[] = [];
  /** A reply has a row for each of its parallel calls, and only some lie on the way up. */
  let beside: { replyId?: string; entries: Entry[] } = { entries: [] };

  for await (const [row, entries] of rowsFromEnd(path, isLast)) {
    if (!wanted && isLast && !isLast(row)) continue;
    wanted ??= row.uuid;
    const replyId = row.message?.id;
    if (replyId && replyId !== beside.replyId) beside = { replyId, entries: [] };
    if (row.uuid !== wanted) {
      if (replyId) beside.entries.push(...entries);
      continue;
    }
    if (replyId) yield* beside.entries.splice(0);
    if (row.isCompactSummary) summaries.push(...entries);
    else yield* entries;

    const kept = row.compactMetadata?.preservedSegment;
    // "Summarize from here" keeps the start, so its summary is the newer part.
    if (kept?.anchorUuid === row.uuid) yield* summaries.splice(0);
    oldestKept ??= kept?.headUuid;
    const parent = kept?.tailUuid ?? row.parentUuid;
    if (!parent || row.uuid === oldestKept) break;
    wanted = parent;
  }
  yield* summaries;
}
