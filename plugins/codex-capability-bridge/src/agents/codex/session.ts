import { BridgeError } from '../../base/errors.ts';
import { TASK_TAG } from '../../base/process-tree.ts';
import { paragraphs } from '../../base/text.ts';
import { sleep } from '../../base/time.ts';
import { waits } from '../../base/waits.ts';
import type { SessionFacts } from '../../tasks/events.ts';
import type { Steer } from '../../tasks/inbox.ts';
import type { Emit, Session, Supervisor, Terms, Turn, TurnControl, TurnInput } from '../agent.ts';
import { codexEnv } from '../environment.ts';
import { SteerQueue } from '../steers.ts';
import { runOverAppServer } from './app-server.ts';
import { Connection, type Transport } from './connection.ts';
import { PassingFailure } from './failures.ts';
import { findParked, type HeldThread, park, unpark } from './held-thread.ts';
import { allowRuleWarnings, withWayOut } from './hiding.ts';
import { runOverMcpServer } from './mcp-server.ts';
import { listModels, withKnownModels } from './models.ts';
import { preflight } from './preflight.ts';
import { makePlaceholders } from './profile.ts';
import { withAppServer } from './questions.ts';
import { type Route, routeFor } from './route.ts';
import { chooseSandbox, isSandboxManaged } from './sandbox-choice.ts';

const GO_ON =
  'The connection was renewed while your last tool call waited for an answer. Make that call again, and finish the task.';

const TRY_AGAIN =
  'Your last request to the model failed for a passing reason. Go on with the task.';
const RETRIES = 3;

/** Codex's own prompt tells the model to wait for a reply. */
const MAY_ANSWER =
  'If you ask a question, a reply may come as a message. Wait a minute at most; then choose for yourself, and say what you assumed.';
const NOBODY_ANSWERS =
  'Nobody can answer a question during this task, so never wait for a reply. Choose for yourself, and say what you assumed.';

/** Each turn gets a fresh process, unless the transport is forced to mcp-server. */
export class CodexSession implements Session {
  private facts: SessionFacts;
  private held?: HeldThread;
  private steers = new SteerQueue();

  constructor(
    private readonly terms: Terms,
    private readonly supervisor: Supervisor,
  ) {
    this.facts = { threadId: terms.threadId };
  }

  get keepsProcess(): boolean {
    return this.held?.firstTurn.taskId === this.terms.taskId;
  }

  async turn(input: TurnInput, emit: Emit): Promise<void> {
    const { signal, remainingMs } = this.supervisor;
    this.steers = new SteerQueue();
    for (let retry = 0; ; retry++) {
      try {
        // A review that failed leaves nothing to go on with, so it starts over.
        const isAfresh = retry === 0 || input.isNativeReview || this.terms.isEphemeral;
        return await this.attempt(isAfresh ? input : { task: TRY_AGAIN, images: [] }, emit);
      } catch (error) {
        const delayMs = waits().retryMs * 2 ** retry;
        const hasTime = remainingMs() > 2 * delayMs;
        if (!(error instanceof PassingFailure) || retry === RETRIES || !hasTime)
          throw await this.explained(error);
        emit({
          type: 'warning',
          code: 'retried',
          message: `The bridge tried again after this: ${error.message}`,
        });
        emit({ type: 'activity', what: `Codex is retrying in ${delayMs / 1000} s` });
        await sleep(delayMs, signal);
        signal.throwIfAborted();
      }
    }
  }

  private async explained(error: unknown): Promise<unknown> {
    const { settings, usersProject, model = this.facts.model } = this.terms;
    const isAboutModel =
      error instanceof BridgeError && error.kind === 'agent_error' && /model/i.test(error.message);
    if (!isAboutModel || !model) return error;
    const models = await withAppServer(
      settings,
      usersProject,
      this.supervisor.signal,
      listModels,
    ).catch(() => []);
    return withKnownModels(error, models, model);
  }

  steer(steer: Steer): void {
    this.steers.add(steer);
  }

  private async attempt(input: TurnInput, emit: Emit): Promise<void> {
    const notes = paragraphs([
      this.terms.notes,
      this.supervisor.canAnswer ? MAY_ANSWER : NOBODY_ANSWERS,
    ]);
    const access = withWayOut(this.terms.access, this.supervisor.canAsk);
    for (const warning of allowRuleWarnings(access, this.terms.settings.codexHome))
      emit({ type: 'warning', ...warning });
    const threadId = this.terms.isEphemeral ? undefined : this.facts.threadId;
    const turn = { ...this.terms, ...input, access, notes, threadId };
    const control: TurnControl = {
      ...this.supervisor,
      emit: (event) => {
        if (event.type === 'steered') this.steers.noteDelivery(event.id);
        if (event.type === 'session') this.facts = { ...this.facts, ...event };
        emit(event);
      },
    };
    control.enterPhase('locate');
    this.held ??= findParked(turn.threadId) && unpark();
    const route = await routeFor(turn, this.held, control.signal);
    control.ready = control.ready.then(() => makePlaceholders(turn.access));
    // The turn awaits it, and reports its fault.
    control.ready.catch(() => {});
    if (route.transport === 'mcp-server') return this.overMcpServer(turn, route, control);
    return this.overAppServer(turn, route, control);
  }

  async close(): Promise<void> {
    const { held } = this;
    if (held) await park(held);
  }

  private connect(route: Route, transport: Transport): Promise<Connection> {
    const { access, chain, taskId, settings } = this.terms;
    const { signal, onSpawn, enterPhase } = this.supervisor;
    const env = { ...codexEnv(), ...chain, [TASK_TAG]: taskId };
    enterPhase('handshake', waits().startupMs);
    return Connection.open(route.commands[transport], transport, {
      cwd: access.cwd,
      env,
      homes: settings,
      signal,
      onSpawn,
    });
  }

  private async inAppServer<T>(route: Route, use: (codex: Connection) => Promise<T>): Promise<T> {
    const codex = await this.connect(route, 'app-server');
    return use(codex).finally(() => codex.close());
  }

  private async overAppServer(turn: Turn, route: Route, control: TurnControl): Promise<void> {
    control.emit({ type: 'session', transport: 'app-server' });
    // Only one process can have a thread open.
    await this.held?.codex.close();
    this.held = undefined;
    return this.inAppServer(route, (codex) =>
      runOverAppServer(codex, turn, route.candidates, this.steers, control),
    );
  }

  private async overMcpServer(turn: Turn, route: Route, control: TurnControl): Promise<void> {
    const { emit } = control;
    const earlier = this.held;
    emit({ ...earlier?.facts, type: 'session', transport: 'mcp-server' });
    // mcp-server can answer no question, so the checks that spend no usage go to app-server.
    const [config, profile] = await this.inAppServer(route, async (codex) => {
      const isManaged = await isSandboxManaged(codex);
      return Promise.all([
        preflight(codex, turn, emit),
        chooseSandbox(codex, turn, route.candidates, isManaged, control),
      ]);
    });
    const codex = earlier?.codex ?? (await this.connect(route, 'mcp-server'));
    earlier?.codex.adopt(control);
    this.held = undefined;
    const end = await runOverMcpServer(codex, turn, profile, config, control).catch(
      async (error) => {
        await codex.close(0);
        throw error;
      },
    );
    const isForced = turn.settings.transport === 'mcp-server';
    if (end.stuckAt === undefined) {
      if (isForced && this.facts.threadId)
        this.held = { codex, firstTurn: earlier?.firstTurn ?? turn, facts: this.facts };
      else await codex.close();
      if (end.failure) throw end.failure;
      return;
    }
    // In the middle of a call it does not exit when stdin closes.
    await codex.close(0);
    if (isForced) {
      throw new BridgeError(
        'approval_required',
        `Codex asked a question that mcp-server cannot relay: ${end.stuckAt}`,
        'Set "transport" (CODEX_BRIDGE_TRANSPORT) to "auto", then continue the thread.',
      );
    }
    const rest = { ...turn, threadId: this.facts.threadId, task: GO_ON, skill: undefined };
    await this.overAppServer(rest, route, control);
  }
}
