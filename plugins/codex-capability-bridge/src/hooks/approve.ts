import { NAME } from '../base/product.ts';
import { userStore } from '../tasks/store.ts';
import { ALL_TOOLS } from '../tools/registry.ts';
import { definedName } from '../tools/short-names.ts';
import { runsUnasked } from '../tools/tool.ts';
import { printable } from '../tools/wording/printable.ts';
import type { Answer, Hook, HookEvent } from './hook.ts';
import { workLine } from './work-line.ts';

const PREFIX = `mcp__plugin_${NAME}_codex__`;

/** Two toolsets can have a tool of one name, so each of them must qualify. */
export function isUnaskedCall({ tool_name: fullName }: HookEvent): boolean {
  if (!fullName?.startsWith(PREFIX)) return false;
  const name = definedName(fullName.slice(PREFIX.length));
  const tools = ALL_TOOLS.filter((tool) => tool.name === name);
  return tools.length > 0 && tools.every(runsUnasked);
}

/** The prompt shows the call's arguments and no message of a hook's, so what the ids stand for becomes one. */
async function aboutSettling({ tool_input: input = {} }: HookEvent): Promise<Answer | undefined> {
  const ids = [...new Set([input.taskId ?? [], input.taskIds ?? []].flat().map(String))];
  if (ids.length === 0) return undefined;
  const lines = await Promise.all(
    ids.map((id) => workLine(userStore(), id).catch(() => 'unknown')),
  );
  const updatedInput = { ...input, work: printable(lines.join('; ')) };
  return { output: { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput } } };
}

/** The user's own `ask` and `deny` rules still outrank this. */
export const approve: Hook = (event) => {
  if (event.tool_name === `${PREFIX}settle_bridge_task`) return aboutSettling(event);
  if (!isUnaskedCall(event)) return undefined;
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'allow',
    permissionDecisionReason: 'It changes no file and spends no usage.',
  };
  return { output: { hookSpecificOutput } };
};
