import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { claudeHome, claudeLogin } from '../agents/claude/login.ts';
import { configFileIn, type Env, type Settings } from '../base/config.ts';
import { BridgeError } from '../base/errors.ts';
import { readUserJson } from '../base/files.ts';
import { type Command, describeExit, run, withArgs } from '../base/process.ts';
import { NAME } from '../base/product.ts';
import { parseOrUndefined } from '../base/schema.ts';
import { findOrNote } from './agent-paths.ts';
import { reportHandshake } from './entry.ts';
import { lastingRoot, MARKETPLACE } from './lasting-paths.ts';

export const PLUGIN_ID = `${NAME}@${MARKETPLACE}`;
/** Long enough for Claude Code to clone a marketplace. */
const COMMAND_MS = 180_000;

export interface ClaudeTarget {
  scope: 'user' | 'project' | 'local';
  /** The project, for the scopes other than `user`. */
  folder?: string;
  marketplace?: string;
}

interface Install {
  id: string;
  version: string;
  scope: string;
  installPath: string;
  readFromFolder?: string;
  projectPath?: string;
  errors?: unknown[];
}

interface Reply {
  message?: string;
  failureCode?: string;
  replacedNotice?: string;
}

/** One of Claude Code's own JSON files. */
export function readClaudeFile<T>(env: Env, ...path: string[]): T | undefined {
  return readUserJson(join(claudeHome(env), ...path)) as T | undefined;
}

/** The installs in Claude Code's own record, which can be read without starting it. */
export function installsOnRecord(env: Env): Install[] {
  const record = readClaudeFile<{ plugins?: Record<string, Install[]> }>(
    env,
    'plugins',
    'installed_plugins.json',
  );
  return record?.plugins?.[PLUGIN_ID] ?? [];
}

function jsonIn(stdout: string): unknown {
  return parseOrUndefined(stdout.slice(Math.max(stdout.search(/^[[{]/m), 0)));
}

/** `claude plugin …`, run in one folder. */
class PluginCommands {
  constructor(
    private readonly claude: Command,
    private readonly cwd: string,
    private readonly env: Env,
  ) {}

  async call<T = Reply>(args: string[], harmless: string[] = []): Promise<T> {
    const command = withArgs(this.claude, 'plugin', ...args, '--json');
    const result = await run(command, { cwd: this.cwd, env: this.env, timeoutMs: COMMAND_MS });
    const reply = jsonIn(result.stdout.toString()) as Reply | undefined;
    if (reply && (result.code === 0 || harmless.includes(reply.failureCode ?? '')))
      return reply as T;
    throw new BridgeError(
      'agent_error',
      `"claude plugin ${args.join(' ')}" ${describeExit(result)}: ${reply?.message ?? result.stderr.trim()}`,
      reply
        ? 'Correct what it names, and run this again.'
        : 'Run "claude update", and then this again.',
    );
  }

  async installs(): Promise<Install[]> {
    return (await this.call<Install[]>(['list'])).filter((install) => install.id === PLUGIN_ID);
  }
}

/** The user scope works in an empty folder, so that no project's settings have a say or get changed. */
async function inFolderOf(
  target: ClaudeTarget,
  work: (folder: string) => Promise<void>,
): Promise<void> {
  if (target.folder) return work(target.folder);
  const empty = mkdtempSync(join(tmpdir(), 'codex-bridge-setup-'));
  return work(empty).finally(() => rmSync(empty, { recursive: true, force: true }));
}

function describe({ scope, folder }: ClaudeTarget): string {
  return folder ? `${scope} scope, in ${folder}` : `${scope} scope`;
}

export async function setupClaude(
  claude: Command,
  target: ClaudeTarget,
  settings: Settings,
  env: Env,
): Promise<void> {
  await inFolderOf(target, async (folder) => {
    const plugins = new PluginCommands(claude, folder, env);
    const source = target.marketplace ?? lastingRoot(settings.home);
    const scope = ['--scope', target.scope];
    const { replacedNotice } = await plugins.call(['marketplace', 'add', source, ...scope]);
    if (replacedNotice) console.log(replacedNotice);
    // `install` never upgrades, and `update` sees a new version only after the marketplace was fetched again.
    if (target.marketplace) await plugins.call(['marketplace', 'update', MARKETPLACE]);
    await plugins.call(['install', PLUGIN_ID, ...scope]);
    await plugins.call(['update', PLUGIN_ID, ...scope]);

    const ofScope = (await plugins.installs()).filter((install) => install.scope === target.scope);
    const install = ofScope.find((each) => each.projectPath === folder) ?? ofScope[0];
    if (!install || install.errors?.length) {
      throw new BridgeError(
        'agent_error',
        `Claude Code cannot load ${PLUGIN_ID}: ${JSON.stringify(install?.errors ?? 'it is not listed')}`,
        'Run "claude plugin list" for the details, correct the cause, and run setup again.',
      );
    }
    console.log(
      `Claude Code: installed ${PLUGIN_ID} ${install.version} (${describe(target)}) from ${source}`,
    );
    const server = join(install.readFromFolder ?? install.installPath, 'server.mjs');
    await reportHandshake({ command: 'node', args: [server], env: {} }, folder, env);
    if (target.scope === 'project' && existsSync(source)) {
      console.log(
        `Note: .claude/settings.json now holds the absolute path ${source}, which only this machine has. ` +
          'For a team, run setup with --marketplace <git URL>.',
      );
    }
  });
  if (!settings.agents.includes('codex')) {
    console.log(
      `Note: "agents" in ${configFileIn(settings.home)} lacks "codex", so the plugin cannot call it.`,
    );
  }
  await reportClaudeLogin(claude, env);
  await findOrNote('codex', settings, env);
  console.log(
    'Next: start a new Claude Code session, and ask it to "use a codex plugin to draw a cat".',
  );
}

export async function reportClaudeLogin(claude: Command, env: Env): Promise<void> {
  if ((await claudeLogin(claude, env)).loggedIn) return;
  console.log(
    'Note: Claude Code is not logged in. Run "claude auth login" before you use the bridge.',
  );
}

export async function uninstallClaude(
  claude: Command,
  target: ClaudeTarget,
  env: Env,
): Promise<void> {
  await inFolderOf(target, async (folder) => {
    const plugins = new PluginCommands(claude, folder, env);
    const absent = ['not_installed', 'not_installed_at_scope'];
    const { failureCode } = await plugins.call(
      ['uninstall', PLUGIN_ID, '--scope', target.scope],
      absent,
    );
    console.log(
      `Claude Code: ${failureCode ? 'nothing to remove' : `removed ${PLUGIN_ID}`} (${describe(target)}).`,
    );

    const forget = (scope: string): Promise<Reply> =>
      plugins.call(['marketplace', 'remove', MARKETPLACE, '--scope', scope], ['not_configured']);
    const others = await plugins.installs();
    if (others.length === 0) {
      for (const scope of new Set([target.scope, 'user'])) await forget(scope);
      return;
    }
    // Once the last entry that it can see is gone, Claude Code uninstalls the plugin from every other project too.
    const user = readClaudeFile<{ extraKnownMarketplaces?: Record<string, unknown> }>(
      env,
      'settings.json',
    );
    if (target.scope !== 'user' && user?.extraKnownMarketplaces?.[MARKETPLACE])
      await forget(target.scope);
    const places = others.map((other) => other.projectPath ?? `${other.scope} scope`).join(', ');
    console.log(
      `The marketplace ${MARKETPLACE} stays, since the plugin is still installed for: ${places}`,
    );
  });
}
