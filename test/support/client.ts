// A raw MCP client on stdio. It shares no code with the bridge, and can send what no library would.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { SERVER } from './binaries.ts';

/** The object that a tool answered with. `isError` and `raw` stay out of deep comparisons. */
export function resultObject(raw) {
  const text = (raw.content ?? []).flatMap((block) => block.text ?? []).join('\n');
  const parsed = raw.structuredContent ?? parseJson(text);
  const object = parsed && typeof parsed === 'object' ? structuredClone(parsed) : { text };
  return Object.defineProperties(object, {
    isError: { value: raw.isError === true },
    raw: { value: raw },
  });
}

export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export class Client {
  stderr = '';
  /** Every message from the server, in order. */
  messages = [];
  /** Lines on stdout that were not JSON. */
  strayLines = [];
  #pending = new Map();
  #progress = new Map();
  #lastId = 0;
  #onRequest;

  /** `onRequest(method, params, message)` answers the server's requests. Undefined is "method not found". */
  constructor({ server = SERVER, args = [], env, cwd, onRequest }) {
    this.#onRequest = onRequest;
    this.child = spawn(process.execPath, [server, ...args], { env, cwd });
    this.child.stdin.on('error', () => {});
    this.child.stderr.setEncoding('utf8').on('data', (chunk) => {
      this.stderr += chunk;
    });
    createInterface({ input: this.child.stdout }).on('line', (line) => this.#receive(line));
    /** Resolves to { code, signal }. */
    this.exited = new Promise((resolve, reject) => {
      this.child.once('error', reject).once('close', (code, signal) => resolve({ code, signal }));
    });
  }

  async initialize({
    capabilities = {},
    protocolVersion = '2025-11-25',
    clientInfo = { name: 'test', version: '1' },
  }) {
    this.initialized = await this.request('initialize', {
      protocolVersion,
      capabilities,
      clientInfo,
    });
    this.notify('notifications/initialized');
  }

  /** Writes text or bytes as they are: no newline is added. */
  sendRaw(data) {
    this.child.stdin.write(data);
  }

  send(message) {
    this.sendRaw(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  notify(method, params) {
    this.send({ method, params });
  }

  /** Resolves to the result. Rejects with the JSON-RPC error (`code`, `data`), or when the server ends first. */
  request(method, params, id = ++this.#lastId) {
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve, reject });
      this.exited.then(({ code, signal }) => {
        reject(
          new Error(
            `The bridge ended (${signal ?? code}) before it answered ${method}.\n${this.stderr}`,
          ),
        );
      }, reject);
      this.send({ id, method, params });
    });
  }

  /** Starts a tool call. A cancelled call gets no answer, so its `result` need not be awaited. */
  start(name, args = {}, { meta, onProgress } = {}) {
    const id = ++this.#lastId;
    const _meta = onProgress ? { progressToken: id, ...meta } : meta;
    if (onProgress) this.#progress.set(_meta.progressToken, onProgress);
    const result = this.request('tools/call', { name, arguments: args, _meta }, id).then(
      resultObject,
    );
    result.catch(() => {});
    return {
      id,
      result,
      cancel: (reason) => this.notify('notifications/cancelled', { requestId: id, reason }),
    };
  }

  call(name, args, options) {
    return this.start(name, args, options).result;
  }

  /** Closes stdin and waits for the exit. A server that stays is killed, which shows in `signal`. */
  async close(graceMs = 10_000) {
    this.child.stdin.end();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), graceMs);
    return this.exited.finally(() => clearTimeout(timer));
  }

  #receive(line) {
    const message = parseJson(line);
    if (!message) return this.strayLines.push(line);
    this.messages.push(message);
    const { id, method, params, result, error } = message;
    if (method === 'notifications/progress')
      return this.#progress.get(params.progressToken)?.(params);
    if (method) return id === undefined ? undefined : this.#answer(message);
    const waiting = this.#pending.get(id);
    this.#pending.delete(id);
    return error
      ? waiting?.reject(Object.assign(new Error(error.message), error))
      : waiting?.resolve(result);
  }

  async #answer(message) {
    const { id, method, params } = message;
    try {
      const result = await this.#onRequest?.(method, params, message);
      this.send(
        result === undefined
          ? { id, error: { code: -32601, message: 'Method not found' } }
          : { id, result },
      );
    } catch (error) {
      this.send({ id, error: { code: -32603, message: error.message } });
    }
  }
}
