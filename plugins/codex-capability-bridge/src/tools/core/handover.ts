import { object } from '../../base/schema.ts';
import { moveConversation } from '../../jobs/hand-over.ts';
import { RUN_OPTIONS } from '../options.ts';
import { defineTool } from '../tool.ts';

/** No host is served this tool: only the user's slash command calls it. */
export const HANDOVER_TOOL = defineTool({
  name: 'handover',
  toolset: 'core',
  agent: 'codex',
  effect: 'control',
  isFree: true,
  description: 'Move the conversation into a new Codex thread.',
  input: object({ cwd: RUN_OPTIONS.cwd }),
  run: ({ cwd }, caller) => moveConversation('codex', cwd, caller),
});
