import { BridgeError, denied } from '../../base/errors.ts';
import { ASK_USER, advise, DOCTOR } from '../../base/next.ts';
import {
  agentError,
  blockedByProvider,
  contextFull,
  isoTime,
  modelRefused,
  rateLimited,
} from '../failures.ts';

export const CODEX_LOGGED_OUT = { detail: 'Codex is not logged in.', fix: 'Run "codex login".' };

export function notLoggedIn(message = CODEX_LOGGED_OUT.detail): BridgeError {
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

/** A failure that Codex does not retry, although it often passes within seconds. */
export class PassingFailure extends BridgeError {
  constructor({ failure, next }: BridgeError) {
    super(failure.kind, failure.message, next, { resetsAt: failure.resetsAt });
  }
}

/** Types a failed turn. `info` is Codex's error code, in the spelling of either transport. */
export function turnFailure(rawMessage: string, info: unknown): BridgeError {
  const code = JSON.stringify(info ?? '')
    .replaceAll('_', '')
    .toLowerCase();
  const message = `Codex failed: ${readable(rawMessage)}`;
  if (/unauthorized|:401\b/.test(code) || /\b401 Unauthorized/.test(rawMessage))
    return notLoggedIn(message);
  // Codex gives this the code of a usage limit.
  if (/usagenotincluded/.test(code) || /to use Codex with your ChatGPT plan/i.test(rawMessage)) {
    const next = advise`This ChatGPT plan has no Codex, so waiting will not help. ${ASK_USER} upgrade it, or run "codex login" with another account or an API key.`;
    return new BridgeError('auth', message, next);
  }
  if (/(cyber|bio|misalignment)policy/.test(code)) return blockedByProvider(message);
  if (/contextwindowexceeded/.test(code)) return contextFull(message);
  if (/modelnotfound/.test(code)) return modelRefused(message);
  if (/usagelimit|spendlimit|budget/.test(code) || /quota|usage limit/i.test(rawMessage))
    return rateLimited(message, resetTime(rawMessage));
  if (/ratelimit|:429\b/.test(code) || /\b429 Too Many/.test(rawMessage))
    return new PassingFailure(rateLimited(message, resetTime(rawMessage)));
  const isOverloaded = /overloaded|flexunavailable|capacityunavailable/.test(code);
  return isOverloaded ? new PassingFailure(agentError(message)) : agentError(message);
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
    advise`Run ${DOCTOR}, and look for a managed Codex policy. Or run the task read-only.`,
  );
}

export function brokenConfig(reason: string): BridgeError {
  return new BridgeError(
    'agent_error',
    `Codex cannot read its config: ${reason.replace(/^Codex refused \S+ /, '')}`,
    "Correct what the message names in Codex's config.toml.",
  );
}

export function refusedByPolicy(isReadOnlyRefused: boolean): BridgeError {
  const where = 'by allowed_permission_profiles or allowed_sandbox_modes in requirements.toml';
  return isReadOnlyRefused
    ? denied(
        `Codex's managed policy allows no read-only sandbox, ${where}. Each task would get more than its grant.`,
        advise`${ASK_USER} have their administrator allow ":read-only".`,
      )
    : denied(
        `Codex's managed policy refuses the sandbox that would enforce this grant, ${where}.`,
        'Run it read-only and with no checks, and ask for the change as a patch in the answer. Only an administrator can change that policy.',
      );
}

export function stoppedByHook(event: string, reason: string): BridgeError {
  return denied(
    `A ${event} hook in Codex's settings stopped the turn: ${reason}`,
    'Change the task so that the hook lets it pass. Only the user can change the hook.',
  );
}
