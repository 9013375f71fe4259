import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import { ancestors } from '../base/paths.ts';
import { type Approval, CANCELLED, type Host } from '../rpc/mcp-server.ts';
import { isRepositoryRoot } from '../workspace/git.ts';
import { EXIT_CANCELLED } from './render.ts';
import { STOP_SIGNALS } from './serve.ts';

const CLEAR_LINE = '\r\x1b[2K';
const WRAP_OFF = '\x1b[?7l';
const WRAP_ON = '\x1b[?7h';

/** An agent's text must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

/** Ctrl-D and an aborted `signal` both leave the question unanswered. */
async function askOnce(
  question: string,
  signal: AbortSignal,
  onInterrupt: () => void,
): Promise<Approval> {
  if (signal.aborted || process.stdin.readableEnded) return 'unanswered';
  const prompt = createInterface({ input: process.stdin, output: process.stderr }).on(
    'SIGINT',
    onInterrupt,
  );
  try {
    const closed = once(prompt, 'close').then(() => undefined);
    const reply = await Promise.race([
      prompt.question(`${printable(question)} [y/N] `, { signal }),
      closed,
    ]);
    if (reply !== undefined) return /^y(es)?$/i.test(reply.trim()) ? 'approved' : 'declined';
    process.stderr.write('\n');
    return 'unanswered';
  } catch {
    return 'unanswered';
  } finally {
    prompt.close();
  }
}

/** The person at the terminal as a host: progress on one line of stderr, questions by y/N, and Ctrl-C to cancel. */
export function terminalHost(): Host & { clear(): void } {
  const { stdin, stderr } = process;
  const stopper = new AbortController();
  let questions: Promise<unknown> = Promise.resolve();
  let isAsking = false;
  // With wrapping off, a line of any width stays one line, which the next can replace.
  const status = (line: string): void => {
    if (stderr.isTTY && !isAsking)
      stderr.write(`${CLEAR_LINE}${WRAP_OFF}${printable(line)}${WRAP_ON}`);
  };
  const cancel = (): void => {
    if (stopper.signal.aborted) process.exit(EXIT_CANCELLED);
    stopper.abort(CANCELLED);
    status('Stopping');
  };
  for (const signal of STOP_SIGNALS) process.on(signal, cancel);
  // A closed terminal must not end the process before its task is wound up.
  stderr.on('error', () => {});
  const ask = (question: string, signal: AbortSignal): Promise<Approval> => {
    const answer = questions.then(async () => {
      status('');
      isAsking = true;
      const approval = await askOnce(question, signal, cancel);
      isAsking = false;
      return approval;
    });
    questions = answer;
    return answer;
  };
  return {
    signal: stopper.signal,
    meta: {},
    isTerminal: true,
    // From a sub-folder, a person still means the tasks of the whole repository.
    roots: async () => ancestors(process.cwd()).filter(isRepositoryRoot).slice(0, 1),
    progress: status,
    ask: stdin.isTTY && stderr.isTTY ? ask : undefined,
    clear: () => status(''),
  };
}
