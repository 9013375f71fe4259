import { writeFileSync } from 'node:fs';
import { formatCount, LIMITS } from '../../base/limits.ts';
import { Child } from '../../base/process.ts';
import { removeFile } from '../../base/removal.ts';
import { orAbort } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import { waits } from '../../base/waits.ts';
import { makePlaceholderFolders } from '../../checkout/placeholders.ts';
import { LineReader } from '../../rpc/lines.ts';
import type { Steer } from '../../tasks/inbox.ts';
import type { Emit, Session, Supervisor, Terms, TurnInput } from '../agent.ts';
import { agentError } from '../failures.ts';
import { SteerQueue } from '../steers.ts';
import { ClaudeEvents } from './events.ts';
import { earlyExit } from './failures.ts';
import { planLaunch } from './launch.ts';
import { steerMessage, userMessage } from './message.ts';
import { closedByShell } from './shell.ts';
import { refuseIfOpen } from './terminal.ts';

/** After its result, Claude Code still has the thread to save. */
const EXIT_GRACE_MS = 2000;

function feed(child: Child, events: ClaudeEvents): void {
  const follow = (line: string): void => {
    try {
      events.follow(JSON.parse(line));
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

/** Each turn is one `claude -p`, which resumes the thread of the turn before. */
export class ClaudeSession implements Session {
  readonly keepsProcess = false;
  private threadId?: string;
  private writtenFiles: string[] = [];
  private steers = new SteerQueue();

  constructor(
    private readonly terms: Terms,
    private readonly supervisor: Supervisor,
  ) {
    this.threadId = terms.threadId;
  }

  async turn(input: TurnInput, emit: Emit): Promise<void> {
    const { signal, onSpawn, enterPhase, ready } = this.supervisor;
    this.steers = new SteerQueue();
    const turn = { ...this.terms, ...input, threadId: this.threadId };
    const launch = await planLaunch(turn, signal);
    if (turn.threadId) refuseIfOpen(turn.threadId, launch.env);
    const message = userMessage(turn);
    signal.throwIfAborted();
    emit({ type: 'session', transport: launch.transport, billing: launch.billing });
    for (const warning of launch.warnings) emit({ type: 'warning', ...warning });
    this.writtenFiles = launch.files.map(([path]) => path);
    for (const [path, text] of launch.files) writeFileSync(path, text, { mode: 0o600 });
    const child = new Child(launch.command, { cwd: turn.access.cwd, env: launch.env, onSpawn });
    const events = new ClaudeEvents(turn.access.cwd, launch, { ...this.supervisor, emit });
    feed(child, events);
    try {
      enterPhase('snapshot');
      await orAbort(Promise.race([ready, events.finished]), signal);
      if (launch.tools.includes('Bash')) makePlaceholderFolders(closedByShell(turn.access));
      enterPhase('handshake', waits().startupMs * 2);
      child.process.stdin.write(message);
      void events.started.then(() =>
        this.steers.open((steer) => {
          if (events.expect(steer.id)) child.process.stdin.write(steerMessage(steer));
        }),
      );
      await orAbort(events.finished, signal);
    } finally {
      await child.stop(events.hasResult ? EXIT_GRACE_MS : 0);
      this.threadId = events.threadId ?? this.threadId;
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
