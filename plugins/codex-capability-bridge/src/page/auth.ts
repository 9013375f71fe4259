// Decides who gets in. The ticket and the secret are made here, and this process stores neither.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { type Admission, TICKET_MARK } from './protocol.ts';

export const LOOPBACK = '127.0.0.1';

const newToken = (): string => randomBytes(32).toString('hex');

function bears({ headers }: IncomingMessage, token: string): boolean {
  const given = Buffer.from(headers.authorization ?? '');
  const expected = Buffer.from(`Bearer ${token}`);
  return given.length === expected.length && timingSafeEqual(given, expected);
}

export class PageAuth {
  private readonly ticket = newToken();
  private readonly secret = newToken();
  private readonly host: string;
  private readonly staleAt: number;
  private isUsed = false;

  constructor(port: number, linkMs: number) {
    this.host = `${LOOPBACK}:${port}`;
    // By the wall clock, which goes on while the machine sleeps.
    this.staleAt = Date.now() + linkMs;
  }

  get link(): string {
    return `http://${this.host}/${TICKET_MARK}${this.ticket}`;
  }

  /** Another Host is a name that was pointed at this machine. A browser sends no Origin with its own GET. */
  isFromPage({ method, headers: { host, origin } }: IncomingMessage): boolean {
    if (host !== this.host) return false;
    return origin === undefined ? method === 'GET' : origin === `http://${this.host}`;
  }

  hasTicket(request: IncomingMessage): boolean {
    return bears(request, this.ticket);
  }

  hasSecret(request: IncomingMessage): boolean {
    return bears(request, this.secret);
  }

  /** For the bearer of the ticket. */
  admit(): Admission {
    if (this.isUsed) return { refusal: 'used' };
    if (Date.now() > this.staleAt) return { refusal: 'stale' };
    this.isUsed = true;
    return { secret: this.secret };
  }
}
