import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Diagnosis, Health } from '../agents/diagnosis.ts';
import { type Env, isGateOn, type Settings } from '../base/config.ts';
import { toBridgeError } from '../base/errors.ts';
import type { JsonObject } from '../base/schema.ts';
import { COMMAND_VARIABLES } from './agent-paths.ts';
import { installsOnRecord, PLUGIN_ID, readClaudeFile } from './claude-code.ts';
import { gateFaultInCodex } from './codex-hooks.ts';
import { codexConfigPath, installedTwice, installsInCodex } from './codex-installs.ts';
import { desktopConfigs, readDesktopEntry } from './desktop-config.ts';
import { providerKeyFault } from './desktop-provider.ts';
import { asEntry, type Entry, flagIn } from './entry.ts';
import { isTemporary, MARKETPLACE, serverIn } from './lasting-paths.ts';

function judgePaths(paths: (string | undefined)[], where: string, setup: string): Health {
  const absolute = paths.filter((path) => path !== undefined && isAbsolute(path)) as string[];
  const fix = `Repeat setup from where the bridge is now: "codex-bridge ${setup}", or its npm script in a clone.`;
  const gone = absolute.find((path) => !existsSync(path));
  if (gone) return { status: 'fail', detail: `${gone} has moved or is gone (${where})`, fix };
  const temporary = absolute.find(isTemporary);
  if (temporary)
    return { status: 'warn', detail: `${temporary} lies in a temporary cache (${where})`, fix };
  return { status: 'ok', detail: where };
}

function pathsOf(entry: Entry): (string | undefined)[] {
  const agents = Object.values(COMMAND_VARIABLES).map((name) => entry.env[name]);
  return [entry.command, entry.args[0], flagIn(entry, 'project-dir'), ...agents];
}

function inClaudeCode(env: Env): Health[] {
  const installs = installsOnRecord(env);
  if (installs.length === 0) return [];
  type Known = Record<string, { source?: { source?: string; path?: string } }>;
  const source = readClaudeFile<Known>(env, 'plugins', 'known_marketplaces.json')?.[MARKETPLACE]
    ?.source;
  // A folder marketplace runs in place, and any other from Claude Code's cache.
  const folder = source?.source === 'directory' ? source.path : undefined;
  const servers = folder
    ? [serverIn(folder)]
    : installs.map((install) => join(install.installPath, 'server.mjs'));
  const where = installs.map(
    ({ scope, projectPath }) => `${scope} scope${projectPath ? ` in ${projectPath}` : ''}`,
  );
  const verdict = judgePaths(servers, where.join(', '), 'setup');
  const user = readClaudeFile<{ enabledPlugins?: Record<string, boolean> }>(env, 'settings.json');
  if (verdict.status !== 'ok' || user?.enabledPlugins?.[PLUGIN_ID] !== false) return [verdict];
  return [
    {
      status: 'warn',
      detail: 'the plugin is disabled',
      fix: `Run "claude plugin enable ${PLUGIN_ID}".`,
    },
  ];
}

function serverInCodex(server: JsonObject, path: string): Health {
  if (server.enabled !== false) return judgePaths(pathsOf(asEntry(server)), path, 'setup codex');
  return {
    status: 'warn',
    detail: `disabled in ${path}`,
    fix: 'Remove "enabled = false" from its table.',
  };
}

function inCodex(settings: Settings): Health[] {
  const { server, pluginId } = installsInCodex(settings);
  const gateFault = isGateOn(settings) && gateFaultInCodex(settings);
  const gate: Health[] = gateFault ? [{ status: 'warn', ...gateFault }] : [];
  if (!pluginId) return server ? [serverInCodex(server, codexConfigPath(settings)), ...gate] : [];
  const isTwice = server && server.enabled !== false;
  if (isTwice) return [{ status: 'warn', ...installedTwice(pluginId) }, ...gate];
  return [{ status: 'ok', detail: `the plugin ${pluginId}` }, ...gate];
}

function inDesktop(env: Env): Health[] {
  return desktopConfigs(env).flatMap((path) => {
    const stored = readDesktopEntry(path);
    if (!stored) return [];
    const entry = asEntry(stored);
    const verdict = judgePaths(pathsOf(entry), path, 'setup desktop --project-dir DIR');
    const fault = verdict.status !== 'fail' && providerKeyFault(entry);
    return [fault ? { status: 'fail', ...fault } : verdict];
  });
}

export function registrationName(host: string): string {
  return `Setup in ${host}`;
}

/** A line for each host where the bridge is registered. A host's file that cannot be read is a warning. */
export function checkRegistrations(settings: Settings, env: Env): Diagnosis[] {
  const inHost = (host: string, check: () => Health[]): Diagnosis[] => {
    const name = registrationName(host);
    try {
      return check().map((verdict) => ({ name, ...verdict }));
    } catch (fault) {
      const { message, next } = toBridgeError(fault);
      return [{ name, status: 'warn', detail: message, fix: next }];
    }
  };
  return [
    ...inHost('Claude Code', () => inClaudeCode(env)),
    ...inHost('Codex', () => inCodex(settings)),
    ...inHost('Claude Desktop', () => inDesktop(env)),
  ];
}
