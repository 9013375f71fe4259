import type { Env } from '../../base/config.ts';
import { BridgeError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { Child, type Command } from '../../base/process.ts';
import { NAME, VERSION } from '../../base/product.ts';
import { orAbort, sleep } from '../../base/time.ts';
import { type Handlers, Peer, RpcError } from '../../rpc/peer.ts';
import { agentError, crashed } from '../failures.ts';
import { aloneIfFirst, type Homes } from './first-start.ts';
import type { Method, ParamsOf, ResultOf } from './protocol.ts';

const EXIT_GRACE_MS = 1500;
const START_ATTEMPTS = 6;

export interface ConnectOptions {
  cwd: string;
  env: Env;
  homes: Homes;
  signal: AbortSignal;
  onSpawn?: (pid: number) => void;
}

export type Transport = 'app-server' | 'mcp-server';
export type Listener = Pick<Handlers, 'request' | 'notification'>;

/** One Codex process and the JSON-RPC link to it. Both transports use it. */
export class Connection {
  readonly child: Child;
  private listener: Listener = {};
  private signal: AbortSignal;
  private readonly peer: Peer;
  private readonly lost = new AbortController();

  private constructor(command: Command, options: ConnectOptions) {
    this.signal = options.signal;
    this.child = new Child(command, options);
    const { stdout, stdin } = this.child.process;
    const handlers: Handlers = {
      request: (...message) => this.listener.request?.(...message),
      notification: (...message) => this.listener.notification?.(...message),
      malformed: (error, _id, isOversized) => {
        if (isOversized) this.lose(agentError(`Codex sent too much at once. ${error.message}`));
        return undefined;
      },
      // A Codex that has closed its output can never finish.
      end: () => void this.child.stop(EXIT_GRACE_MS / 3),
    };
    this.peer = new Peer(stdout, stdin, handlers, LIMITS.agentLineBytes);
    void this.child.exited.then((exit) => this.lose(crashed('Codex', exit, this.child.stderr)));
  }

  /** Starts Codex and shakes hands. */
  static open(command: Command, protocol: Transport, options: ConnectOptions): Promise<Connection> {
    const start = (): Promise<Connection> => Connection.start(command, protocol, options);
    return aloneIfFirst(options.homes, options.signal, start);
  }

  private static async start(
    command: Command,
    protocol: Transport,
    options: ConnectOptions,
  ): Promise<Connection> {
    const clientInfo = { name: NAME, version: VERSION };
    const isMcp = protocol === 'mcp-server';
    const hello = isMcp
      ? { clientInfo, protocolVersion: '2025-06-18', capabilities: { elicitation: {} } }
      : { clientInfo, capabilities: { experimentalApi: true } };
    for (let attempt = 1; ; attempt++) {
      const connection = new Connection(command, options);
      try {
        await connection.request('initialize', hello);
        connection.peer.notify(isMcp ? 'notifications/initialized' : 'initialized');
        return connection;
      } catch (error) {
        await connection.close(0);
        // Older versions that start together on a new home trip over each other's database.
        if (
          attempt === START_ATTEMPTS ||
          !/failed to initialize sqlite/.test(connection.child.stderr)
        )
          throw error;
        await sleep(Math.random() * 200 * attempt, options.signal);
      }
    }
  }

  get isOpen(): boolean {
    return !this.lost.signal.aborted;
  }

  /** Waits for `promise`, but no longer than Codex lives or the caller wants. */
  whileOpen<T>(promise: Promise<T>): Promise<T> {
    return orAbort(orAbort(promise, this.lost.signal), this.signal);
  }

  /** Gives `listener` what Codex sends while `work` runs. */
  async listening<T>(listener: Listener, work: () => Promise<T>): Promise<T> {
    this.listener = listener;
    try {
      return await work();
    } finally {
      this.listener = {};
    }
  }

  /** Lets a later task take this process over. */
  adopt({ signal, onSpawn }: Pick<ConnectOptions, 'signal' | 'onSpawn'>): void {
    this.signal = signal;
    onSpawn?.(this.child.process.pid as number);
  }

  async request<M extends Method>(method: M, params: ParamsOf<M>): Promise<ResultOf<M>> {
    try {
      return await this.whileOpen(this.peer.request<ResultOf<M>>(method, params));
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      throw new CodexRefusal(method, error.message);
    }
  }

  /** For questions that Codex may be unable to answer: its refusal gives undefined. */
  ask<M extends Method>(method: M, params: ParamsOf<M>): Promise<ResultOf<M> | undefined> {
    return this.request(method, params).catch((error) => {
      if (error instanceof CodexRefusal) return undefined;
      throw error;
    });
  }

  /** Sends a request although the caller has given up, and never rejects. */
  requestAfterAbort<M extends Method>(method: M, params: ParamsOf<M>): Promise<unknown> {
    return this.peer.request(method, params).catch(() => {});
  }

  /** Closing stdin lets Codex end its own commands. */
  async close(graceMs = EXIT_GRACE_MS): Promise<void> {
    await this.child.stop(graceMs);
  }

  private lose(reason: BridgeError): void {
    this.lost.abort(reason);
    this.peer.close(reason);
  }
}

export class CodexRefusal extends BridgeError {
  constructor(method: string, reason: string) {
    if (/no rollout found|thread not found/.test(reason)) {
      super(
        'not_found',
        `Codex no longer has this thread: ${reason}`,
        'Start a new task, and give it the context that it needs.',
      );
    } else if (/active writer/.test(reason)) {
      super(
        'project_busy',
        `Another Codex has this thread open: ${reason}`,
        "Close the thread there, then try again. Codex's terminal can hold it for a minute after it has quit.",
      );
    } else {
      super(
        'agent_error',
        `Codex refused ${method}: ${reason}`,
        "Correct what the message names, which is often in Codex's config.toml.",
      );
    }
  }
}
