import type { JsonObject } from '../../base/schema.ts';
import { settlesWithin } from '../../base/time.ts';
import type { Turn, TurnControl } from '../agent.ts';
import { AppEvents } from './app-events.ts';
import type { Connection } from './connection.ts';
import { sandboxNarrowed } from './failures.ts';
import { checkSandbox, hasSandboxStarted, preflight } from './preflight.ts';
import type { Profile } from './profile.ts';

/** Opening a thread waits for those of the user's MCP servers that are required. */
const THREAD_LIMIT_MS = 120_000;
const INTERRUPT_MS = 300;
/** By then Codex has sent its request, and the check no longer competes with it for the processor. */
const RECHECK_AFTER_MS = 500;

function inputOf({ notes, task, skill, images }: Turn): JsonObject[] {
  return [
    ...(notes ? [{ type: 'text', text: notes }] : []),
    { type: 'text', text: task },
    ...(skill ? [{ type: 'skill', name: skill.name, path: skill.path }] : []),
    ...(skill?.plugin
      ? [{ type: 'mention', name: skill.plugin.split('@')[0], path: `plugin://${skill.plugin}` }]
      : []),
    ...images.map((path) => ({ type: 'localImage', path })),
  ];
}

/** Codex lowers a sandbox that it cannot enforce without a word, as on Windows. Only this notification shows it. */
async function refuseIfNarrowed(codex: Connection, params: JsonObject): Promise<void> {
  let sandbox: unknown;
  const reported = new Promise<void>((resolve) => {
    codex.handlers.notification = (method, { threadSettings }) => {
      if (method !== 'thread/settings/updated') return;
      sandbox = (threadSettings as { sandboxPolicy?: JsonObject }).sandboxPolicy?.type;
      resolve();
    };
  });
  if (await codex.ask('thread/settings/update', params))
    await codex.whileOpen(settlesWithin(reported, 2000));
  if (sandbox === 'readOnly') throw sandboxNarrowed();
}

export async function runOverAppServer(
  codex: Connection,
  turn: Turn,
  profile: Profile,
  control: TurnControl,
): Promise<void> {
  const { access, model, effort, outputSchema } = turn;
  const openThread = async (): Promise<{ thread: { id: string }; model: string }> => {
    const config = await preflight(codex, turn, control);
    control.enterPhase('thread', THREAD_LIMIT_MS);
    // A thread that starts able to write makes Codex mark the project as trusted in the user's config.toml.
    const settings = {
      cwd: access.cwd,
      model,
      config,
      sandbox: 'read-only',
      approvalsReviewer: 'user',
    };
    const params = { ...settings, approvalPolicy: turn.tuning.approvalPolicy ?? 'on-request' };
    return turn.threadId
      ? codex.request('thread/resume', { ...params, threadId: turn.threadId, excludeTurns: true })
      : codex.request('thread/start', params);
  };
  const isCheckedFirst = !hasSandboxStarted();
  const [opened] = await Promise.all([
    openThread(),
    isCheckedFirst && checkSandbox(codex, turn, control),
  ]);
  const threadId = opened.thread.id;
  control.enterPhase('snapshot');
  await codex.whileOpen(control.ready);

  control.enterPhase('thread', THREAD_LIMIT_MS);
  const sandbox = access.isSandboxed
    ? { permissions: profile.name }
    : { sandboxPolicy: { type: 'dangerFullAccess' } };
  if (access.writable.length > 0) await refuseIfNarrowed(codex, { threadId, ...sandbox });

  const events = new AppEvents(threadId, access.cwd, control);
  codex.handlers = events;
  Object.assign(control.log, { threadId, model: opened.model });
  control.enterPhase('turn');
  control.report('Codex is thinking');
  // A sandbox that has started before is checked again while the model works. A broken one runs no command meanwhile.
  const recheck = isCheckedFirst
    ? undefined
    : setTimeout(() => checkSandbox(codex, turn, control).catch(events.fail), RECHECK_AFTER_MS);
  try {
    const started = codex.request('turn/start', {
      threadId,
      input: inputOf(turn),
      model,
      effort,
      outputSchema,
      ...sandbox,
    });
    await codex.whileOpen(Promise.all([started, events.finished]));
    control.onAnswered();
  } finally {
    clearTimeout(recheck);
    // The interrupt goes into the thread's history, so that a follow-up knows the turn was cut short.
    const turnId = events.runningTurnId;
    if (turnId && codex.isOpen) {
      await settlesWithin(codex.lastWord('turn/interrupt', { threadId, turnId }), INTERRUPT_MS);
    }
  }
}
