import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import {
  bridgeHome,
  configFileIn,
  type Env,
  resolveSettings,
  type Settings,
} from '../base/config.ts';
import { textLayer, VARIABLES } from '../base/config-text.ts';
import { invalid, toBridgeError } from '../base/errors.ts';
import { choice } from '../base/schema.ts';
import { terminalVoice } from '../tools/wording/worded.ts';
import { findAgent, findOrNote } from './agent-paths.ts';
import {
  type Arguments,
  existingFolder,
  readArguments,
  type SetupFlags,
  typedPath,
} from './arguments.ts';
import {
  type ClaudeTarget,
  installsOnRecord,
  setupClaude,
  uninstallClaude,
} from './claude-code.ts';
import { setupCodex, uninstallCodex } from './codex.ts';
import { findDesktopConfig, setupDesktop, uninstallDesktop } from './desktop.ts';
import { desktopConfigs } from './desktop-config.ts';
import { configWith, storeConfig } from './stored-settings.ts';

const HELP = `Usage:
  codex-bridge setup [claude] [--scope user|project|local] [--project-dir DIR] [--marketplace GIT_URL]
      Installs the plugin in Claude Code. The scopes project and local use DIR, else the current folder.
  codex-bridge setup codex
      Registers the bridge in Codex, which can then ask Claude.
  codex-bridge setup desktop --project-dir DIR [--config-file FILE]
      Registers the bridge in Claude Desktop, to work in DIR.
  codex-bridge install [--allowed-roots DIR${delimiter}DIR] [--codex-sandbox read-only|workspace-write] [--audit-log FILE]
      Sets up every host that is found, with the toolsets core and cc-bridge, and stores these settings.
  codex-bridge uninstall [claude|codex|desktop] [the flags of its setup]
      Removes the bridge from that host, or from all three. "setup --uninstall" does the same for one host.

Each can be repeated, needs no login and spends no usage.`;

interface HostSetup {
  flags: string[];
  setup(flags: SetupFlags, env: Env): Promise<void>;
  uninstall(flags: SetupFlags, env: Env): Promise<void>;
}

function settingsIn(env: Env): Settings {
  return resolveSettings(env, [textLayer(VARIABLES, env)]);
}

function claudeTarget(flags: SetupFlags, env: Env): ClaudeTarget {
  const scope = choice('user', 'project', 'local').parse(flags.scope ?? 'user', '--scope');
  const { marketplace: source, 'project-dir': project } = flags;
  if (source?.startsWith('-')) {
    throw invalid(`--marketplace: "${source}" is no address.`, 'Give a git URL.');
  }
  const marketplace =
    source && existsSync(typedPath(source, env)) ? typedPath(source, env) : source;
  if (scope !== 'user')
    return { scope, marketplace, folder: existingFolder(project ?? '.', '--project-dir', env) };
  if (!project) return { scope, marketplace };
  throw invalid(
    'The user scope serves every project, so it takes no --project-dir.',
    'Add --scope project or --scope local, or leave --project-dir out.',
  );
}

const HOSTS = {
  claude: {
    flags: ['scope', 'project-dir', 'marketplace'],
    async setup(flags, env) {
      const target = claudeTarget(flags, env);
      const settings = settingsIn(env);
      await setupClaude((await findAgent('claude', settings, env)).command, target, settings, env);
    },
    async uninstall(flags, env) {
      const target = claudeTarget(flags, env);
      await uninstallClaude((await findAgent('claude', settingsIn(env), env)).command, target, env);
    },
  },
  codex: {
    flags: [],
    async setup(_flags, env) {
      const settings = settingsIn(env);
      await setupCodex((await findAgent('codex', settings, env)).command, settings, env);
    },
    uninstall: async (_flags, env) => uninstallCodex(settingsIn(env)),
  },
  desktop: {
    flags: ['project-dir', 'config-file'],
    async setup({ 'project-dir': project, 'config-file': file }, env) {
      if (!project) {
        throw invalid(
          'Claude Desktop starts in no project, so --project-dir is required.',
          'Name the folder that Codex may work in: npm run setup:desktop -- --project-dir DIR',
        );
      }
      const folder = existingFolder(project, '--project-dir', env);
      await setupDesktop(
        file ? typedPath(file, env) : findDesktopConfig(env),
        folder,
        settingsIn(env),
        env,
      );
    },
    uninstall: async ({ 'config-file': file }, env) =>
      uninstallDesktop(file ? [typedPath(file, env)] : desktopConfigs(env)),
  },
} satisfies Record<string, HostSetup>;

const HOST_FLAGS = [...new Set(Object.values(HOSTS).flatMap((host): string[] => host.flags))];

function refuseExtra(extra: string | undefined, command: string): void {
  if (extra === undefined) return;
  throw invalid(`${command} does not take ${extra}.`, 'See "codex-bridge setup --help".');
}

function hostFor({ positionals: [name = 'claude', extra], flags }: Arguments): HostSetup {
  const host: HostSetup = HOSTS[choice('claude', 'codex', 'desktop').parse(name, 'host')];
  const foreign = Object.keys(flags).find((flag) => !host.flags.includes(flag));
  refuseExtra(foreign ? `--${foreign}` : extra, `The host ${name}`);
  return host;
}

function refuseCowork(env: Env): void {
  if (!env.CLAUDE_CODE_IS_COWORK && !env.HOME?.startsWith('/sessions/')) return;
  throw invalid(
    "This shell runs in Cowork's VM, which cannot configure the user's computer. Nothing was changed.",
    'Run "npm run pack:desktop -- --out <connected folder>", and have the user open that .mcpb in Claude Desktop.',
  );
}

function help(): number {
  console.log(HELP);
  return 0;
}

/** One host's fault does not keep the others from their turn. */
async function forEachHost(steps: Record<string, () => Promise<void>>): Promise<number> {
  let code = 0;
  for (const [name, step] of Object.entries(steps)) {
    await step().catch((fault) => {
      const error = toBridgeError(fault);
      console.error(`${name} failed: ${error.message}\n${terminalVoice(error.next)}`);
      code = 1;
    });
    console.log();
  }
  return code;
}

export async function setup(argv: string[]): Promise<number> {
  const { env } = process;
  const args = readArguments(argv, env, HOST_FLAGS, ['uninstall']);
  if (args.switches.has('help')) return help();
  const host = hostFor(args);
  refuseCowork(env);
  await host[args.switches.has('uninstall') ? 'uninstall' : 'setup'](args.flags, env);
  return 0;
}

export async function install(argv: string[]): Promise<number> {
  const { env } = process;
  // cc-bridge's --no-test and --force ask for what always holds here.
  const args = readArguments(
    argv,
    env,
    ['allowed-roots', 'codex-sandbox', 'audit-log'],
    ['no-test', 'force'],
  );
  if (args.switches.has('help')) return help();
  refuseExtra(args.positionals[0], 'install');
  refuseCowork(env);
  const home = bridgeHome(env);
  const config = configWith(args.flags, home, env);
  storeConfig(config, home);
  console.log();
  const [root] = config.allowedRoots ?? [];
  const hasDesktop = desktopConfigs(env).length > 0;
  return forEachHost({
    'Claude Code': async () => {
      const isSpared = hasDesktop && root && !(await findOrNote('claude', settingsIn(env), env));
      if (isSpared) return console.log('Claude Code: skipped, since it was not found.');
      await HOSTS.claude.setup({}, env);
    },
    Codex: () => HOSTS.codex.setup({}, env),
    'Claude Desktop': async () => {
      if (!hasDesktop) return console.log('Claude Desktop: skipped, since it was not found.');
      if (!root)
        return console.log(
          'Claude Desktop: skipped, since it needs a folder. Give one with --allowed-roots.',
        );
      await HOSTS.desktop.setup({ 'project-dir': root }, env);
    },
  });
}

export async function uninstall(argv: string[]): Promise<number> {
  const { env } = process;
  const args = readArguments(argv, env, HOST_FLAGS, []);
  if (args.switches.has('help')) return help();
  refuseCowork(env);
  if (args.positionals.length > 0) {
    await hostFor(args).uninstall(args.flags, env);
    return 0;
  }
  const [flag] = Object.keys(args.flags);
  refuseExtra(flag && `--${flag}`, 'Without a host, uninstall');
  const code = await forEachHost({
    'Claude Code': async () => {
      if (installsOnRecord(env).length === 0) return console.log('Claude Code: nothing to remove.');
      await HOSTS.claude.uninstall({}, env);
    },
    Codex: () => HOSTS.codex.uninstall({}, env),
    'Claude Desktop': () => HOSTS.desktop.uninstall({}, env),
  });
  const home = bridgeHome(env);
  if (existsSync(home)) console.log(`The task records and ${configFileIn(home)} stay.`);
  return code;
}
