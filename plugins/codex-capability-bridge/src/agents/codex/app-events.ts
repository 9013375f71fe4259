import type { JsonObject } from '../../base/schema.ts';
import { listSome } from '../../base/text.ts';
import { deferred } from '../../base/time.ts';
import type { TurnControl } from '../agent.ts';
import { turnFailure } from './failures.ts';
import { type ImageOutcome, Reporter, type ToolContent } from './reporter.ts';

/** `turn/completed` should follow a final error at once, but has been seen not to come. */
const AFTER_ERROR_MS = 1000;

interface Item extends Omit<ImageOutcome, 'result'> {
  type: string;
  id: string;
  text?: string;
  phase?: string | null;
  command?: string;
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
}

function pathsOf({ changes = [] }: Item): string[] {
  return changes.flatMap(({ path, kind }) => (kind?.move_path ? [path, kind.move_path] : [path]));
}

/** Follows one turn over app-server, and answers what Codex asks during it. */
export class AppEvents {
  private readonly ending = deferred<void>();
  /** Settles when the turn has ended. */
  readonly finished = this.ending.promise;
  /** Set from `turn/started` until the turn's end. Only then does an interrupt work. */
  runningTurnId?: string;
  private readonly reporter: Reporter;
  private readonly patches = new Map<unknown, string[]>();

  constructor(
    private readonly threadId: string,
    cwd: string,
    private readonly control: TurnControl,
    /** Whether a command that is accepted still runs inside the sandbox. */
    private readonly isConfined: boolean,
  ) {
    this.reporter = new Reporter(control.emit, cwd);
    this.finished.catch(() => {});
  }

  notification(method: string, params: JsonObject): void {
    const { threadId, item, delta, error, willRetry, turn, tokenUsage } =
      params as unknown as Notice;
    // Sub-agents report on the same connection. Their work counts, but their words and their end do not.
    const isOurs = (threadId ?? this.threadId) === this.threadId;
    if (method === 'item/started') this.started(item);
    if (method === 'item/completed') this.completed(item, isOurs);
    if (!isOurs) return;
    if (method === 'turn/started') this.runningTurnId = turn.id;
    if (method === 'item/agentMessage/delta') this.reporter.writing(delta);
    if (method === 'thread/tokenUsage/updated' && this.runningTurnId) {
      this.reporter.counted(
        tokenUsage.total.totalTokens,
        tokenUsage.last.inputTokens,
        tokenUsage.last.outputTokens,
      );
    }
    if (method === 'error' && willRetry) this.reporter.activity(`is retrying: ${error.message}`);
    if (method === 'error' && !willRetry) {
      setTimeout(
        this.ending.reject,
        AFTER_ERROR_MS,
        turnFailure(error.message, error.codexErrorInfo),
      ).unref();
    }
    if (method === 'turn/completed') {
      this.runningTurnId = undefined;
      const message = turn.error?.message ?? `The turn ended as "${turn.status}".`;
      if (turn.status === 'completed') this.ending.resolve();
      else this.ending.reject(turnFailure(message, turn.error?.codexErrorInfo));
    }
  }

  /** Undefined is "method not found", which lets the turn go on too. */
  async request(method: string, params: JsonObject): Promise<unknown> {
    const { approve, emit } = this.control;
    const decline = (what: string): void => emit({ type: 'approval', what, isApproved: false });
    const decide = async (what: string): Promise<JsonObject> => ({
      decision: (await approve(what)) ? 'accept' : 'decline',
    });
    switch (method) {
      case 'item/commandExecution/requestApproval': {
        const wantsMore = params.networkApprovalContext || params.additionalPermissions;
        if (this.isConfined && params.command && !wantsMore) return { decision: 'accept' };
        return decide(`run: ${params.command ?? params.reason}`);
      }
      case 'item/fileChange/requestApproval':
        return decide(
          `edit: ${(this.patches.get(params.itemId) ?? ['files outside the grant']).join(', ')}`,
        );
      case 'item/permissions/requestApproval': {
        const isApproved = await approve(
          `get more permissions: ${JSON.stringify(params.permissions)}`,
        );
        return { permissions: isApproved ? params.permissions : {}, scope: 'turn' };
      }
      case 'mcpServer/elicitation/request': {
        const what = `answer MCP server ${params.serverName}: ${params.message}`;
        const needsInput =
          params.url ||
          Object.keys((params.requestedSchema as JsonObject | undefined)?.properties ?? {}).length >
            0;
        if (needsInput) decline(what);
        return !needsInput && (await approve(what))
          ? { action: 'accept', content: {} }
          : { action: 'decline', content: null };
      }
      case 'item/tool/requestUserInput':
        decline(
          `ask the user: ${(params.questions as { question: string }[]).map(({ question }) => question).join(' ')}`,
        );
        return { answers: {} };
      default:
        return undefined;
    }
  }

  private started(item: Item): void {
    if (item.type === 'fileChange') this.patches.set(item.id, pathsOf(item));
    if (item.type === 'imageGeneration') this.reporter.generating(item.id);
    const activities: Record<string, string> = {
      commandExecution: `is running: ${item.command}`,
      fileChange: `is editing ${listSome(pathsOf(item), 3)}`,
      mcpToolCall: `is calling ${item.server}.${item.tool}`,
      webSearch: 'is searching the web',
      reasoning: 'is thinking',
    };
    const activity = activities[item.type];
    if (activity) this.reporter.activity(activity);
  }

  private completed(item: Item, isOurs: boolean): void {
    const { type, result } = item;
    if (type === 'agentMessage' && isOurs) this.reporter.said(item.text ?? '', item.phase);
    if (type === 'fileChange' && item.status === 'completed') this.reporter.edited(pathsOf(item));
    if (type === 'imageGeneration') {
      this.reporter.generated(item.id, {
        ...item,
        result: typeof result === 'string' ? result : '',
      });
    }
    if (type === 'mcpToolCall' && typeof result === 'object')
      this.reporter.toolReturned(result?.content);
  }
}
