import type { Readable, Writable } from 'node:stream';
import { messageOf } from '../base/errors.ts';
import { formatCount } from '../base/limits.ts';
import { isObject, type JsonObject } from '../base/schema.ts';
import { wellFormed } from '../base/text.ts';
import { whenAborted } from '../base/time.ts';
import { trace } from '../base/trace.ts';
import { LineReader, type OversizedLine } from './lines.ts';

export type RequestId = string | number;

export const RPC = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
} as const;

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** Returned by a request handler to send nothing, as MCP asks for a cancelled request. */
export const NO_REPLY = Symbol('no reply');

export interface Handlers {
  request?(method: string, params: JsonObject, id: RequestId): unknown;
  notification?(method: string, params: JsonObject): void;
  /** A line that is no JSON-RPC message. Gives the reply to it, if there is to be one. */
  malformed?(error: RpcError, id: RequestId | null, isOversized: boolean): JsonObject | undefined;
  /** Whether a line may hold a list of messages. */
  takesBatches?(): boolean;
  end?(): void;
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

function isId(value: unknown): value is RequestId {
  return typeof value === 'string' || typeof value === 'number';
}

export function errorReply(id: RequestId | null | undefined, error: unknown): JsonObject {
  return {
    id,
    error: {
      code: error instanceof RpcError ? error.code : RPC.internal,
      message: messageOf(error),
    },
  };
}

/** One end of a two-way JSON-RPC connection, one message a line. */
export class Peer {
  private readonly pending = new Map<unknown, Pending>();
  private lastId = 0;
  private closedBy?: Error;

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly handlers: Handlers,
    private readonly maxLineBytes: number,
  ) {
    const lines = new LineReader(
      maxLineBytes,
      (line) => void this.receive(line),
      (line) => this.refuseOversized(line),
    );
    const end = (): void => handlers.end?.();
    input.on('data', (chunk: Buffer) => lines.push(chunk)).on('error', end);
    input.on('end', () => {
      lines.flush();
      end();
    });
    output.on('error', end);
  }

  /** When `signal` aborts, the request rejects and the other side is told, in MCP's way. */
  request<T = unknown>(method: string, params: unknown = {}, signal?: AbortSignal): Promise<T> {
    const refusal = this.closedBy ?? (signal?.aborted && signal.reason);
    if (refusal) return Promise.reject(refusal);
    const id = ++this.lastId;
    const stopListening = whenAborted(signal, () => {
      this.notify('notifications/cancelled', { requestId: id });
      this.pending.get(id)?.reject(signal?.reason);
    });
    return new Promise<T>((resolve, reject) => {
      this.pending.set(id, { resolve: resolve as Pending['resolve'], reject });
      this.send({ id, method, params });
    }).finally(() => {
      this.pending.delete(id);
      stopListening();
    });
  }

  notify(method: string, params?: unknown): void {
    this.send({ method, params });
  }

  /** Rejects every pending request, and every later one. */
  close(reason: Error): void {
    this.closedBy ??= reason;
    for (const { reject } of this.pending.values()) reject(this.closedBy);
  }

  private send(message: JsonObject | JsonObject[] | undefined): void {
    if (!message) return;
    const framed = [message].flat().map((each) => {
      trace('send', each.method ?? 'reply', each.id ?? '');
      return { jsonrpc: '2.0', ...wellFormed(each) };
    });
    if (this.output.writable && framed.length > 0)
      this.output.write(`${JSON.stringify(Array.isArray(message) ? framed : framed[0])}\n`);
  }

  private async receive(line: string): Promise<void> {
    let message: unknown;
    try {
      message = JSON.parse(line);
    } catch {
      const error = new RpcError(
        RPC.parseError,
        'The line is not valid JSON. Send one JSON-RPC message a line.',
      );
      return this.send(this.handlers.malformed?.(error, null, false));
    }
    if (!Array.isArray(message) || message.length === 0 || !this.handlers.takesBatches?.())
      return this.send(await this.replyTo(message));
    const replies = await Promise.all(message.map((each) => this.replyTo(each)));
    this.send(replies.filter((reply) => reply !== undefined));
  }

  private async replyTo(message: unknown): Promise<JsonObject | undefined> {
    const { id, method, params, result, error } = isObject(message) ? message : ({} as JsonObject);
    trace('receive', typeof method === 'string' ? method : 'reply', isId(id) ? id : '');
    const fields = isObject(params) ? params : {};
    if (typeof method === 'string' && isId(id)) return this.answer(id, method, fields);
    if (typeof method === 'string') this.deliver(method, fields);
    else if (isObject(error)) {
      this.pending.get(id)?.reject(new RpcError(Number(error.code), messageText(error.message)));
    } else if (result !== undefined) this.pending.get(id)?.resolve(result);
    else {
      const refusal = new RpcError(
        RPC.invalidRequest,
        'The line is not a JSON-RPC message: send one object with a "method".',
      );
      return this.handlers.malformed?.(refusal, isId(id) ? id : null, false);
    }
    return undefined;
  }

  private deliver(method: string, params: JsonObject): void {
    try {
      this.handlers.notification?.(method, params);
    } catch (error) {
      // A notification of an unforeseen shape has no one to answer to, and must not end the process.
      trace(method, error);
    }
  }

  private async answer(
    id: RequestId,
    method: string,
    params: JsonObject,
  ): Promise<JsonObject | undefined> {
    try {
      const result = await this.handlers.request?.(method, params, id);
      if (result === undefined)
        throw new RpcError(RPC.methodNotFound, `Method not found: ${method.slice(0, 100)}`);
      return result === NO_REPLY ? undefined : { id, result };
    } catch (error) {
      return errorReply(id, error);
    }
  }

  private refuseOversized({ bytes, head, tail }: OversizedLine): void {
    // With its id, the sender's request fails at once instead of waiting for ever.
    const found =
      /^\s*\{[^{]*?"id"\s*:\s*(\d+|"[\w.:-]*")/.exec(head) ??
      /"id"\s*:\s*(\d+|"[\w.:-]*")[^{}]*\}\s*$/.exec(tail);
    const written = found?.[1] ?? '';
    const number = written ? Number(written) : null;
    const id = written.startsWith('"') ? written.slice(1, -1) : number;
    const message = `A line of ${formatCount(bytes)} bytes is over the limit of ${formatCount(this.maxLineBytes)} bytes. Put the bulk in a file and name that file.`;
    this.send(this.handlers.malformed?.(new RpcError(RPC.invalidRequest, message), id, true));
  }
}

function messageText(value: unknown): string {
  return typeof value === 'string' ? value : 'The other side gave no reason.';
}
