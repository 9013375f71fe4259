import { createInterface } from 'node:readline/promises';
import { type Approval, CANCELLED, type Host } from '../rpc/mcp-server.ts';
import { STOP_SIGNALS } from './serve.ts';

const CLEAR_LINE = '\r\x1b[2K';

/** An agent's text must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

/** The person at the terminal as a host: progress on one line of stderr, questions by y/N, and Ctrl-C to cancel. */
export function terminalHost(): Host & { clear(): void } {
  const { stdin, stderr } = process;
  const stopper = new AbortController();
  const clear = (): void => void (stderr.isTTY && stderr.write(CLEAR_LINE));
  const cancel = (): void => (stopper.signal.aborted ? process.exit(130) : stopper.abort(CANCELLED));
  for (const signal of STOP_SIGNALS) process.on(signal, cancel);
  const ask = async (question: string, signal: AbortSignal): Promise<Approval> => {
    clear();
    const prompt = createInterface({ input: stdin, output: stderr }).on('SIGINT', cancel);
    try {
      return /^y(es)?$/i.test((await prompt.question(`${printable(question)} [y/N] `, { signal })).trim())
        ? 'approved'
        : 'declined';
    } catch {
      return 'unanswered';
    } finally {
      prompt.close();
    }
  };
  return {
    signal: stopper.signal,
    meta: {},
    roots: async () => [],
    progress: (message) =>
      stderr.isTTY && stderr.write(CLEAR_LINE + printable(message).slice(0, (stderr.columns || 80) - 2)),
    ask: stdin.isTTY && stderr.isTTY ? ask : undefined,
    clear,
  };
}
