// Where nobody can be asked, Codex itself refuses to leave its sandbox. It tells its client nothing
// of that, so those refusals are read from the thread's file.

import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { advise, type Next } from '../../base/next.ts';
import { isObject, parseOrUndefined } from '../../base/schema.ts';
import { patchedIn } from './tool-calls.ts';

/**
 * Codex asks about any `rm -f`, even inside the grant. Under "on-request", that looks exactly like a
 * request to leave the sandbox. Under this policy it never asks for that, so a yes is safe.
 */
export const STAY_IN_SANDBOX = {
  granular: { sandbox_approval: false, rules: false, mcp_elicitations: true },
};

const REFUSED_COMMAND =
  /cannot ask for escalated permissions|rm -f style commands are not permitted/;
const FORCED_REMOVAL = /\brm +(-\w+ +)*(-\w*f|--force)/;
const REFUSED_PATCH = /patch rejected: writing/;

/** A managed policy can replace the one that was asked for, so the thread's own word counts. */
export function staysInSandbox(policy: unknown): boolean {
  const granular = isObject(policy) && policy.granular;
  return isObject(granular) && granular.sandbox_approval === false && granular.rules === false;
}

/** `call` is JSON, a patch, or in code mode a script that holds either. */
function refusalOf(call: string, output: string): string | undefined {
  if (REFUSED_PATCH.test(output) && call.includes('*** Begin Patch'))
    return `edit: ${patchedIn(call).join(', ')}`;
  // A command that ran may well print those words.
  if (!REFUSED_COMMAND.test(output) || /Process exited with code|exit_code/.test(output))
    return undefined;
  const quoted = /\bcmd"?:\s*("(?:[^"\\]|\\.)*")/.exec(call)?.[1];
  return `run: ${parseOrUndefined(quoted ?? '') ?? call}`;
}

/** What Codex has refused since its thread's file had `start` bytes. */
export async function refusalsSince(path: string, start: number): Promise<string[]> {
  const calls = new Map<unknown, string>();
  const refusals: string[] = [];
  for await (const line of createInterface({ input: createReadStream(path, { start }) })) {
    const entry = parseOrUndefined(line);
    if (!isObject(entry) || entry.type !== 'response_item' || !isObject(entry.payload)) continue;
    const { call_id: id, arguments: json, input, output } = entry.payload;
    const call = json ?? input;
    if (typeof call === 'string') calls.set(id, call);
    if (output === undefined) continue;
    const refusal = refusalOf(calls.get(id) ?? '', JSON.stringify(output));
    calls.delete(id);
    if (refusal) refusals.push(refusal);
  }
  return refusals;
}

export function adviseOnDeclined(declined: string[], usual: Next): Next {
  if (declined.some((what) => FORCED_REMOVAL.test(what)))
    return 'Codex runs "rm -f" only with an approval here. Ask it to use "rm -r".';
  return advise`${usual} Leaving the sandbox can be approved only in an interactive foreground Codex task that was granted all of its folder.`;
}
