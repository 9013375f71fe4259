// What the bridge has masked, it says: a mask is never left to pass for the agent's own words.

import type { Warning } from '../../base/errors.ts';
import type { Masker } from '../../base/masker.ts';
import { HIDDEN_LINE, masksIn } from '../../base/redact.ts';
import type { EventBody } from '../../tasks/events.ts';
import type { TaskResult } from '../../tasks/result.ts';

export const MASKED_FIELDS = ['answer', 'output', 'findings', 'checks'] as const;
type Field = (typeof MASKED_FIELDS)[number];

/** No line of a file can pass for this one, since a diff puts a mark before each. */
const DIFF_NOTE = /^# Masked as secrets: (\d+)\n(?![\s\S])/m;

function maskWarning(counts: string[]): Warning[] {
  if (counts.length === 0) return [];
  const message = `Text that looks like a secret was masked: ${counts.join(', ')}. Each mask ends in "REDACTED]". No file was changed by it.`;
  return [{ code: 'masked', message }];
}

/** Counts a task's masks as they are made, since a text can also hold the word REDACTED by itself. */
export class MaskTally {
  private readonly made = new Map<Field, number>();

  note(field: Field, raw: unknown, masked: unknown): void {
    const added = Math.max(masksIn(masked) - masksIn(raw), 0);
    this.made.set(field, (this.made.get(field) ?? 0) + added);
  }

  noteEvent(raw: EventBody, masked: EventBody): void {
    if (raw.type === 'message') this.note('answer', raw, masked);
    if (raw.type !== 'interpreted' || masked.type !== 'interpreted') return;
    this.note('answer', raw.answer, masked.answer);
    this.note('output', raw.output, masked.output);
    const unmasked = raw.findings?.map((each) =>
      each.code === HIDDEN_LINE ? { ...each, code: '' } : each,
    );
    this.note('findings', unmasked, masked.findings);
  }

  /** Of the masks that were made, only those that the result shows. */
  warningsFor(result: TaskResult): Warning[] {
    const counts = MASKED_FIELDS.flatMap((field) => {
      const count = Math.min(this.made.get(field) ?? 0, masksIn(result[field]));
      return count > 0 ? [`${count} in "${field}"`] : [];
    });
    return maskWarning(counts);
  }
}

/** The count goes into a last line, so that it is stored and printed with the diff. */
export function maskDiff(diff: string, masker: Masker): string {
  const masked = masker.text(diff);
  const count = masksIn(masked) - masksIn(diff);
  return count > 0 ? `${masked}# Masked as secrets: ${count}\n` : masked;
}

/** For each page of a task's whole answer or diff. */
export function pageWarnings(detail: string, whole: string, result: TaskResult): Warning[] {
  if (detail !== 'diff') return result.warnings?.filter(({ code }) => code === 'masked') ?? [];
  const count = DIFF_NOTE.exec(whole)?.[1];
  return maskWarning(count ? [`${count} in "diff"`] : []);
}
