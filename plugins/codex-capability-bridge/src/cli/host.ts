import { ancestors } from '../base/paths.ts';
import { STOP_SIGNALS } from '../base/process.ts';
import { isRepositoryRoot } from '../git/repository.ts';
import { CANCELLED, type Host } from '../rpc/mcp-server.ts';
import type { TaskEvent } from '../tasks/events.ts';
import { LiveView } from './live-view.ts';
import { askInWords, askYesOrNo, type Prompt, readReply } from './prompts.ts';
import { EXIT_CANCELLED } from './render.ts';

export interface TerminalHost extends Host {
  view: LiveView;
}

/** From a sub-folder, a person still means the tasks of the whole repository. */
export async function terminalRoots(): Promise<string[]> {
  return ancestors(process.cwd()).filter(isRepositoryRoot).slice(0, 1);
}

/** The person at the terminal as a host: the task live on stderr, questions at a prompt, and Ctrl-C to cancel. */
export function terminalHost(): TerminalHost {
  const { stdin, stderr } = process;
  const canAsk = stdin.isTTY && stderr.isTTY;
  const stopper = new AbortController();
  const view = new LiveView(stderr);
  const cancel = (): void => {
    if (stopper.signal.aborted) process.exit(EXIT_CANCELLED);
    stopper.abort(CANCELLED);
    view.setActivity('Stopping');
  };
  for (const signal of STOP_SIGNALS) process.on(signal, cancel);
  // A closed terminal must not end the process before its task is wound up.
  stderr.on('error', () => {});

  // A person is asked one thing at a time.
  let lastReply: Promise<string | undefined> = Promise.resolve(undefined);
  const promptUntil =
    (signal: AbortSignal): Prompt =>
    (question) => {
      lastReply = lastReply.then(() => view.pausedFor(() => readReply(question, signal, cancel)));
      return lastReply;
    };
  const asking: Pick<Host, 'ask' | 'askForText'> = {
    ask: (question, signal) => askYesOrNo(promptUntil(signal), question),
    askForText: (question, options, signal) => askInWords(promptUntil(signal), question, options),
  };
  const watch = (event: TaskEvent): void => {
    const comesAsPrompt = canAsk && event.type === 'question';
    if (!comesAsPrompt) view.add(event);
  };
  return {
    signal: stopper.signal,
    meta: {},
    isTerminal: true,
    roots: terminalRoots,
    progress: (what) => view.setActivity(what),
    watch: stderr.isTTY ? watch : undefined,
    ...(canAsk && asking),
    view,
  };
}
