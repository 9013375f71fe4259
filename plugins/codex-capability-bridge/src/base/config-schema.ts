// What config.json may hold. The manual's table of settings is made from it.

import { LIMITS } from './limits.ts';
import { AGENT_NAMES } from './product.ts';
import {
  choice,
  dictionary,
  flag,
  type Infer,
  isObject,
  list,
  number,
  object,
  optional,
  type Schema,
  word,
} from './schema.ts';
import { SEVERITIES } from './severity.ts';

export const argv = list(word({ max: 100_000, allowBlank: true }), { min: 1 });

const checkWithOptions = object({ command: argv, sandbox: optional(flag()) });

const namedCheck: Schema<string[] | Infer<typeof checkWithOptions>> = {
  json: { anyOf: [argv.json, checkWithOptions.json] },
  parse: (value, at) => (isObject(value) ? checkWithOptions : argv).parse(value, at),
};

export const policySchema = object({
  writablePaths: optional(
    list(word()),
    'What a task may be granted, relative to the project root. Default: all of it.',
  ),
  readonly: optional(flag(), 'Refuse every write. Default: off.'),
  allowNetwork: optional(
    flag(),
    '`true` allows `network`, and `false` refuses it. Default: you are asked for each task.',
  ),
  requireApproval: optional(flag(), 'Ask the user before each write task. Default: off.'),
  maxDepth: optional(
    number({ min: 0, whole: true }),
    'How many tasks deep a chain of delegations may go. Default: 3.',
  ),
});

export const configSchema = object({
  agents: optional(
    list(choice(...AGENT_NAMES), { min: 1 }),
    'Whom the bridge can call. Default: the tools are those of `codex`, and Claude can race and review.',
  ),
  tools: optional(
    list(choice('core', 'cc-bridge', 'safe-agent'), { min: 1 }),
    'The toolsets to serve. The list replaces the default, `core`.',
  ),
  shortToolNames: optional(
    flag(),
    'List `search_codex_capabilities` as `search_codex_skills`, and `describe_codex_capability` as `describe_codex_skill`, for gateways that refuse names over 64 characters. The long names stay callable. Default: off.',
  ),
  waitSeconds: optional(
    number({ min: 0, max: 86_400 }),
    'For hosts that cut long calls: tasks run in a worker, and a call answers `running` after this long. Default: no limit, which `--wait none` restores.',
  ),
  codexCommand: optional(
    word(),
    "The Codex CLI. Default: PATH, then Codex Desktop's CLI, then `npx @openai/codex`.",
  ),
  codexArgs: optional(list(word()), "Arguments put before Codex's own."),
  disableNpx: optional(flag(), 'Never fall back to `npx`.'),
  claudeCommand: optional(word(), 'The Claude Code CLI. Default: PATH.'),
  projectDir: optional(word(), 'The default folder, where the host names none.'),
  allowedRoots: optional(
    list(word()),
    "More roots, beside the project, its linked worktrees and the host's roots.",
  ),
  timeoutMs: optional(
    number({ min: 1, max: LIMITS.timerMs, whole: true }),
    "The deadline for the agent's work. Default: 300000 for `run_codex_capability` in the foreground, else 30 minutes, not counting time in the image tool.",
  ),
  transport: optional(
    choice('auto', 'mcp-server', 'app-server'),
    'How to talk to Codex. Default: `auto`.',
  ),
  allowUnsafe: optional(flag(), 'Allow `danger-full-access`, and the approval policy `never`.'),
  allowUnenforcedDenials: optional(
    flag(),
    'Run a task although one of your [denials](your-setup.md#denied-files) cannot be enforced. Default: you are asked, or the task is refused.',
  ),
  unsandboxed: optional(
    flag(),
    "Run without Codex's sandbox, where it cannot start. Every result then has a warning.",
  ),
  checks: optional(
    dictionary(namedCheck),
    'Named checks for `checkIds`, such as `{"unit":["npm","test"]}`. One that is given as `{"command":[…],"sandbox":false}` runs with no sandbox.',
  ),
  scratchPaths: optional(
    list(word(), { max: 32 }),
    'More [scratch](contracts.md#scratch) for every write task: folders relative to the project root, or absolute ones anywhere.',
  ),
  checkTimeoutMs: optional(
    number({ min: 1, max: LIMITS.timerMs, whole: true }),
    'The deadline of each check. Default: 10 minutes.',
  ),
  maxBackgroundTasks: optional(
    number({ min: 1, whole: true }),
    'Live workers for each bridge home. Default: 16.',
  ),
  auditLog: optional(word(), 'A JSONL file that gets one line for each call.'),
  keepHistory: optional(
    flag(),
    "Keep a task's text, and its events after it has ended. Default: on.",
  ),
  redactEmails: optional(flag(), 'Mask e-mail addresses too.'),
  reviewGate: optional(
    choice('off', ...SEVERITIES),
    'The lowest severity at which the [review gate](gate.md) sends the author back. Default: `off`.',
  ),
  planGate: optional(
    choice('off', ...SEVERITIES),
    'The same for the [plan gate](gate.md#the-plan-gate) of Claude Code. Default: `off`.',
  ),
  gateModel: optional(word({ max: 200 }), "The model of both gates' reviewer. Default: its own."),
  gateEffort: optional(word({ max: 200 }), 'Its reasoning effort. Default: its own.'),
  policy: optional(policySchema),
});

export type Config = Infer<typeof configSchema>;

export type PolicyLayer = Infer<typeof policySchema>;
