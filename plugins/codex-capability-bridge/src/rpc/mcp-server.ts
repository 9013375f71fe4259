import type { Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { unlessThrows } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { NAME, VERSION } from '../base/product.ts';
import { isObject, type JsonObject } from '../base/schema.ts';
import { waits } from '../base/waits.ts';
import { errorReply, NO_REPLY, Peer, type RequestId } from './peer.ts';

const REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const ROOTS_TIMEOUT_MS = 3000;

/** The reasons with which a call's signal aborts. */
export const CANCELLED = 'cancelled';
export const HOST_GONE = 'host gone';

export type Approval = 'approved' | 'declined' | 'unanswered';

/** A work as a person has it before them. */
export interface Shown {
  workId: string;
  version: string;
}

/** What one call can ask of whoever made it. */
export interface Host {
  signal: AbortSignal;
  meta: JsonObject;
  roots(): Promise<string[]>;
  progress(message: string): void;
  /** Gets each event of a task that runs in this process, masked. */
  watch?(event: { at: string; type: string }): void;
  /** The call was typed at a terminal, so the files that it names are the user's own choice. */
  isTerminal?: boolean;
  /** Each is settled only if it is still at that version. */
  shown?: Shown[];
  /** The file of the conversation, where a hook of Claude Code makes the call. */
  transcript?: string;
  /** Where the host saves what it sees now only once the hook has answered, as Claude Code does after a rewind. */
  unsavedPrompt?: { id: string; answer(resume: string): void };
  /** Names a task that the call starts or looks at, so that the host can be told of its end. */
  concerns?(taskId: string): void;
  /** Absent where the host cannot ask the user. */
  ask?(question: string, signal: AbortSignal): Promise<Approval>;
  /** Undefined is no answer. The user may answer with one of `options`, or in their own words. */
  askForText?(
    question: string,
    options: string[],
    signal: AbortSignal,
  ): Promise<string | undefined>;
}

export interface ToolService {
  instructions(): string;
  list(): JsonObject[];
  call(name: unknown, args: unknown, host: Host): Promise<JsonObject>;
}

/** A root on another machine must not cost the host its other roots. */
function localPath(uri: string): string | undefined {
  return unlessThrows(() => fileURLToPath(uri));
}

export class McpServer {
  private readonly peer: Peer;
  private readonly calls = new Map<
    RequestId,
    { controller: AbortController; done: Promise<unknown> }
  >();
  private capabilities: JsonObject = {};
  private revision?: string;
  private knownRoots?: Promise<string[]>;

  constructor(
    input: Readable,
    output: Writable,
    private readonly service: ToolService,
    onEnd: () => void,
  ) {
    this.peer = new Peer(
      input,
      output,
      {
        request: (method, params, id) => this.handle(method, params, id),
        notification: (method, params) => {
          if (method === 'notifications/cancelled') {
            this.calls.get(params.requestId as RequestId)?.controller.abort(CANCELLED);
          }
          if (method === 'notifications/roots/list_changed') this.knownRoots = undefined;
        },
        // Earlier revisions follow JSON-RPC, where an unknown id is null.
        malformed: (error, id) =>
          errorReply(id ?? (this.revision === '2025-11-25' ? undefined : null), error),
        takesBatches: () => this.revision === '2025-03-26',
        end: onEnd,
      },
      LIMITS.hostLineBytes,
    );
  }

  /** Aborts the calls in flight and waits for them to wind up. */
  async close(): Promise<void> {
    this.peer.close(new Error('The host is gone.'));
    const calls = [...this.calls.values()];
    for (const { controller } of calls) controller.abort(HOST_GONE);
    await Promise.allSettled(calls.map(({ done }) => done));
  }

  private handle(method: string, params: JsonObject, id: RequestId): unknown {
    switch (method) {
      case 'initialize':
        this.capabilities = isObject(params.capabilities) ? params.capabilities : {};
        this.revision =
          REVISIONS.find((revision) => revision === params.protocolVersion) ?? REVISIONS[0];
        return {
          protocolVersion: this.revision,
          // With the experimental entry, Codex sends its own sandbox along with each call.
          capabilities: { tools: {}, experimental: { 'codex/sandbox-state-meta': {} } },
          serverInfo: { name: NAME, version: VERSION },
          instructions: this.service.instructions(),
        };
      case 'ping':
        return {};
      case 'tools/list':
        return { tools: this.service.list() };
      case 'tools/call':
        return this.callTool(params, id);
      default:
        return undefined;
    }
  }

  private async callTool(params: JsonObject, id: RequestId): Promise<unknown> {
    const controller = new AbortController();
    const meta = isObject(params._meta) ? params._meta : {};
    let step = 0;
    let latest = 'Working';
    const progress = (message: string): void => {
      latest = message;
      if (meta.progressToken === undefined || controller.signal.aborted || !this.calls.has(id))
        return;
      this.peer.notify('notifications/progress', {
        progressToken: meta.progressToken,
        progress: ++step,
        message,
      });
    };
    const heartbeat = setInterval(() => progress(latest), waits().heartbeatMs);
    const done = this.service.call(params.name, params.arguments ?? {}, {
      signal: controller.signal,
      meta,
      progress,
      roots: () => (this.knownRoots ??= this.fetchRoots()),
      ask: this.canShowForms() ? (question, signal) => this.elicit(question, signal) : undefined,
      askForText: this.canShowForms() ? (...question) => this.elicitText(...question) : undefined,
    });
    this.calls.set(id, { controller, done });
    try {
      const result = await done;
      return controller.signal.reason === CANCELLED ? NO_REPLY : result;
    } finally {
      clearInterval(heartbeat);
      this.calls.delete(id);
    }
  }

  private canShowForms(): boolean {
    const { elicitation } = this.capabilities;
    return isObject(elicitation) && ('form' in elicitation || !('url' in elicitation));
  }

  private async elicit(message: string, signal: AbortSignal): Promise<Approval> {
    const params = { message, requestedSchema: { type: 'object', properties: {} } };
    const reply = await this.peer
      .request<JsonObject | null>('elicitation/create', params, signal)
      .catch(() => null);
    if (reply?.action === 'accept') return 'approved';
    // Headless Claude Code advertises elicitation and answers "cancel" at once.
    return reply?.action === 'decline' ? 'declined' : 'unanswered';
  }

  private async elicitText(
    message: string,
    options: string[],
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const description = options.length > 0 ? `Suggested: ${options.join(' / ')}` : undefined;
    const properties = { answer: { type: 'string', title: 'Answer', description } };
    const params = {
      message,
      requestedSchema: { type: 'object', properties, required: ['answer'] },
    };
    const reply = await this.peer
      .request<JsonObject | null>('elicitation/create', params, signal)
      .catch(() => null);
    const answer = reply?.action === 'accept' && isObject(reply.content) && reply.content.answer;
    return typeof answer === 'string' ? answer : undefined;
  }

  private async fetchRoots(): Promise<string[]> {
    if (!this.capabilities.roots) return [];
    try {
      const deadline = AbortSignal.timeout(ROOTS_TIMEOUT_MS);
      const { roots } = await this.peer.request<{ roots: { uri: string }[] }>(
        'roots/list',
        {},
        deadline,
      );
      return roots.flatMap(({ uri }) => localPath(uri) ?? []);
    } catch {
      this.knownRoots = undefined;
      return [];
    }
  }
}
