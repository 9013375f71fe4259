import { argv } from '../base/config-schema.ts';
import { invalid } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { AGENT_NAMES } from '../base/product.ts';
import {
  anyObject,
  choice,
  flag,
  list,
  number,
  object,
  optional,
  type Schema,
  type Shape,
  text,
  word,
} from '../base/schema.ts';
import { SEVERITIES } from '../base/severity.ts';
import { parseSize } from '../images/png/format.ts';

export const SANDBOXES = ['read-only', 'workspace-write', 'danger-full-access'] as const;

export const taskText = text({ max: LIMITS.taskChars });
export const taskId = word({ max: 200 });

export const imageSize: Schema<string> = {
  json: { type: 'string', examples: ['512x512'] },
  parse(value, at) {
    const given = text({ max: 100 }).parse(value, at);
    const size = parseSize(given);
    if (size && Math.max(size.width, size.height) <= LIMITS.resizedSide) return given;
    throw invalid(
      `"${at}" must be a width and a height from 1 up to ${LIMITS.resizedSide} pixels, not ${JSON.stringify(given)}.`,
      'Write it as 512x512.',
    );
  },
};

export const imageOutputs = list(object({ path: word(), size: optional(imageSize) }), {
  min: 1,
  max: 16,
});

export const PICTURE_OPTIONS = {
  outputPath: optional(word(), 'The file to make. End with "/" for a set of images.'),
  imageSize: optional(imageSize, 'Exact pixels, as "512x512".'),
  outputs: optional(imageOutputs, 'One picture as several files: .png, .jpg or .ico.'),
  variants: optional(
    number({ min: 2, max: 4, whole: true }),
    '2 to 4 options, side by side. Each spends usage.',
  ),
};

export const RUN_OPTIONS = {
  label: optional(text({ max: 80 }), 'A short name, for lists.'),
  cwd: optional(word(), 'Working folder. Default: the project.'),
  model: optional(word({ max: 200 }), "Default: the user's own."),
  effort: optional(word({ max: 200 }), "Default: the user's own."),
  serviceTier: optional(word({ max: 100 }), 'For Codex, such as "fast".'),
  images: optional(list(word(), { max: 20 }), 'Paths of reference images.'),
  conversation: optional(flag(), 'Only if the user asks: send this conversation.'),
  timeoutSeconds: optional(
    number({ min: 0.001, max: Math.floor(LIMITS.timerMs / 1000) }),
    "Deadline for the agent's work.",
  ),
  background: optional(flag(), 'Return a taskId at once. For long work.'),
  preview: optional(flag(), 'Show the plan and start nothing.'),
};

export const agentNames = list(choice(...AGENT_NAMES), { min: 1 });

const reviewTerms = object({
  by: optional(agentNames),
  failOn: optional(choice(...SEVERITIES)),
  rounds: optional(number({ min: 0, max: 3, whole: true })),
});

export const REVIEW_OPTION = {
  review: optional(reviewTerms, '{} has the other agent review the work, and sends findings back.'),
};

export const CONTRACT_OPTIONS = {
  writablePaths: optional(
    list(word(), { max: 256 }),
    'Folders that it may write, from cwd. ["."] is all. End a new folder with "/". No globs.',
  ),
  scratchPaths: optional(
    list(word(), { max: 32 }),
    'Build folders that tools may write. Default: the known ones.',
  ),
  network: optional(flag(), 'For installs. The user is asked.'),
  isolate: optional(flag(), 'Work in a git worktree, until settle_bridge_task.'),
  from: optional(
    list(taskId, { max: 32 }),
    'Task ids whose work it starts from, isolated. It waits for those that run.',
  ),
  setup: optional(list(argv, { max: 16 }), 'Commands, as argv, to run in a new worktree first.'),
  acceptanceCriteria: optional(
    list(text({ max: 10_000 }), { max: 100 }),
    'Prose for the agent. Never verified.',
  ),
  checks: optional(
    list(argv, { max: 64 }),
    'Commands that the bridge runs afterwards, as argv: [["npm","test"]].',
  ),
  checkIds: optional(list(word(), { max: 64 }), "Checks named in the user's config."),
  repairRounds: optional(
    number({ min: 0, max: 3, whole: true }),
    'How often a failed check is sent back: 0 (default) to 3.',
  ),
  changesTests: optional(flag(), 'The task is meant to change what existing tests expect.'),
  outputSchema: optional(anyObject(), 'JSON Schema for the answer, returned in "output".'),
};

/** The same options with no descriptions. One tool explains them, which keeps `tools/list` small. */
export function terse<S extends Shape>(shape: S): S {
  const entries = Object.entries(shape).map(([name, schema]) => [
    name,
    { ...schema, json: { ...schema.json, description: undefined } },
  ]);
  return Object.fromEntries(entries);
}
