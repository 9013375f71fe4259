import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { LIMITS } from '../base/limits.ts';
import { deferred } from '../base/time.ts';
import { trace } from '../base/trace.ts';
import { waits } from '../base/waits.ts';
import { Api, asJson } from './api.ts';
import { assetAt, type Content, HEADERS } from './assets.ts';
import { LOOPBACK, PageAuth } from './auth.ts';
import type { Site } from './calls.ts';

/** A bare status has no body. */
type Answer = Content | number;

/** Ends when no page has had a request open for `idleMs`. An open page always has one soon. */
class Lifetime {
  private readonly ending = deferred<void>();
  private readonly timer: NodeJS.Timeout;
  private requests = 0;
  readonly ended = this.ending.promise;

  constructor(idleMs: number) {
    this.timer = setTimeout(() => this.requests === 0 && this.end(), idleMs);
  }

  end(): void {
    this.ending.resolve();
  }

  async during<T>(work: () => Promise<T>): Promise<T> {
    this.requests += 1;
    try {
      return await work();
    } finally {
      this.requests -= 1;
      this.timer.refresh();
    }
  }
}

function send(response: ServerResponse, answer: Answer): void {
  if (typeof answer === 'number') response.writeHead(answer, HEADERS).end();
  else response.writeHead(200, { ...HEADERS, 'content-type': answer.type }).end(answer.body);
}

/** Serves the page until nobody looks at it any more. `announce` gets the one-time link. */
export async function servePage(site: Site, announce: (link: string) => void): Promise<void> {
  const { pageLinkMs, pageIdleMs } = waits();
  // No other use of the bundle pays for loading this.
  const { createServer } = await import('node:http');
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const auth = new PageAuth((server.address() as AddressInfo).port, pageLinkMs);
  announce(auth.link);
  const api = new Api(site);
  const lifetime = new Lifetime(pageIdleMs);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<Answer> {
    const { method, url = '', headers } = request;
    if (!auth.isFromPage(request)) return 403;
    if (method === 'GET') return assetAt(url) ?? 404;
    if (url === '/api/open' && auth.hasTicket(request)) return asJson(auth.admit());
    // Whoever finds the link used by someone else can shut that one out.
    if (url === '/api/close' && auth.hasTicket(request)) {
      response.once('close', () => lifetime.end());
      return 204;
    }
    if (!auth.hasSecret(request)) return 401;
    if (!(Number(headers['content-length']) <= LIMITS.hostLineBytes)) return 413;
    const left = new AbortController();
    response.once('close', () => left.abort());
    const body = await json(request);
    return (await lifetime.during(() => api.answer(url, body, left.signal))) ?? 404;
  }

  server.on('request', async (request, response) => {
    try {
      send(response, await answer(request, response));
    } catch (error) {
      trace('page', error);
      send(response, 400);
    }
  });
  await lifetime.ended;
  server.close();
  server.closeAllConnections();
}
