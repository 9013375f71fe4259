import { isAbsolute, join } from 'node:path';
import type { Dependency, ListedSkill, McpServerConfig } from '../agents/codex/protocol.ts';
import { findCommand } from '../base/executables.ts';
import { readUserJson, targetStats } from '../base/files.ts';
import { ancestors, isInside } from '../base/paths.ts';
import { isObject } from '../base/schema.ts';

export type Servers = Record<string, McpServerConfig>;

/** The server through which Codex reaches the apps of a ChatGPT account. */
const APPS_SERVER = 'codex_apps';

/** The MCP servers of the plugin that holds this skill. */
function pluginServers(codexHome: string, skillPath: string): Servers {
  const folders = ancestors(skillPath).filter(
    (folder) => folder !== codexHome && isInside(codexHome, folder),
  );
  for (const folder of folders.slice(1)) {
    try {
      const declared = readUserJson(join(folder, '.mcp.json'));
      if (isObject(declared))
        return (isObject(declared.mcpServers) ? declared.mcpServers : declared) as Servers;
    } catch {
      // Codex starts no server from a broken file either.
    }
  }
  return {};
}

/** The MCP servers that these skills could need: the user's, and those of the plugins that hold them. */
export function serversFor(skills: ListedSkill[], configured: Servers, codexHome: string): Servers {
  if (!skills.some(({ dependencies }) => dependencies?.tools?.length)) return {};
  const onePerPlugin = new Map(
    skills.flatMap(({ pluginId, path }) => (pluginId ? [[pluginId, path]] : [])),
  );
  return Object.assign(
    {},
    ...[...onePerPlugin.values()].map((path) => pluginServers(codexHome, path)),
    configured,
  );
}

function isMissingProgram(command: string): boolean {
  if (isAbsolute(command)) return !targetStats(command);
  return !/[\\/]/.test(command) && !findCommand(command, process.env);
}

/** The servers' programs that are not installed. Installing one changes none of Codex's files. */
export function missingPrograms(servers: Servers): string[] {
  return Object.values(servers).flatMap((server) =>
    server?.command && isMissingProgram(server.command) ? server.command : [],
  );
}

/** What a skill lacks of the MCP servers that it declares, and how to supply it. */
export function missingBackend(dependencies: Dependency[], servers: Servers): string | undefined {
  for (const { type, value, url } of dependencies) {
    if (type !== 'mcp' || value === APPS_SERVER) continue;
    const server =
      servers[value] ?? Object.values(servers).find((other) => url && other.url === url);
    const needs = `it needs the MCP server "${value}"`;
    if (!server)
      return `${needs}. Add it with "codex mcp add ${value}${url ? ` --url ${url}` : ' -- COMMAND'}".`;
    if (server.enabled === false) {
      return `${needs}, which is switched off. Set enabled = true for it in Codex's config.toml.`;
    }
    if (server.command && isMissingProgram(server.command)) {
      return `${needs}, whose program "${server.command}" is not installed.`;
    }
  }
  return undefined;
}
