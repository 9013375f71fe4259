import { LIMITS } from '../../../base/limits.ts';
import type { AgentName } from '../../../base/product.ts';
import {
  choice,
  described,
  dictionary,
  type Fields,
  flag,
  number,
  object,
  optional,
  type Schema,
  type Shape,
  text,
  withDefault,
  word,
} from '../../../base/schema.ts';
import { APPROVAL_POLICIES } from '../../compat-settings/safe-agent.ts';
import { SANDBOXES, taskText } from '../../options.ts';

export type RunKind = 'review' | 'task';

const shortWord = word({ max: 200 });
const prompt = text({ max: LIMITS.taskChars, allowBlank: true });

const scalar: Schema<string | number | boolean> = {
  json: { anyOf: [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }] },
  parse: (value, at) =>
    typeof value === 'number' || typeof value === 'boolean'
      ? value
      : word({ max: 100_000, allowBlank: true }).parse(value, at),
};

const SHARED = {
  cwd: described(word(), 'The working folder, inside an allowed root.'),
  dryRun: withDefault(flag(), true, 'Show the command and start nothing.'),
  model: optional(shortWord),
  timeoutSeconds: optional(number()),
  maxOutputChars: optional(number()),
};

const BY_AGENT = {
  codex: {
    sandbox: optional(choice(...SANDBOXES)),
    approvalPolicy: optional(choice(...APPROVAL_POLICIES)),
    configOverrides: optional(
      dictionary(scalar),
      'Codex options that tune the model, such as model_reasoning_effort.',
    ),
  },
  claude: {
    fallbackModel: optional(shortWord),
    effort: optional(shortWord),
    systemPrompt: optional(prompt),
    appendSystemPrompt: optional(prompt),
    env: optional(
      dictionary(word({ allowBlank: true })),
      'Variables that the user\'s "envPassthroughAllowlist" names.',
    ),
  },
};

const allowWrites = withDefault(
  flag(),
  false,
  'A task runs only with this, and with dryRun false.',
);
const WRITE_GATES = {
  codex: { allowWrites, allowDangerFullAccess: withDefault(flag(), false) },
  claude: { allowWrites },
};

const WHAT_TO_VALIDATE = {
  codex: { subcommand: withDefault(choice('exec', 'review'), 'exec') },
  claude: { kind: withDefault(choice('review', 'task'), 'review') },
};

type Own<T extends Record<AgentName, Shape>> = Partial<Fields<T['codex']> & Fields<T['claude']>>;

/** The arguments of all six tools. The schema of each admits only its own. */
export type Arguments = Fields<typeof SHARED> & { prompt?: string } & Own<typeof BY_AGENT> &
  Own<typeof WRITE_GATES> &
  Own<typeof WHAT_TO_VALIDATE>;

export function argumentsOf(agent: AgentName, tool: RunKind | 'validate'): Schema<Arguments> {
  const extras = {
    review: {},
    task: WRITE_GATES[agent],
    validate: { prompt: optional(prompt), ...WRITE_GATES[agent], ...WHAT_TO_VALIDATE[agent] },
  };
  return object({
    prompt: taskText,
    ...SHARED,
    ...BY_AGENT[agent],
    ...extras[tool],
  }) as Schema<Arguments>;
}
