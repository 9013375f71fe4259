import { NAME } from '../base/product.ts';
import { ALL_TOOLS } from '../tools/registry.ts';
import { definedName } from '../tools/short-names.ts';
import { runsUnasked } from '../tools/tool.ts';
import type { Hook, HookEvent } from './hook.ts';

const PREFIX = `mcp__plugin_${NAME}_codex__`;

/** Two toolsets can have a tool of one name, so each of them must qualify. */
export function isUnaskedCall({ tool_name: fullName }: HookEvent): boolean {
  if (!fullName?.startsWith(PREFIX)) return false;
  const name = definedName(fullName.slice(PREFIX.length));
  const tools = ALL_TOOLS.filter((tool) => tool.name === name);
  return tools.length > 0 && tools.every(runsUnasked);
}

/** The user's own `ask` and `deny` rules still outrank this. */
export const approve: Hook = (event) => {
  if (!isUnaskedCall(event)) return undefined;
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'allow',
    permissionDecisionReason: 'It changes no file and spends no usage.',
  };
  return { output: { hookSpecificOutput } };
};
