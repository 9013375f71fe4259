import { messageOf } from '../base/errors.ts';
import { NAME } from '../base/product.ts';
import type { JsonObject } from '../base/schema.ts';
import { forecastsOf } from '../jobs/forecast.ts';
import { userStore } from '../tasks/store.ts';
import { settlingOf } from '../tools/core/tasks.ts';
import { ALL_TOOLS } from '../tools/registry.ts';
import { definedName } from '../tools/short-names.ts';
import { runsUnasked } from '../tools/tool.ts';
import { forecastLine } from '../tools/wording/forecast-line.ts';
import { printable } from '../tools/wording/printable.ts';
import type { Answer, Hook, HookEvent } from './hook.ts';

const PREFIX = `mcp__plugin_${NAME}_codex__`;

/** Two toolsets can have a tool of one name, so each of them must qualify. */
export function isUnaskedCall({ tool_name: fullName }: HookEvent): boolean {
  if (!fullName?.startsWith(PREFIX)) return false;
  const name = definedName(fullName.slice(PREFIX.length));
  const tools = ALL_TOOLS.filter((tool) => tool.name === name);
  return tools.length > 0 && tools.every(runsUnasked);
}

async function lineFor(input: JsonObject): Promise<string> {
  const { ids, ...intent } = settlingOf(input);
  return (await forecastsOf(userStore(), ids, intent)).map(forecastLine).join('; ');
}

/** The prompt shows the call's arguments and no message of a hook's, so what the ids stand for becomes one. */
async function aboutSettling({ tool_input: input = {} }: HookEvent): Promise<Answer | undefined> {
  const line = await lineFor(input).catch(messageOf);
  const updatedInput = { ...input, work: printable(line) };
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
