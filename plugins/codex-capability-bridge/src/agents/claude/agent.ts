import { writeFileSync } from 'node:fs';
import { formatCount, LIMITS } from '../../base/limits.ts';
import { Child } from '../../base/process.ts';
import { orAbort } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import { waits } from '../../base/waits.ts';
import { LineReader } from '../../rpc/lines.ts';
import type { Agent } from '../agent.ts';
import { agentError } from '../failures.ts';
import { ClaudeEvents } from './events.ts';
import { earlyExit } from './failures.ts';
import { planLaunch } from './launch.ts';
import { claudeLogin } from './login.ts';
import { userMessage } from './message.ts';
import { CLAUDE_STAND_INS } from './shell.ts';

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

export const claudeAgent: Agent = {
  standIns: CLAUDE_STAND_INS,

  async describe(turn, signal) {
    const { command, transport, model, billing, warnings, claude, env } = await planLaunch(
      turn,
      signal,
    );
    if (billing !== 'subscription') return { command, transport, model, billing, warnings };
    // With no key in sight, only Claude Code knows what login it has stored.
    const login = await claudeLogin(claude, env);
    if (login.loggedIn) return { command, transport, model, billing: login.billing, warnings };
    const loggedOut = {
      code: 'logged_out',
      message: 'Claude Code is not logged in. Run "claude auth login".',
    };
    return { command, transport, model, warnings: [...warnings, loggedOut] };
  },

  async runTurn(turn, control) {
    const { log, signal, onSpawn } = control;
    const { command, transport, billing, warnings, env, tools, files } = await planLaunch(
      turn,
      signal,
    );
    const message = userMessage(turn);
    signal.throwIfAborted();
    Object.assign(log, { transport, billing });
    log.warnings.push(...warnings);
    for (const [path, text] of files) writeFileSync(path, text, { mode: 0o600 });
    const child = new Child(command, { cwd: turn.access.cwd, env, onSpawn });
    const events = new ClaudeEvents(turn.access.cwd, tools, control);
    feed(child, events);
    try {
      control.enterPhase('snapshot');
      await orAbort(Promise.race([control.ready, events.finished]), signal);
      control.enterPhase('handshake', waits().startupMs * 2);
      child.process.stdin.end(message);
      await orAbort(events.finished, signal);
    } finally {
      await child.stop(events.hasResult ? EXIT_GRACE_MS : 0);
      const ignored = /Unknown --effort value.*/.exec(child.stderr)?.[0];
      if (ignored) log.warnings.push({ code: 'effort_ignored', message: ignored });
    }
  },
};
