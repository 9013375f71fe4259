import { writeFileSync } from 'node:fs';
import { BridgeError } from '../../base/errors.ts';
import { formatCount, LIMITS } from '../../base/limits.ts';
import { Child } from '../../base/process.ts';
import { removeFile } from '../../base/removal.ts';
import { orAbort } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import { waits } from '../../base/waits.ts';
import { makePlaceholderFolders } from '../../checkout/placeholders.ts';
import { LineReader } from '../../rpc/lines.ts';
import type { Steer } from '../../tasks/inbox.ts';
import type { Emit, Session, Supervisor, Terms, Turn, TurnInput } from '../agent.ts';
import { agentError } from '../failures.ts';
import { SteerQueue } from '../steers.ts';
import { ClaudeEvents } from './events.ts';
import { earlyExit } from './failures.ts';
import { type ClaudeLaunch, planLaunch } from './launch.ts';
import { LentShell } from './lent-shell.ts';
import { steerMessage, userMessage } from './message.ts';
import { Questions } from './questions.ts';
import { Requests } from './requests.ts';
import { closedByShell } from './shell.ts';
import { refuseIfOpen } from './terminal.ts';

/** After its result, Claude Code still has the thread to save. */
const EXIT_GRACE_MS = 2000;

function feed(child: Child, events: ClaudeEvents, requests: Requests): void {
  const follow = (line: string): void => {
    try {
      const event = JSON.parse(line);
      if (event.type !== 'control_request') events.follow(event);
      else
        void requests
          .answer(event.request_id, event.request)
          .then((reply) => child.process.stdin.write(reply));
    } catch (error) {
      trace('skipped a line from Claude', error);
    }
  };
  const limit = LIMITS.agentLineBytes;
  const lines = new LineReader(limit, follow, ({ bytes }) =>
    events.finish(
      agentError(
        `Claude sent a line of ${formatCount(bytes)} bytes; the limit is ${formatCount(limit)}.`,
      ),
    ),
  );
  child.process.stdout.on('data', (chunk: Buffer) => lines.push(chunk));
  void child.exited.then((exit) => {
    lines.flush();
    events.finish(earlyExit(exit, child.stderr));
  });
}

class NoLentShell extends Error {}

/** Each turn is one `claude -p`, which resumes the thread of the turn before. */
export class ClaudeSession implements Session {
  readonly keepsProcess = false;
  private threadId?: string;
  private writtenFiles: string[] = [];
  private steers = new SteerQueue();
  /** Why Codex's sandbox cannot serve this task, once that is known. */
  private lendingFault?: string;

  constructor(
    private readonly terms: Terms,
    private readonly supervisor: Supervisor,
  ) {
    this.threadId = terms.threadId;
  }

  async turn(input: TurnInput, emit: Emit): Promise<void> {
    this.steers = new SteerQueue();
    const turn = { ...this.terms, ...input, threadId: this.threadId };
    await this.attempt(turn, emit).catch((error) => {
      if (!(error instanceof NoLentShell)) throw error;
      this.lendingFault = error.message;
      return this.attempt(turn, emit);
    });
  }

  private async lendShell({ secretFiles }: ClaudeLaunch): Promise<LentShell> {
    this.supervisor.enterPhase('handshake', waits().startupMs * 2);
    return LentShell.open(this.terms, this.supervisor, secretFiles).catch((error) => {
      this.supervisor.signal.throwIfAborted();
      throw error instanceof BridgeError ? new NoLentShell(error.message) : error;
    });
  }

  /** Claude Code starts up while the sandbox is proved, and gets its prompt only then. */
  private async attempt(turn: Turn, emit: Emit): Promise<void> {
    const { signal, onSpawn, enterPhase, ready, canAnswer: mayAsk } = this.supervisor;
    const launch = await planLaunch(turn, signal, { mayAsk, lendingFault: this.lendingFault });
    if (turn.threadId) refuseIfOpen(turn.threadId, launch.env);
    const message = userMessage(turn, mayAsk);
    signal.throwIfAborted();
    emit({ type: 'session', transport: launch.transport, billing: launch.billing });
    for (const warning of launch.warnings) emit({ type: 'warning', ...warning });
    this.writtenFiles = launch.files.map(([path]) => path);
    for (const [path, text] of launch.files) writeFileSync(path, text, { mode: 0o600 });
    const child = new Child(launch.command, { cwd: turn.access.cwd, env: launch.env, onSpawn });
    const control = { ...this.supervisor, emit };
    const questions = new Questions(control);
    const requests = new Requests(launch, questions);
    const events = new ClaudeEvents(turn.access.cwd, launch, control, requests.ran);
    feed(child, events, requests);
    try {
      enterPhase('snapshot');
      await orAbort(Promise.race([ready, events.finished]), signal);
      if (launch.hasLentShell) requests.shell = await this.lendShell(launch);
      else if (launch.tools.includes('Bash')) makePlaceholderFolders(closedByShell(turn.access));
      enterPhase('handshake', waits().startupMs * 2);
      child.process.stdin.write(requests.opening + message);
      void events.started.then(() =>
        this.steers.open((steer) => {
          if (!questions.take(steer) && events.expect(steer.id))
            child.process.stdin.write(steerMessage(steer));
        }),
      );
      await orAbort(events.finished, signal);
    } finally {
      await Promise.all([
        child.stop(events.hasResult ? EXIT_GRACE_MS : 0),
        requests.shell?.close(),
      ]);
      if (!turn.isEphemeral) this.threadId = events.threadId ?? this.threadId;
      const ignored = /Unknown --effort value.*/.exec(child.stderr)?.[0];
      if (ignored) emit({ type: 'warning', code: 'effort_ignored', message: ignored });
    }
  }

  steer(steer: Steer): void {
    this.steers.add(steer);
  }

  /** The settings file may hold the user's key. */
  async close(): Promise<void> {
    for (const path of this.writtenFiles) removeFile(path);
  }
}
