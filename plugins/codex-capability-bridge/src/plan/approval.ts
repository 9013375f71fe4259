import type { DenialGap } from '../access/denials/rules.ts';
import { configFileIn, type Settings } from '../base/config.ts';
import { BridgeError, denied } from '../base/errors.ts';
import { advise, guideModel } from '../base/next.ts';
import { paragraphs } from '../base/text.ts';
import { withDeadline } from '../base/time.ts';
import type { Approval, Host } from '../rpc/mcp-server.ts';

/** A question that nobody answers must not keep a task waiting for ever. */
const APPROVAL_LIMIT_MS = 10 * 60_000;

export async function askUser(
  { ask }: Host,
  question: string,
  signal: AbortSignal,
): Promise<Approval> {
  if (!ask || signal.aborted) return 'unanswered';
  return withDeadline(signal, APPROVAL_LIMIT_MS, new Error('Nobody answered.'), (limited) =>
    ask(question, limited),
  );
}

export interface ApprovalNeed {
  what: string;
  /** It goes before the question. */
  why?: string;
  cwd: string;
  /** The refusal where nobody answers, if it is not the policy that asks. */
  ifUnanswered?: BridgeError;
}

/** Returns only if no approval is needed, or the user has given it. */
export async function obtainApproval(need: ApprovalNeed | undefined, host: Host): Promise<void> {
  if (!need) return;
  const { what, why, cwd } = need;
  const answer = await askUser(host, paragraphs([why, `Allow ${what} in ${cwd}?`]), host.signal);
  if (answer === 'approved') return;
  if (answer === 'declined') {
    throw denied(
      `The user did not allow ${what}. ${why ?? ''}`.trim(),
      advise`Nothing was started. ${guideModel('Do not try again. Ask the user what to do instead.')}`,
    );
  }
  if (need.ifUnanswered) throw need.ifUnanswered;
  throw new BridgeError(
    'approval_required',
    `The policy needs the user to allow ${what}, and nobody could be asked here.`,
    'Run it read-only, or from an interactive session or terminal. The user can switch policy.requireApproval off.',
  );
}

/** What the user must allow before a task runs without one of their denials. */
export function approvalOfGap(
  { message, cure }: DenialGap,
  cwd: string,
  settings: Settings,
): ApprovalNeed | undefined {
  if (settings.allowUnenforcedDenials) return undefined;
  return {
    what: 'a task that is not held to all of the deny rules',
    why: message,
    cwd,
    ifUnanswered: denied(
      message,
      `${cure} To run without it, the user can set "allowUnenforcedDenials": true in ${configFileIn(settings.home)}.`,
    ),
  };
}
