import { mkdirSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { CLAUDE_LOGIN_VARIABLES } from '../agents/claude/variables.ts';
import { type Env, isGateOn, parseFrom, type Settings } from '../base/config.ts';
import { VARIABLES } from '../base/config-text.ts';
import { BridgeError, invalid } from '../base/errors.ts';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { type Command, describeExit, jsonIn, run, withArgs } from '../base/process.ts';
import { statementsIn } from '../base/toml.ts';
import { CC_BRIDGE_VARIABLES } from '../tools/compat-settings/cc-bridge.ts';
import { COMMAND_VARIABLES, findOrNote, withAgentPath } from './agent-paths.ts';
import { reportClaudeLogin } from './claude-code.ts';
import { addGateHooks, removeGateHooks } from './codex-hooks.ts';
import {
  CODEX_SERVER,
  codexConfigPath,
  installedTwice,
  installsInCodex,
} from './codex-installs.ts';
import {
  asEntry,
  bareEnv,
  type Entry,
  PROXY_VARIABLES,
  pick,
  reportHandshake,
  usersFlags,
} from './entry.ts';
import {
  cannotChange,
  readExactly,
  readOnlyPartOf,
  replaceFile,
  saveWithBackup,
} from './host-file.ts';
import { lastingNode, lastingRoot, serverIn } from './lasting-paths.ts';
import { headerOf, isUnder, without, withValues } from './toml-edit.ts';

const TABLE = ['mcp_servers', CODEX_SERVER];
const TOOL_TIMEOUT_SECONDS = 300;
const WAIT_SHARE = 0.8;

/** Codex hides every other variable from its servers. Only the names are stored, never a value. */
export const FORWARDED = [
  ...CLAUDE_LOGIN_VARIABLES,
  ...PROXY_VARIABLES,
  ...['CODEX_HOME', 'CODEX_BRIDGE_HOME', 'CODEX_BRIDGE_CHAIN', 'CODEX_BRIDGE_DEBUG'],
  ...Object.values(VARIABLES).flat(),
  ...CC_BRIDGE_VARIABLES,
];

interface Registered {
  enabled: boolean;
  tool_timeout_sec: number | null;
  transport: { env_vars?: unknown[] };
}

function mentionsBridge(text: string): boolean {
  return statementsIn(text).some((statement) => isUnder(statement, TABLE));
}

/** The entry as Codex itself reads it. */
async function askCodex(
  codex: Command,
  settings: Settings,
  env: Env,
): Promise<Registered | undefined> {
  const options = { cwd: settings.codexHome, env: { ...env, CODEX_HOME: settings.codexHome } };
  const result = await run(withArgs(codex, 'mcp', 'get', CODEX_SERVER, '--json'), options);
  const entry = result.code === 0 && jsonIn(result);
  if (entry) return entry as Registered;
  if (result.stderr.includes('No MCP server named')) return undefined;
  // Codex quotes the faulty line, and that line may hold a secret.
  const reason = result.stderr.replace(/^(WARNING:|\s*\d* +\|)[^\n]*/gm, '').replace(/\s+/g, ' ');
  const isAboutConfig = /config\.toml|configuration/i.test(reason);
  const step = isAboutConfig ? `reading ${codexConfigPath(settings)}` : '"codex mcp get"';
  const cure = isAboutConfig
    ? 'Correct that file'
    : 'See whether "codex mcp list" works in a terminal';
  throw invalid(
    `Codex ${describeExit(result)} on ${step}: ${reason.trim() || 'it gave no reason.'}`,
    `${cure}, and try again. Nothing was changed.`,
  );
}

/** TOML allows no `[mcp_servers.codex-bridge]` beside an inline or dotted form of the same table. */
function refuseInlineForms(text: string): void {
  const isInline = statementsIn(text).some(
    ({ key, isHeader }) => !isHeader && key.join() === TABLE[0],
  );
  if (!isInline && (headerOf(text, TABLE) || !mentionsBridge(text))) return;
  throw invalid(
    `It has ${isInline ? 'mcp_servers' : TABLE.join('.')} in an inline or dotted form, which setup does not edit.`,
    'Give each server a [mcp_servers.NAME] table of its own, and try again. Nothing was changed.',
  );
}

/** For a file that something else generates. The user's own variables stay out of the print: they may hold secrets. */
function printEntry(entry: Entry, names: string[]): void {
  const env = pick(entry.env, [COMMAND_VARIABLES.claude]);
  console.log(`\n${withValues('', TABLE, { ...entry, env, env_vars: names })}`);
}

/** Writes the entry, and takes it back unless Codex reads it as it was written. */
async function register(
  path: string,
  entry: Entry,
  names: string[],
  ask: () => Promise<Registered | undefined>,
): Promise<void> {
  const before = readExactly(path) ?? '';
  // `codex mcp add` would drop comments, the BOM and the line endings, and cannot pass variables by name.
  saveWithBackup(path, withValues(before, TABLE, { ...entry, env_vars: names }));
  try {
    const readBack = await ask();
    if (isDeepStrictEqual(asEntry(readBack?.transport), entry)) return;
    throw new BridgeError(
      'conflict',
      `Codex read ${readBack ? 'another' : 'no'} entry back, so ${path} was restored.`,
      `See what "codex mcp get ${CODEX_SERVER}" says, and whether another config of Codex's has ${TABLE.join('.')}.`,
    );
  } catch (error) {
    replaceFile(path, before);
    throw error;
  }
}

export async function setupCodex(codex: Command, settings: Settings, env: Env): Promise<void> {
  const path = codexConfigPath(settings);
  mkdirSync(settings.codexHome, PRIVATE_FOLDER);
  const before = readExactly(path) ?? '';
  const registered = await askCodex(codex, settings, env);
  const readOnlyPart = readOnlyPartOf(path);
  if (!readOnlyPart) parseFrom(path, () => refuseInlineForms(before));

  const old = asEntry(registered?.transport);
  const claude = await findOrNote('claude', settings, env);
  const wait = Math.floor((registered?.tool_timeout_sec ?? TOOL_TIMEOUT_SECONDS) * WAIT_SHARE);
  const flags = [
    '--agents',
    'claude',
    '--wait',
    String(wait),
    ...usersFlags(old, ['tools', 'config', 'project-dir']),
  ];
  const entry: Entry = {
    command: lastingNode(env),
    args: [serverIn(lastingRoot(settings.home)), ...flags],
    env: withAgentPath(old.env, 'claude', claude, env),
  };
  const ownNames = (registered?.transport.env_vars ?? []).filter(
    (name) => typeof name === 'string',
  );
  const names = [...new Set([...ownNames, ...FORWARDED])];
  await reportHandshake(entry, settings.codexHome, { ...bareEnv(env), ...pick(env, names) });

  if (!isDeepStrictEqual(old, entry) || !isDeepStrictEqual(ownNames, names)) {
    if (readOnlyPart) {
      printEntry(entry, names);
      const next =
        'Add the entry above where that file is generated, such as in your Nix configuration. Keep any other keys and variables that the entry has.';
      throw cannotChange(path, readOnlyPart, next);
    }
    await register(path, entry, names, () => askCodex(codex, settings, env));
  }
  console.log(`Codex: registered the MCP server ${CODEX_SERVER} in ${path}`);
  if (registered?.enabled === false)
    console.log('Note: the entry has "enabled = false". Remove that line to use it.');
  const { pluginId } = installsInCodex(settings);
  if (pluginId) {
    const { detail, fix } = installedTwice(pluginId);
    console.log(`Note: the bridge is now there ${detail}. ${fix}`);
  }
  if (isGateOn(settings)) addGateHooks(settings);
  if (claude) await reportClaudeLogin(claude.command, env);
  console.log(
    'Headless "codex exec" refuses tools that can write, such as delegate_to_claude, unless you add:\n' +
      `  -c ${TABLE.join('.')}.default_tools_approval_mode=approve\n` +
      'Next: start a new Codex session, and ask it to "have Claude review this change".',
  );
}

export function uninstallCodex(settings: Settings): void {
  const path = codexConfigPath(settings);
  const text = readExactly(path) ?? '';
  const rest = parseFrom(path, () => without(text, TABLE));
  saveWithBackup(path, rest);
  console.log(
    `Codex: ${rest === text ? 'nothing to remove' : `removed ${CODEX_SERVER}`} (${path}).`,
  );
  removeGateHooks(settings);
  const { pluginId } = installsInCodex(settings);
  if (pluginId) console.log(`Its plugin stays. "codex plugin remove ${pluginId}" removes that.`);
}
