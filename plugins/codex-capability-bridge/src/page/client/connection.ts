import type { JsonObject } from '../../base/schema.ts';
import type { Outcome } from '../../tools/tool.ts';
import {
  type Admission,
  type CallReply,
  type CallRequest,
  type ForecastReply,
  TICKET_MARK,
} from '../protocol.ts';
import { askForSecret, shareSecret } from './secret.ts';

const ASK_MS = 1500;

declare const trustedTypes: { createPolicy<Rules>(name: string, rules: Rules): Rules } | undefined;

export type Refusal = { why: 'used'; closeServer(): Promise<unknown> } | { why: 'stale' | 'none' };

/** The server does not answer, or is not the one that this tab was let in to. */
class Unreachable extends Error {}

let secret: string | undefined;
let registration: ServiceWorkerRegistration | undefined;

async function request(name: string, token: string | undefined, body: object): Promise<Response> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const init = { method: 'POST', headers, body: JSON.stringify(body) };
  const response = await fetch(`/api/${name}`, init).catch(() => undefined);
  if (!response || response.status === 401) throw new Unreachable();
  return response;
}

export function post(name: string, body: object): Promise<Response> {
  return request(name, secret, body);
}

export async function postJson<T>(name: string, body: object): Promise<T> {
  const response = await post(name, body);
  return response.json().catch(() => Promise.reject(new Unreachable()));
}

export function callTool(call: CallRequest): Promise<CallReply> {
  return postJson('call', call);
}

/** It is empty where the bridge does not answer, which the settling itself will then report. */
export function forecast(args: JsonObject): Promise<ForecastReply> {
  return postJson<ForecastReply>('forecast', args).catch(() => ({}));
}

export async function getTask(args: JsonObject): Promise<Outcome> {
  return (await callTool({ tool: 'get_bridge_task', args })).outcome;
}

/** Each message also keeps the service worker alive. */
export function remindServiceWorker(): void {
  (registration?.installing ?? registration?.waiting ?? registration?.active)?.postMessage(secret);
}

/** A browser with no service workers has the page, but loses it on a reload. */
async function startServiceWorker(): Promise<void> {
  const rules = { createScriptURL: (_url: string): string => '/service-worker.js' };
  const policy =
    typeof trustedTypes === 'undefined'
      ? rules
      : trustedTypes.createPolicy('service-worker', rules);
  registration = await navigator.serviceWorker
    ?.register(policy.createScriptURL(''))
    .catch(() => undefined);
  remindServiceWorker();
  document.addEventListener('visibilitychange', remindServiceWorker);
}

async function redeem(ticket: string): Promise<Refusal | undefined> {
  const admission: Admission = await request('open', ticket, {})
    .then((response) => response.json())
    .catch(() => ({ refusal: 'stale' }));
  if ('secret' in admission) {
    secret = admission.secret;
    return undefined;
  }
  if (admission.refusal === 'stale') return { why: 'stale' };
  return { why: 'used', closeServer: () => request('close', ticket, {}) };
}

/** Gets the secret, for the link's ticket or from this browser's other tabs. Else it says why not. */
export async function enter(): Promise<Refusal | undefined> {
  const [, ticket] = location.hash.split(TICKET_MARK);
  if (ticket) history.replaceState(null, '', '#/');
  const refusal = ticket ? await redeem(ticket) : ({ why: 'none' } as const);
  secret ??= await askForSecret(ASK_MS);
  if (!secret) return refusal;
  shareSecret(() => secret);
  void startServiceWorker();
  return undefined;
}

/** Runs `work` once at a time. A request during a run makes one more, and a lost connection none. */
export function oneAtATime(work: () => Promise<void>): () => void {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work().catch((error) => error instanceof Unreachable || reportError(error));
    }
    isRunning = false;
  };
}
