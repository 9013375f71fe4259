import { withDeadline } from '../../base/time.ts';
import type { Approval, Host } from '../../rpc/mcp-server.ts';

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
