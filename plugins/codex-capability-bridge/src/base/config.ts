import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { BridgeError, denied, invalid, type Warning } from './errors.ts';
import { readUserJson } from './files.ts';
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
  parseOrUndefined,
  type Schema,
  word,
} from './schema.ts';
import { SEVERITIES } from './severity.ts';

export type Env = Record<string, string | undefined>;

/** The flags that the bridge was started with, by their names with dashes. */
export type Flags = Env;

export const argv = list(word({ max: 100_000, allowBlank: true }), { min: 1 });

const checkWithOptions = object({ command: argv, sandbox: optional(flag()) });

const namedCheck: Schema<string[] | Infer<typeof checkWithOptions>> = {
  json: { anyOf: [argv.json, checkWithOptions.json] },
  parse: (value, at) => (isObject(value) ? checkWithOptions : argv).parse(value, at),
};

const policySchema = object({
  writablePaths: optional(
    list(word()),
    'What a task may be granted, relative to the project root. Default: all of it.',
  ),
  readonly: optional(flag(), 'Refuse every write. Default: off.'),
  allowNetwork: optional(flag(), 'Let a task ask for `network`. Default: off.'),
  requireApproval: optional(flag(), 'Ask the user before each write task. Default: off.'),
  maxDepth: optional(
    number({ min: 0, whole: true }),
    'How many tasks deep a chain of delegations may go. Default: 3.',
  ),
});

export const configSchema = object({
  agents: optional(
    list(choice(...AGENT_NAMES), { min: 1 }),
    'Whom the bridge can call. Default: `codex`.',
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
    'The lowest severity at which the [review gate](reviews.md#the-gate) sends the author back. Default: `off`.',
  ),
  policy: optional(policySchema),
});

export type Config = Infer<typeof configSchema>;
type PolicyLayer = Infer<typeof policySchema>;

interface Policy {
  /** Each list limits the grant by itself; no list means the whole project. */
  writableLists: string[][];
  readonly: boolean;
  allowNetwork: boolean;
  requireApproval: boolean;
  maxDepth: number;
}

type Defaulted =
  'agents' | 'tools' | 'codexArgs' | 'allowedRoots' | 'transport' | 'checks' | 'maxBackgroundTasks';

export interface Settings
  extends Omit<Config, 'policy' | Defaulted>,
    Required<Pick<Config, Defaulted>> {
  home: string;
  codexHome: string;
  /** `projectDir` of config.json. All hosts share it, so it ranks below the folder that a host starts in. */
  sharedProjectDir?: string;
  /** The folder of the agent that makes this call. It stands for the one that the bridge started in. */
  callersFolder?: string;
  policy: Policy;
  /** What every task's result should say about these settings. */
  warnings: Warning[];
}

/** The variables for each setting, strongest first. */
export const VARIABLES: Record<string, string[]> = {
  codexCommand: ['CODEX_BRIDGE_CODEX_COMMAND', 'CODEX_CLI_PATH'],
  codexArgs: ['CODEX_BRIDGE_CODEX_ARGS_JSON'],
  disableNpx: ['CODEX_BRIDGE_DISABLE_NPX'],
  claudeCommand: ['CODEX_BRIDGE_CLAUDE_COMMAND'],
  projectDir: ['CODEX_BRIDGE_PROJECT_DIR'],
  allowedRoots: ['CODEX_BRIDGE_ALLOWED_ROOTS'],
  timeoutMs: ['CODEX_BRIDGE_TIMEOUT_MS'],
  transport: ['CODEX_BRIDGE_TRANSPORT'],
  allowUnsafe: ['CODEX_BRIDGE_ALLOW_UNSAFE'],
  auditLog: ['CODEX_BRIDGE_AUDIT_LOG'],
  'policy.writablePaths': ['CODEX_BRIDGE_POLICY_WRITABLE_PATHS'],
  'policy.readonly': ['CODEX_BRIDGE_POLICY_READONLY'],
  'policy.allowNetwork': ['CODEX_BRIDGE_POLICY_ALLOW_NETWORK'],
  'policy.requireApproval': ['CODEX_BRIDGE_POLICY_REQUIRE_APPROVAL'],
  'policy.maxDepth': ['CODEX_BRIDGE_POLICY_MAX_DEPTH'],
};

export const FLAGS: Record<string, string[]> = {
  agents: ['--agents'],
  tools: ['--tools'],
  waitSeconds: ['--wait'],
  projectDir: ['--project-dir'],
};

/** Hosts pass an unset option as "" or as a literal `${…}`. */
export function setValue(value: string | undefined): string | undefined {
  return value?.trim() && !/\$\{[^}]*\}/.test(value) ? value : undefined;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** The absolute path that a setting names, if it is set. */
export function settingPath(value: string | undefined): string | undefined {
  const path = setValue(value);
  return path && resolve(expandHome(path));
}

export function bridgeHome(env: Env): string {
  return resolve(expandHome(setValue(env.CODEX_BRIDGE_HOME) ?? '~/.codex-bridge'));
}

/** Runs `parse`, and names `source` in its error. */
export function parseFrom<T>(source: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof BridgeError)) throw error;
    throw new BridgeError(error.kind, `${source}: ${error.message}`, error.next);
  }
}

function fromText(type: unknown, name: string, text: string): unknown {
  if (name.endsWith('_JSON')) {
    const value = parseOrUndefined(text);
    if (value === undefined)
      throw invalid('It is not valid JSON.', 'Set it to a list such as ["-c","key=value"].');
    return value;
  }
  const trimmed = text.trim();
  if (type === 'array') {
    const parts = trimmed.split(name.startsWith('--') ? ',' : delimiter);
    return parts.map((part) => part.trim()).filter(Boolean);
  }
  if (type === 'boolean' && /^(1|true|yes|on)$/i.test(trimmed)) return true;
  if (type === 'boolean' && /^(0|false|no|off)$/i.test(trimmed)) return false;
  return (type === 'integer' || type === 'number') && !Number.isNaN(Number(trimmed))
    ? Number(trimmed)
    : trimmed;
}

/** Reads the settings that `names` maps to variables or flags in `values`. */
export function textLayer(names: Record<string, string[]>, values: Env): Config {
  let layer: Config = {};
  for (const [key, candidates] of Object.entries(names)) {
    const name = candidates.find((candidate) => setValue(values[candidate]));
    if (!name) continue;
    // config.json is shared by all hosts, and one that can wait must be able to lift its limit.
    if (name === '--wait' && values[name] === 'none') {
      layer = { ...layer, waitSeconds: undefined };
      continue;
    }
    const [outer = key, inner] = key.split('.');
    const parent: Schema<unknown> = inner ? policySchema : configSchema;
    const type = (parent.json.properties as Record<string, { type: string }>)[inner ?? outer]?.type;
    const parsed = parseFrom(name, () => {
      const value = fromText(type, name, values[name] ?? '');
      return configSchema.parse({ [outer]: inner ? { [inner]: value } : value }, '');
    });
    layer = { ...layer, ...parsed, policy: { ...layer.policy, ...parsed.policy } };
  }
  return layer;
}

export function configFileIn(home: string): string {
  return join(home, 'config.json');
}

export function readConfigFile(home: string): Config {
  const path = configFileIn(home);
  const stored = readUserJson(path) ?? {};
  return parseFrom(path, () => {
    const config = configSchema.parse(stored, '');
    // Each host starts the bridge in another folder, so a relative path would mean something else in each.
    const paths = [config.projectDir, config.auditLog, ...(config.allowedRoots ?? [])];
    const relative = paths.find(
      (entry) => entry && setValue(entry) && !isAbsolute(expandHome(entry)),
    );
    if (relative) throw invalid(`"${relative}" is relative.`, 'Use an absolute path.');
    return config;
  });
}

function intersectPolicies(layers: PolicyLayer[]): Policy {
  const valuesOf = <K extends keyof PolicyLayer>(key: K) =>
    layers.map((layer) => layer[key]).filter((value) => value !== undefined) as NonNullable<
      PolicyLayer[K]
    >[];
  const network = valuesOf('allowNetwork');
  const depths = valuesOf('maxDepth');
  return {
    writableLists: valuesOf('writablePaths'),
    readonly: valuesOf('readonly').includes(true),
    allowNetwork: network.length > 0 && !network.includes(false),
    requireApproval: valuesOf('requireApproval').includes(true),
    maxDepth: depths.length > 0 ? Math.min(...depths) : 3,
  };
}

/** Merges config.json with `layers`, each stronger than the one before. Policies intersect instead. */
export function resolveSettings(
  env: Env,
  layers: Config[],
  warnings: Warning[] = [],
  stored = readConfigFile(bridgeHome(env)),
): Settings {
  const home = bridgeHome(env);
  const { projectDir: sharedProjectDir, ...file } = stored;
  const merged: Config = Object.assign({}, file, ...layers);
  const expanded = (value: string | undefined): string | undefined =>
    setValue(value) && expandHome(value ?? '');
  return {
    agents: ['codex'],
    tools: ['core'],
    codexArgs: [],
    transport: 'auto',
    checks: {},
    maxBackgroundTasks: 16,
    ...merged,
    home,
    codexHome: settingPath(env.CODEX_HOME) ?? join(homedir(), '.codex'),
    codexCommand: expanded(merged.codexCommand),
    claudeCommand: expanded(merged.claudeCommand),
    projectDir: settingPath(merged.projectDir),
    sharedProjectDir: settingPath(sharedProjectDir),
    auditLog: settingPath(merged.auditLog),
    allowedRoots: (merged.allowedRoots ?? []).flatMap((root) => settingPath(root) ?? []),
    policy: intersectPolicies([file, ...layers].map((layer) => layer.policy ?? {})),
    warnings,
  };
}

export function needsAllowUnsafe(what: string): BridgeError {
  return denied(
    `"${what}" needs the user's consent.`,
    'Leave it out, or ask the user to set "allowUnsafe" (CODEX_BRIDGE_ALLOW_UNSAFE=1).',
  );
}

export function isGateOn({ reviewGate = 'off' }: Pick<Config, 'reviewGate'>): boolean {
  return reviewGate !== 'off';
}
