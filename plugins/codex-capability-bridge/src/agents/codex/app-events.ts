import type { JsonObject } from '../../base/schema.ts';
import { listSome, paragraphs } from '../../base/text.ts';
import { deferred } from '../../base/time.ts';
import type { AppRequests } from './app-requests.ts';
import { turnFailure } from './failures.ts';
import type { RateLimits } from './protocol.ts';
import type { HookRun, ImageOutcome, Reporter, Said, ToolContent } from './reporter.ts';

/** `turn/completed` should follow a final error at once, but has been seen not to come. */
const AFTER_ERROR_MS = 1000;
/** A turn that goes on this long after a steer has sent it to the model. */
const RECEIPT_MS = 1000;

interface Item extends Omit<ImageOutcome, 'result'>, Said {
  type: string;
  id: string;
  text?: string;
  summary?: string[];
  clientId?: string | null;
  kind?: string;
  agentThreadId?: string;
  command?: string;
  exitCode?: number | null;
  aggregatedOutput?: string | null;
  server?: string;
  tool?: string;
  changes?: { path: string; kind?: { move_path?: string | null } }[];
  result?: string | { content?: ToolContent } | null;
}

interface TurnError {
  message: string;
  codexErrorInfo?: unknown;
}

type Tokens = { totalTokens: number; inputTokens: number; outputTokens: number };

interface Notice {
  threadId?: string;
  item: Item;
  delta: string;
  error: TurnError;
  willRetry: boolean;
  turn: { id: string; status: string; error?: TurnError | null };
  tokenUsage: { total: Tokens; last: Tokens };
  rateLimits: RateLimits;
  plan: { step: string; status: string }[];
  run: HookRun;
  fromModel: string;
  toModel: string;
  startedAtMs?: number;
  completedAtMs?: number;
}

function pathsOf({ changes = [] }: Item): string[] {
  return changes.flatMap(({ path, kind }) => (kind?.move_path ? [path, kind.move_path] : [path]));
}

/** Follows one turn over app-server, with the sub-agents that it starts on the same connection. */
export class AppEvents {
  private readonly ending = deferred<void>();
  /** Settles when the turn and its sub-agents have ended. */
  readonly finished = this.ending.promise;
  private readonly start = deferred<string>();
  /** Gives the turn's id. */
  readonly started = this.start.promise;
  /** By thread. Only between `turn/started` and the turn's end does an interrupt work. */
  readonly runningTurns = new Map<string, string>();
  /** Sub-agents that have been announced, and whether their first turn has begun. */
  private readonly subAgents = new Map<string, boolean>();
  private hasEnded = false;
  /** Steers that are in the thread. Codex 0.153 may still end the turn without sending them. */
  private readonly receipts = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly threadId: string,
    private readonly reporter: Reporter,
    private readonly requests: AppRequests,
  ) {
    this.finished.catch(() => {});
  }

  request(method: string, params: JsonObject): Promise<unknown> {
    return this.requests.answer(method, params);
  }

  notification(method: string, params: JsonObject): void {
    const { reporter } = this;
    const notice = params as unknown as Notice;
    const { threadId = this.threadId, item, error, turn, tokenUsage } = notice;
    const isOurs = threadId === this.threadId;
    if (method === 'turn/started') this.turnStarted(threadId, turn.id);
    if (method === 'turn/completed') this.turnCompleted(threadId, turn);
    if (method === 'item/started') this.itemStarted(item, isOurs);
    if (method === 'item/completed') this.itemCompleted(item, isOurs);
    // A command can outlast its call.
    if (method === 'item/started' && item.type === 'commandExecution')
      reporter.began(item.id, notice.startedAtMs);
    if (method === 'item/completed' && item.type === 'commandExecution')
      reporter.ended(item.id, notice.completedAtMs);
    if (method === 'turn/started' && !isOurs) reporter.began(turn.id);
    if (method === 'turn/completed' && !isOurs) reporter.ended(turn.id);
    if (method === 'account/rateLimits/updated') reporter.limited(notice.rateLimits);
    if (method === 'thread/tokenUsage/updated' && this.runningTurns.has(threadId)) {
      const { total, last } = tokenUsage;
      reporter.counted(threadId, total.totalTokens, last.inputTokens, last.outputTokens);
    }
    if (!isOurs) return;
    if (method === 'item/agentMessage/delta') reporter.writing(notice.delta);
    if (method === 'turn/plan/updated') reporter.planned(notice.plan);
    if (method === 'hook/started') reporter.hookBegan(notice.run);
    if (method === 'hook/completed') reporter.hookRan(notice.run);
    if (method === 'model/rerouted') reporter.rerouted(notice.fromModel, notice.toModel);
    if (method === 'error' && notice.willRetry) reporter.activity(`is retrying: ${error.message}`);
    if (method === 'error' && !notice.willRetry) {
      const failure = turnFailure(error.message, error.codexErrorInfo);
      setTimeout(this.ending.reject, AFTER_ERROR_MS, failure).unref();
    }
  }

  dropReceipts(): void {
    for (const timer of this.receipts.values()) clearTimeout(timer);
    this.receipts.clear();
  }

  private confirmReceipts(): void {
    for (const id of this.receipts.keys()) this.reporter.steered(id);
    this.dropReceipts();
  }

  private turnStarted(threadId: string, turnId: string): void {
    this.runningTurns.set(threadId, turnId);
    if (threadId === this.threadId) this.start.resolve(turnId);
    else this.subAgents.set(threadId, true);
  }

  private turnCompleted(threadId: string, { status, error }: Notice['turn']): void {
    const { reporter } = this;
    const message = error?.message ?? `The turn ended as "${status}".`;
    this.runningTurns.delete(threadId);
    if (threadId === this.threadId) {
      this.hasEnded = true;
      this.dropReceipts();
      if (status !== 'completed') this.ending.reject(turnFailure(message, error?.codexErrorInfo));
      else if (reporter.hookFailure) this.ending.reject(reporter.hookFailure);
    } else if (this.hasEnded && status !== 'completed') reporter.subAgentFailed(message);
    if (!this.hasEnded) return;
    const isAwaited = this.runningTurns.size > 0 || [...this.subAgents.values()].includes(false);
    if (isAwaited) reporter.activity('is waiting for a sub-agent');
    else this.ending.resolve();
  }

  private itemStarted(item: Item, isOurs: boolean): void {
    if (isOurs && item.type !== 'userMessage') this.confirmReceipts();
    if (item.type === 'commandExecution') this.reporter.running(item.id, item.command ?? '');
    if (item.type === 'fileChange') this.requests.patches.set(item.id, pathsOf(item));
    if (item.type === 'imageGeneration') this.reporter.generating(item.id);
    const activities: Record<string, string> = {
      fileChange: `is editing ${listSome(pathsOf(item), 3)}`,
      mcpToolCall: `is calling ${item.server}.${item.tool}`,
      webSearch: 'is searching the web',
      reasoning: 'is thinking',
    };
    const activity = activities[item.type];
    if (activity) this.reporter.activity(activity);
  }

  private itemCompleted(item: Item, isOurs: boolean): void {
    const { reporter } = this;
    const { type, result, clientId, agentThreadId } = item;
    // A sub-agent speaks to its parent. Once that has ended, only the caller is left to hear it.
    if (type === 'agentMessage' && (isOurs || this.hasEnded)) reporter.said(item.text ?? '', item);
    if (type === 'reasoning' && isOurs) reporter.reasoned(paragraphs(item.summary ?? []));
    if (type === 'userMessage' && clientId)
      this.receipts.set(
        clientId,
        setTimeout(() => this.confirmReceipts(), RECEIPT_MS),
      );
    if (item.kind === 'started' && agentThreadId && !this.subAgents.has(agentThreadId))
      this.subAgents.set(agentThreadId, false);
    if (type === 'commandExecution') reporter.ran(item.id, item.exitCode, item.aggregatedOutput);
    if (type === 'fileChange' && item.status === 'completed') reporter.edited(pathsOf(item));
    if (type === 'imageGeneration')
      reporter.generated(item.id, { ...item, result: typeof result === 'string' ? result : '' });
    if (type === 'mcpToolCall' && typeof result === 'object')
      reporter.toolReturned(result?.content);
    if (['fileChange', 'mcpToolCall', 'webSearch'].includes(type)) reporter.wentOn();
  }
}
