import type { BridgeError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/schema.ts';
import { listSome } from '../../base/text.ts';
import { deferred } from '../../base/time.ts';
import type { TurnControl } from '../agent.ts';
import { refusedByPolicy, turnFailure } from './failures.ts';
import type { RateLimits } from './protocol.ts';
import type { HookRun, ImageOutcome, Reporter, Said, ToolContent } from './reporter.ts';
import type { ToolCalls } from './tool-calls.ts';

type Tokens = { total_tokens: number; input_tokens: number; output_tokens: number };
type Window = { used_percent: number; window_minutes?: number; resets_at?: number };

export interface McpEvent extends Said {
  type: string;
  session_id: string;
  model: string;
  message: string;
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
  service_tier?: string | null;
  active_permission_profile?: { id: string } | null;
  from_model: string;
  to_model: string;
  run: Omit<HookRun, 'eventName'> & { event_name: string };
  plan: { step: string; status: string }[];
  text: string;
  exit_code?: number;
  aggregated_output?: string;
  rate_limits?: { limit_id?: string; primary?: Window | null; secondary?: Window | null } | null;
  item?: { kind?: string; agent_thread_id?: string };
  last_agent_message?: string | null;
  rollout_path?: string | null;
  started_at_ms?: number;
  completed_at_ms?: number;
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

function asWindow(window?: Window | null): RateLimits['primary'] {
  return (
    window && {
      usedPercent: window.used_percent,
      windowDurationMins: window.window_minutes,
      resetsAt: window.resets_at,
    }
  );
}

/** Follows one turn over mcp-server, and answers what Codex asks during it. */
export class McpEvents {
  /** The call's result has only the text of an error; its kind is in the event. */
  failure?: BridgeError;
  private readonly question = deferred<string>();
  /** Resolves, with the question, once the turn can go no further over this transport. */
  readonly stuck = this.question.promise;
  readonly subAgents = new Set<string>();

  constructor(
    private readonly reporter: Reporter,
    private readonly control: TurnControl,
    private readonly calls: ToolCalls,
    /** The profile that was asked for. mcp-server takes another without a word. */
    private readonly profile?: string,
  ) {}

  notification(method: string, params: JsonObject): void {
    if (method === 'codex/event') this.follow(params.msg as McpEvent);
  }

  /** Codex takes MCP's own form of an answer for a refusal, and hangs on a JSON-RPC error. */
  async request(method: string, params: JsonObject): Promise<unknown> {
    if (method !== 'elicitation/create') return undefined;
    const isApproved = await this.control.approve(subjectOf(params));
    return {
      decision: isApproved ? 'approved' : { denied: { rejection: REJECTION } },
    };
  }

  private follow(event: McpEvent): void {
    const { reporter, control } = this;
    const { type, result, info } = event;
    if (type === 'session_configured') {
      const inForce = event.active_permission_profile?.id;
      if (this.profile && inForce && inForce !== this.profile)
        this.question.reject(refusedByPolicy(false));
      control.emit({ type: 'session', threadId: event.session_id, model: event.model });
      reporter.gotTier(event.service_tier);
      this.calls.follow(event.rollout_path, true);
    }
    if (type === 'model_reroute') reporter.rerouted(event.from_model, event.to_model);
    if (type === 'hook_started')
      reporter.hookBegan({ ...event.run, eventName: event.run.event_name });
    if (type === 'hook_completed')
      reporter.hookRan({ ...event.run, eventName: event.run.event_name });
    if (type === 'plan_update') reporter.planned(event.plan);
    if (type === 'agent_reasoning') reporter.reasoned(event.text);
    if (event.item?.kind === 'started' && event.item.agent_thread_id) {
      this.subAgents.add(event.item.agent_thread_id);
      reporter.began(event.item.agent_thread_id);
    }
    // A command can outlast its call.
    if (type === 'exec_command_begin') reporter.began(event.call_id, event.started_at_ms);
    if (type === 'exec_command_end') reporter.ended(event.call_id, event.completed_at_ms);
    if (event.rate_limits) {
      const { limit_id: limitId, primary, secondary } = event.rate_limits;
      reporter.limited({ limitId, primary: asWindow(primary), secondary: asWindow(secondary) });
    }
    if (type === 'task_started') reporter.activity('is thinking');
    if (type === 'agent_message_content_delta') reporter.writing(event.delta);
    if (type === 'agent_message') reporter.said(event.message, event);
    if (type === 'exec_command_begin') reporter.running(event.call_id, event.command.join(' '));
    if (type === 'exec_command_end')
      reporter.ran(event.call_id, event.exit_code, event.aggregated_output);
    if (type === 'patch_apply_end' || type === 'mcp_tool_call_end') reporter.wentOn();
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
        '',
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
