// What Claude Code asks of the bridge in mid-turn, over its own input and output.

import { messageOf } from '../../base/errors.ts';
import { fieldsOf, type JsonObject, listOf } from '../../base/schema.ts';
import type { ClaudeLaunch } from './launch.ts';
import type { LentShell } from './lent-shell.ts';
import type { Questions } from './questions.ts';

interface ControlRequest {
  subtype: string;
  /** Of a hook: the name of the tool that it was set for. */
  callback_id?: string;
  tool_name?: string;
  tool_use_id?: string;
  input?: JsonObject;
}

const QUESTION_TOOL = 'AskUserQuestion';
const HOOK_SECONDS = 600;

const asLine = (message: JsonObject): string => `${JSON.stringify(message)}\n`;

function hookAnswer(fields: JsonObject): JsonObject {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } };
}

function refusal({ callback_id: hook }: ControlRequest, message: string): JsonObject {
  if (!hook) return { behavior: 'deny', message };
  return hookAnswer({ permissionDecision: 'deny', permissionDecisionReason: message });
}

export class Requests {
  shell?: LentShell;
  /** The calls of Bash that went through the lent shell. */
  readonly ran = new Set<unknown>();

  constructor(
    private readonly launch: ClaudeLaunch,
    private readonly questions: Questions,
  ) {}

  /** It goes before the prompt. */
  get opening(): string {
    const { tools, hasLentShell, threadName: title } = this.launch;
    const hooked = tools.filter(
      (tool) => tool === QUESTION_TOOL || (tool === 'Bash' && hasLentShell),
    );
    const hooks = hooked.map((tool) => ({
      matcher: tool,
      hookCallbackIds: [tool],
      timeout: HOOK_SECONDS,
    }));
    const requests = [
      hooks.length > 0 && { subtype: 'initialize', hooks: { PreToolUse: hooks } },
      title && { subtype: 'rename_session', title },
    ];
    return requests
      .map((request, index) =>
        request ? asLine({ type: 'control_request', request_id: String(index), request }) : '',
      )
      .join('');
  }

  /** Gives the line to send back. */
  async answer(id: unknown, request: ControlRequest): Promise<string> {
    const response = await this.decide(request).catch((error) =>
      refusal(request, messageOf(error)),
    );
    return asLine({
      type: 'control_response',
      response: { subtype: 'success', request_id: id, response },
    });
  }

  private async decide(request: ControlRequest): Promise<JsonObject> {
    const { subtype, callback_id: hook, tool_name: tool, input = {} } = request;
    // Neither an organisation's allow rule nor Claude's own sandbox may let a command past the bridge.
    if (hook === 'Bash') return hookAnswer({ permissionDecision: 'ask' });
    if (hook === QUESTION_TOOL) {
      const asked = fieldsOf(input.tool_input);
      const answers = await this.questions.ask(
        listOf(asked.questions) as Parameters<Questions['ask']>[0],
      );
      return hookAnswer({ permissionDecision: 'allow', updatedInput: { ...asked, answers } });
    }
    if (subtype !== 'can_use_tool' || tool !== 'Bash' || !this.shell)
      return refusal(request, "That lies outside this task's grant, and nobody can allow it.");
    const timeout =
      typeof input.timeout === 'number' && input.timeout > 0 ? input.timeout : undefined;
    const command = await this.shell.run(String(input.command), timeout);
    this.ran.add(request.tool_use_id);
    return { behavior: 'allow', updatedInput: { command } };
  }
}
