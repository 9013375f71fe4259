import { hasKind } from '../../base/errors.ts';
import { targetStats } from '../../base/files.ts';
import type { JsonObject } from '../../base/schema.ts';
import { deferred, settlesWithin } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import type { Steer } from '../../tasks/inbox.ts';
import type { Turn, TurnControl } from '../agent.ts';
import { type SteerQueue, steerText } from '../steers.ts';
import { AppEvents } from './app-events.ts';
import { AppRequests } from './app-requests.ts';
import type { Connection } from './connection.ts';
import { sandboxNarrowed } from './failures.ts';
import { addToHistory } from './history.ts';
import { reviewThreadSettings, startReview, withFindings } from './native-review.ts';
import { preflight } from './preflight.ts';
import { type Profile, READ_ONLY } from './profile.ts';
import type { OpenedThread, SandboxChoice } from './protocol.ts';
import { refusalsSince, STAY_IN_SANDBOX, staysInSandbox } from './refusals.ts';
import { Reporter } from './reporter.ts';
import { type Candidate, chooseSandbox, isSandboxManaged } from './sandbox-choice.ts';
import { strictSchema } from './strict-schema.ts';
import { releaseThread } from './terminal.ts';
import { ToolCalls } from './tool-calls.ts';

/** Opening a thread waits for those of the user's MCP servers that are required. */
const THREAD_LIMIT_MS = 120_000;
const INTERRUPT_MS = 300;
const SETTINGS_WAIT_MS = 2000;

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

/**
 * Codex lowers a sandbox that it cannot enforce without a word, as on Windows. Only the
 * notification of the new settings shows it.
 */
async function refuseIfNarrowed(
  codex: Connection,
  threadId: string,
  sandbox: SandboxChoice,
): Promise<void> {
  const reported = deferred<unknown>();
  const notification = (method: string, { threadSettings }: JsonObject): void => {
    if (method !== 'thread/settings/updated') return;
    reported.resolve((threadSettings as SandboxChoice).sandboxPolicy?.type);
  };
  const isReported = await codex.listening({ notification }, async () => {
    const isUpdated = await codex.ask('thread/settings/update', { threadId, ...sandbox });
    return isUpdated && codex.whileOpen(settlesWithin(reported.promise, SETTINGS_WAIT_MS));
  });
  if (isReported && (await reported.promise) === 'readOnly') throw sandboxNarrowed();
}

async function openThread(
  codex: Connection,
  turn: Turn,
  control: TurnControl,
  profile?: Profile,
): Promise<OpenedThread> {
  const config = { ...(await preflight(codex, turn, control.emit)), ...profile?.config };
  control.enterPhase('thread', THREAD_LIMIT_MS);
  const settings = {
    cwd: turn.access.cwd,
    model: turn.model,
    config,
    // A thread that starts able to write makes Codex trust the project, in the user's config.toml.
    sandbox: 'read-only',
    approvalsReviewer: 'user',
    ...(turn.isNativeReview && (await reviewThreadSettings(codex, turn, config))),
  } as const;
  const open = (approvalPolicy: string | JsonObject): Promise<OpenedThread> =>
    turn.threadId && !turn.isNativeReview
      ? codex.request('thread/resume', {
          ...settings,
          approvalPolicy,
          threadId: turn.threadId,
          excludeTurns: true,
        })
      : codex.request('thread/start', { ...settings, approvalPolicy, ephemeral: turn.isEphemeral });
  const { approvalPolicy = 'on-request' } = turn.tuning;
  if (approvalPolicy !== 'on-request' || control.canAsk || !turn.access.isSandboxed)
    return open(approvalPolicy);
  // An older Codex, or a managed policy, may refuse it.
  return open(STAY_IN_SANDBOX).catch((error) => {
    if (!hasKind(error, 'agent_error')) throw error;
    return open(approvalPolicy);
  });
}

async function named(codex: Connection, turn: Turn, opened: OpenedThread): Promise<OpenedThread> {
  if (turn.threadName && !turn.threadId && !turn.isEphemeral)
    await codex.ask('thread/name/set', { threadId: opened.thread.id, name: turn.threadName });
  return opened;
}

/** A steer that Codex refuses, as after the turn's end, gets no receipt. */
function sendSteer(
  codex: Connection,
  threadId: string,
  expectedTurnId: string,
  steer: Steer,
): void {
  const { id, questions } = steer;
  const text = questions?.length ? steerText(steer) : steer.text;
  const input = [{ type: 'text', text }];
  codex
    .request('turn/steer', { threadId, expectedTurnId, input, clientUserMessageId: id })
    .catch((error) => trace('steer', error));
}

/** The interrupt goes into each thread's history, so that a follow-up knows of the cut. */
async function interrupt(codex: Connection, turns: Map<string, string>): Promise<void> {
  const asked = Array.from(turns, ([threadId, turnId]) =>
    codex.requestAfterAbort('turn/interrupt', { threadId, turnId }),
  );
  await settlesWithin(Promise.all(asked), INTERRUPT_MS);
}

export async function runOverAppServer(
  codex: Connection,
  turn: Turn,
  candidates: Candidate[],
  steers: SteerQueue,
  control: TurnControl,
): Promise<void> {
  const { access, model, effort } = turn;
  const outputSchema = turn.outputSchema && strictSchema(turn.outputSchema);
  const isManaged = await isSandboxManaged(codex);
  const choosing = chooseSandbox(codex, turn, candidates, isManaged, control);
  // A managed policy may make a new thread writable, and Codex would then trust the project.
  // Denials may change the thread's config, and its deadline must not run while the user is asked about one.
  const early = isManaged || access.denied?.length ? await choosing : undefined;
  const opening = openThread(codex, turn, control, early).then((each) => named(codex, turn, each));
  const [opened, profile] = await Promise.all([opening, choosing]);
  const threadId = opened.thread.id;
  control.enterPhase('snapshot');
  await codex.whileOpen(control.ready);

  control.enterPhase('thread', THREAD_LIMIT_MS);
  const sandbox = access.isSandboxed
    ? { permissions: profile.name }
    : { sandboxPolicy: { type: 'dangerFullAccess' } };
  if (access.writable.length > 0 && profile.name !== READ_ONLY)
    await refuseIfNarrowed(codex, threadId, sandbox);
  if (turn.conversation) await addToHistory(codex, threadId, turn.conversation);

  const isConfined = access.isSandboxed && staysInSandbox(opened.approvalPolicy);
  const threadFile = isConfined ? opened.thread.path : undefined;
  const earlierBytes = threadFile ? (targetStats(threadFile)?.size ?? 0) : 0;
  const reporter = new Reporter(control.emit, turn);
  const events = new AppEvents(threadId, reporter, new AppRequests(control, isConfined));
  void events.started.then((turnId) =>
    steers.open((steer) => sendSteer(codex, threadId, turnId, steer)),
  );
  reporter.gotTier(opened.serviceTier);
  control.emit({ type: 'session', threadId, model: opened.model });
  control.enterPhase('turn');
  control.emit({ type: 'activity', what: 'Codex is thinking' });
  const listener = turn.isNativeReview ? withFindings(events, control.emit) : events;
  const calls = new ToolCalls(control.emit);
  calls.follow(opened.thread.path);
  await codex.listening(listener, async () => {
    try {
      const params = { threadId, input: inputOf(turn), model, effort, outputSchema, ...sandbox };
      const starting = turn.isNativeReview
        ? startReview(codex, threadId, turn, sandbox)
        : codex.request('turn/start', params);
      await codex.whileOpen(Promise.all([starting, events.finished]));
    } finally {
      events.dropReceipts();
      if (codex.isOpen) await interrupt(codex, events.runningTurns);
      if (codex.isOpen) await releaseThread(codex, threadId);
      calls.stop();
      const refusals = threadFile
        ? await refusalsSince(threadFile, earlierBytes).catch(() => [])
        : [];
      for (const what of refusals) control.emit({ type: 'approval', what, isApproved: false });
    }
  });
}
