import { BridgeError } from '../../base/errors.ts';
import { ASK_USER, advise, DOCTOR } from '../../base/next.ts';
import { agentError, isoTime, rateLimited } from '../failures.ts';

export function notLoggedIn(message = 'Codex is not logged in.'): BridgeError {
  return new BridgeError(
    'auth',
    message,
    advise`${ASK_USER} run "codex login" in a terminal, then try again.`,
  );
}

/** Codex passes on the raw body of some HTTP errors. */
function readable(message: string): string {
  try {
    const body = JSON.parse(message);
    const inner = body.error?.message ?? body.message ?? body.detail;
    return typeof inner === 'string' ? inner : JSON.stringify(body);
  } catch {
    return message;
  }
}

/** Codex gives the reset time only in words, in local time, and with no date when it is today. */
function resetTime(message: string): string | undefined {
  const [, date, time] =
    /try again at (?:(\w+ \d+\w\w, \d{4}) )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  if (!time) return undefined;
  return isoTime(
    Date.parse(`${date?.replace(/(\d)[a-z]{2},/, '$1,') ?? new Date().toDateString()} ${time}`) /
      1000,
  );
}

/** Types a failed turn. `info` is Codex's error code, in the spelling of either transport. */
export function turnFailure(rawMessage: string, info: unknown): BridgeError {
  const code = JSON.stringify(info ?? '')
    .replaceAll('_', '')
    .toLowerCase();
  const message = `Codex failed: ${readable(rawMessage)}`;
  if (/unauthorized|:401\b/.test(code) || /\b401 Unauthorized/.test(rawMessage))
    return notLoggedIn(message);
  if (/usagelimit|ratelimit|:429\b/.test(code) || /\b429 Too Many/.test(rawMessage)) {
    return rateLimited(message, resetTime(rawMessage));
  }
  return agentError(message);
}

export function sandboxUnavailable(reason: string): BridgeError {
  return new BridgeError(
    'agent_unavailable',
    `Codex's sandbox cannot start on this machine: ${reason}`,
    advise`Run ${DOCTOR} for the fix. Where it cannot be fixed, the user may set "unsandboxed": true in the bridge's config.json.`,
  );
}

export function sandboxNarrowed(): BridgeError {
  return new BridgeError(
    'agent_unavailable',
    'Codex lowered this write task to a read-only sandbox, so no turn was started.',
    'On Windows, start Codex once and set up its sandbox; elsewhere, look for a managed Codex policy. Or run the task read-only.',
  );
}
