// What the toolsets of other bridges have in common.

import type { Config } from '../../base/config-schema.ts';
import type { Warning } from '../../base/errors.ts';
import type { Next } from '../../base/next.ts';
import { cutMiddle, listSome } from '../../base/text.ts';
import type { Caller } from '../../kinds/request.ts';
import type { ChangedFile } from '../../tasks/result.ts';
import type { Outcome, Reply } from '../tool.ts';
import { modelVoice } from '../wording/worded.ts';

/** Another bridge's settings, as one of our layers. */
export interface ForeignLayer {
  layer: Config;
  warnings: Warning[];
}

export const OTHER_AGENT = { codex: 'claude', claude: 'codex' } as const;

/** No less than the note that `cutMiddle` puts in. */
const CUT_NOTE_CHARS = 40;

/** A warning for each message that applies. */
export function settingsDiffer(...messages: (string | false | undefined)[]): Warning[] {
  return messages.flatMap((message) => (message ? { code: 'setting_differs', message } : []));
}

export function jsonReply(value: object, isError = false): Reply {
  return { text: JSON.stringify(value, null, 2), isError };
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

/** The start and the end of `text`, in `max` characters with the note between them. */
export function fit(text: string, max: number): string {
  return text.length <= max ? text : cutMiddle(text, Math.max(max - CUT_NOTE_CHARS, 0));
}

export function describeChanges(changed: ChangedFile[] | undefined): string {
  if (!changed) return 'not measured';
  return listSome(changed.map(({ path, change }) => `${path} (${change})`)) || 'none';
}

export function describeFailure({ failure, next = '' }: Outcome): string {
  return `${failure?.message ?? ''} ${next}`.trim();
}

/** Why an agent's CLI cannot be used, for the calling model. */
export function describeFault(fault: Next, { settings }: Caller): string {
  return modelVoice(settings.tools.includes('core'))(fault);
}
