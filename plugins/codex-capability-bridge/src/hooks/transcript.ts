// A hook learns what has reached Claude only from the transcript. Its format is not relied on.

import { createReadStream } from 'node:fs';
import { targetStats } from '../base/files.ts';

export function sizeOf(transcript: string): number {
  return targetStats(transcript)?.size ?? 0;
}

/** Whether the ASCII `text` occurs from byte `start` on. */
export async function mentions(transcript: string, text: string, start = 0): Promise<boolean> {
  if (sizeOf(transcript) === 0) return false;
  let overlap = '';
  for await (const chunk of createReadStream(transcript, { start, encoding: 'latin1' })) {
    const part = overlap + chunk;
    if (part.includes(text)) return true;
    overlap = part.slice(-text.length);
  }
  return false;
}
