import type { BridgeError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/schema.ts';
import { listSome } from '../../base/text.ts';
import { deferred } from '../../base/time.ts';
import type { TurnControl } from '../agent.ts';
import { turnFailure } from './failures.ts';
import { type ImageOutcome, Reporter, type ToolContent } from './reporter.ts';

type Tokens = { total_tokens: number; input_tokens: number; output_tokens: number };

interface Event {
  type: string;
  session_id: string;
  model: string;
  message: string;
  phase?: string | null;
  delta: string;
  command: string[];
  changes: Record<string, { move_path?: string | null }>;
  success: boolean;
  status: string;
  result?: string | { Ok?: { content?: ToolContent } };
  call_id: string;
  saved_path?: string;
  revised_prompt?: string;
  transparent_background?: boolean;
  failure?: ImageOutcome['failure'];
  invocation: { server: string; tool: string };
  info?: { total_token_usage: Tokens; last_token_usage: Tokens } | null;
  codex_error_info?: unknown;
  request?: { message?: string };
}

/** mcp-server only tells of these questions. It takes no answer to them, and waits for ever. */
const UNANSWERABLE = new Set(['elicitation_request', 'request_user_input', 'request_permissions']);

const REJECTION = 'This was not approved. Stay inside the grant, and write "rm -r" for "rm -rf".';

function subjectOf({
  codex_command: command,
  codex_changes: changes,
  message,
}: JsonObject): string {
  if (Array.isArray(command)) return `run: ${command.join(' ')}`;
  return changes ? `edit: ${Object.keys(changes).join(', ')}` : String(message);
}

/** Follows one turn over mcp-server, and answers what Codex asks during it. */
export class McpEvents {
  /** The call's result has only the text of an error; its kind is in the event. */
  failure?: BridgeError;
  private readonly question = deferred<string>();
  /** Resolves, with the question, once the turn can go no further over this transport. */
  readonly stuck = this.question.promise;
  private readonly reporter: Reporter;

  constructor(
    cwd: string,
    private readonly control: TurnControl,
  ) {
    this.reporter = new Reporter(control.emit, cwd);
  }

  notification(method: string, params: JsonObject): void {
    if (method === 'codex/event') this.follow(params.msg as Event);
  }

  /** Codex takes MCP's own form of an answer for a refusal, and hangs on a JSON-RPC error. */
  async request(method: string, params: JsonObject): Promise<unknown> {
    if (method !== 'elicitation/create') return undefined;
    const isApproved = await this.control.approve(subjectOf(params));
    return {
      decision: isApproved ? 'approved' : { denied: { rejection: REJECTION } },
    };
  }

  private follow(event: Event): void {
    const { reporter, control } = this;
    const { type, result, info } = event;
    if (type === 'session_configured')
      control.emit({ type: 'session', threadId: event.session_id, model: event.model });
    if (type === 'task_started') reporter.activity('is thinking');
    if (type === 'agent_message_content_delta') reporter.writing(event.delta);
    if (type === 'agent_message') reporter.said(event.message, event.phase);
    if (type === 'exec_command_begin') reporter.activity(`is running: ${event.command.join(' ')}`);
    if (type === 'patch_apply_begin')
      reporter.activity(`is editing ${listSome(Object.keys(event.changes), 3)}`);
    if (type === 'patch_apply_end' && event.success) {
      reporter.edited(
        Object.entries(event.changes).flatMap(([path, change]) => [path, change.move_path]),
      );
    }
    if (type === 'image_generation_begin') reporter.generating(event.call_id);
    if (type === 'image_generation_end') {
      reporter.generated(event.call_id, {
        ...event,
        result: typeof result === 'string' ? result : '',
        savedPath: event.saved_path,
        revisedPrompt: event.revised_prompt,
        transparentBackground: event.transparent_background,
      });
    }
    if (type === 'mcp_tool_call_begin') {
      reporter.activity(`is calling ${event.invocation.server}.${event.invocation.tool}`);
    }
    if (type === 'mcp_tool_call_end' && typeof result === 'object')
      reporter.toolReturned(result.Ok?.content);
    if (type === 'token_count' && info) {
      reporter.counted(
        info.total_token_usage.total_tokens,
        info.last_token_usage.input_tokens,
        info.last_token_usage.output_tokens,
      );
    }
    if (UNANSWERABLE.has(type)) this.question.resolve(event.request?.message ?? type);
    if (type === 'stream_error') reporter.activity(`is retrying: ${event.message}`);
    if (type === 'error') this.failure = turnFailure(event.message, event.codex_error_info);
  }
}
