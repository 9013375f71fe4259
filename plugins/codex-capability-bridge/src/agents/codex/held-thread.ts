// A follow-up over mcp-server works only in the process of the thread's first turn. Where that
// transport is forced, the last such process is therefore kept for a while.

import type { SessionFacts } from '../../tasks/events.ts';
import type { Turn } from '../agent.ts';
import type { Connection } from './connection.ts';

const KEEP_MS = 5 * 60_000;

export interface HeldThread {
  codex: Connection;
  /** The turn that started the process. A follow-up cannot change its terms. */
  firstTurn: Turn;
  facts: SessionFacts;
}

let parked: { held: HeldThread; timer: NodeJS.Timeout } | undefined;

export function findParked(threadId: string | undefined): HeldThread | undefined {
  return parked?.held.facts.threadId === threadId ? parked?.held : undefined;
}

/** The caller now owns the process. */
export function unpark(): HeldThread | undefined {
  const taken = parked;
  clearTimeout(taken?.timer);
  parked = undefined;
  return taken?.held;
}

export async function releaseParked(): Promise<void> {
  await unpark()?.codex.close();
}

export function park(held: HeldThread): Promise<void> {
  const released = releaseParked();
  parked = { held, timer: setTimeout(releaseParked, KEEP_MS) };
  return released;
}
