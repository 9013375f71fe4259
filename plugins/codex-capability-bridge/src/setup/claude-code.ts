import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runAuthStatus } from '../agents/claude/login.ts';
import { claudeHome } from '../agents/claude/settings-files.ts';
import { configFileIn, type Env, type Settings } from '../base/config.ts';
import { BridgeError } from '../base/errors.ts';
import { readUserJson } from '../base/files.ts';
import { type Command, describeExit } from '../base/process.ts';
import { NAME } from '../base/product.ts';
import { removeTreeSync } from '../base/removal.ts';
import { findOrNote } from './agent-paths.ts';
import { type Install, PluginCommands } from './claude-plugins.ts';
import { reportHandshake } from './entry.ts';
import { lastingRoot, MARKETPLACE } from './lasting-paths.ts';

export const PLUGIN_ID = `${NAME}@${MARKETPLACE}`;

export interface ClaudeTarget {
  scope: 'user' | 'project' | 'local';
  /** The project, for the scopes other than `user`. */
  folder?: string;
  marketplace?: string;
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

/** The user scope works in an empty folder, so that no project's settings have a say or get changed. */
async function inFolderOf(
  target: ClaudeTarget,
  work: (folder: string) => Promise<void>,
): Promise<void> {
  if (target.folder) return work(target.folder);
  const empty = mkdtempSync(join(tmpdir(), 'codex-bridge-setup-'));
  return work(empty).finally(() => removeTreeSync(empty));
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
    const { replacedNotice } = await plugins.change(['marketplace', 'add', source, ...scope]);
    if (replacedNotice) console.log(replacedNotice);
    // `install` never upgrades, and `update` sees a new version only after the marketplace was fetched again.
    if (target.marketplace) await plugins.change(['marketplace', 'update', MARKETPLACE]);
    await plugins.change(['install', PLUGIN_ID, ...scope]);
    await plugins.change(['update', PLUGIN_ID, ...scope]);

    const ofScope = (await plugins.installsOf(PLUGIN_ID)).filter(
      (install) => install.scope === target.scope,
    );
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
  const result = await runAuthStatus(claude, env);
  if (result.code === 0) return;
  const isLoggedOut = /"loggedIn":\s*false/.test(result.stdout.toString());
  console.log(
    isLoggedOut
      ? 'Note: Claude Code is not logged in. Run "claude auth login" before you use the bridge.'
      : `Note: "claude auth status" ${describeExit(result)}, so the login is not known. Try it in a terminal.`,
  );
}

export async function uninstallClaude(
  claude: Command,
  target: ClaudeTarget,
  env: Env,
): Promise<void> {
  await inFolderOf(target, async (folder) => {
    const plugins = new PluginCommands(claude, folder, env);
    const wasThere = await plugins.remove(['uninstall', PLUGIN_ID, '--scope', target.scope]);
    console.log(
      `Claude Code: ${wasThere ? `removed ${PLUGIN_ID}` : 'nothing to remove'} (${describe(target)}).`,
    );

    const forget = (scope: string): Promise<boolean> =>
      plugins.remove(['marketplace', 'remove', MARKETPLACE, '--scope', scope]);
    const others = await plugins.installsOf(PLUGIN_ID);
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
