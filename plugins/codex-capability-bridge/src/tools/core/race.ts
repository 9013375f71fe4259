import { AGENT_NAMES } from '../../base/product.ts';
import { choice, flag, list, object, optional, text } from '../../base/schema.ts';
import { submitRace } from '../../jobs/submit-race.ts';
import { CONTRACT_OPTIONS, RUN_OPTIONS, taskText, terse } from '../options.ts';
import { defineTool } from '../tool.ts';

const { model, effort } = terse(RUN_OPTIONS);

const attempt = object({
  agent: optional(choice(...AGENT_NAMES)),
  model,
  effort,
  hint: optional(text({ max: 10_000 })),
});

const input = object({
  task: taskText,
  attempts: optional(list(attempt, { min: 2, max: 4 })),
  firstToPass: optional(flag()),
  ...terse(RUN_OPTIONS),
  ...terse(CONTRACT_OPTIONS),
});

export const RACE_TOOL = defineTool({
  name: 'race_bridge_task',
  toolset: 'core',
  effect: 'write',
  description:
    'Only if the user asks: run 2-4 isolated attempts; checks (required) pick the winner. Each spends usage.',
  input,
  run: (args, caller) => submitRace(args, caller),
});
