import { BridgeError, invalid } from '../../base/errors.ts';
import { ASK_USER, advise, guideModel, type Next } from '../../base/next.ts';
import type { Exit } from '../../base/process.ts';
import { oneLine } from '../../base/text.ts';
import type { Billing } from '../../tasks/result.ts';
import {
  agentError,
  blockedByProvider,
  contextFull,
  crashed,
  modelRefused,
  rateLimited,
} from '../failures.ts';

export const UPDATE_CLAUDE =
  'Run "claude update", or "npm install -g @anthropic-ai/claude-code@latest".';

/** What a run's events said about its failure. */
interface Symptoms {
  text: string;
  errorName?: string;
  status?: number | null;
  resetsAt?: string;
  billing?: Billing;
}

function loginFix(billing?: Billing): Next {
  if (billing === 'api-key' || billing === 'other') {
    return advise`Claude Code is using a key, not a subscription. ${ASK_USER} correct the key, or remove it and run "claude auth login".`;
  }
  return advise`${ASK_USER} run "claude auth login" in a terminal, then try again. A login that is kept in variables gets past Codex only after "npm run setup:codex".`;
}

export function sandboxUnavailable(message: string): BridgeError {
  const next = advise`${ASK_USER} correct that in Claude Code's settings.`;
  return new BridgeError('agent_unavailable', message, next);
}

export function rulesIgnored(): BridgeError {
  return new BridgeError(
    'agent_unavailable',
    "Claude Code has ignored the settings that hold the user's deny rules, so the task was stopped.",
    advise`${ASK_USER} run "claude doctor", and correct the value that it names. If a managed policy allows only its own rules, use Codex.`,
  );
}

export function turnFailure({ text, errorName, status, resetsAt, billing }: Symptoms): BridgeError {
  const message = `Claude failed: ${text}`;
  if (status === 401 || errorName === 'authentication_failed') {
    return new BridgeError('auth', message, loginFix(billing));
  }
  if (status === 429 || errorName === 'rate_limit') return rateLimited(message, resetsAt);
  if (errorName === 'billing_error') {
    return new BridgeError(
      'rate_limited',
      message,
      advise`Do not retry now. The account needs credit. ${guideModel('Tell the user.')}`,
    );
  }
  if (errorName === 'model_not_found') return modelRefused(message);
  if (/prompt is too long|context (window|limit)/i.test(text)) return contextFull(message);
  if (/violate our Usage Policy/i.test(text)) return blockedByProvider(message);
  if (/No conversation found/.test(text)) {
    return new BridgeError(
      'not_found',
      message,
      'Start a new task, and give it the context that it needs.',
    );
  }
  return /sandbox required but unavailable/i.test(text)
    ? sandboxUnavailable(message)
    : agentError(message);
}

/** Claude Code ended with no result, so only its stderr tells why. */
export function earlyExit(exit: Exit, stderr: string): BridgeError {
  const flag = /^error: (?:unknown )?option '(--[\w-]+)/m.exec(stderr)?.[1];
  if (flag) {
    const message = `This Claude Code is too old to be confined: it does not take ${flag} as the bridge needs it.`;
    return new BridgeError('agent_unavailable', message, UPDATE_CLAUDE);
  }
  const schemaFault = /--json-schema is not a valid JSON Schema: (.*)/.exec(stderr)?.[1];
  if (schemaFault) {
    const message = `Claude Code refused "outputSchema": ${oneLine(schemaFault, 300)}.`;
    return invalid(message, 'Use only the keywords of JSON Schema draft 7.');
  }
  return crashed('Claude Code', exit, stderr);
}
