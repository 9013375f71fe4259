// What the toolsets of other bridges have in common.
import type { Config } from '../../base/config.ts';
import { type BridgeError, denied, type Warning } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { isInsideAny, realPath } from '../../base/paths.ts';
import { cutMiddle, listSome } from '../../base/text.ts';
import type { Caller } from '../../delegation/request.ts';
import type { ChangedFile } from '../../tasks/result.ts';
import type { Outcome, Reply } from '../tool.ts';

/** Another bridge's settings, as one of our layers. */
export interface ForeignLayer {
  layer: Config;
  warnings: Warning[];
}

export const AGENT_LABELS = { codex: 'Codex', claude: 'Claude' } as const;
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

/** The pipeline's advice names core tools, which a caller of these toolsets may not have. */
export function nextStep({ next = '' }: Outcome, caller?: Caller): string {
  const namesCoreTool = /_bridge_(task|doctor)|continue_\w+_task/.test(next);
  if (!namesCoreTool || !caller || caller.settings.tools.includes('core')) return next;
  return `${next} (Those tools need "core" in --tools. In a terminal, see "codex-bridge --help".)`;
}

export function describeFailure(outcome: Outcome, caller?: Caller): string {
  return `${outcome.failure?.message ?? ''} ${nextStep(outcome, caller)}`.trim();
}

/** In both bridges a list of roots is a limit, where ours adds to the project. `source` is where the user keeps it. */
export async function checkListedRoots(
  folder: string,
  { settings, roots }: Caller,
  source: string,
): Promise<void> {
  const listed = settings.allowedRoots;
  const refuse = (message: string): BridgeError =>
    denied(message, `The user can list the project's folder in ${source}.`);
  if (listed.length === 0) throw refuse('There is no allowed root, so every call is refused.');
  const { cwd } = await roots.workingFolder(folder);
  const [present, gone] = [listed.filter(isFolder), listed.filter((root) => !isFolder(root))];
  if (isInsideAny(present.map(realPath), cwd)) return;
  const loss = gone.length > 0 ? ` These roots no longer exist: ${gone.join(', ')}.` : '';
  throw refuse(
    `The folder ${cwd} is outside the allowed roots: ${present.join(', ') || 'none is left'}.${loss}`,
  );
}
