// The two ways in which Codex can have the bridge: as its plugin, or as a server in config.toml.

import { join } from 'node:path';
import type { Settings } from '../base/config.ts';
import { readText } from '../base/files.ts';
import { NAME } from '../base/product.ts';
import { fieldsOf, isObject, type JsonObject } from '../base/schema.ts';
import { parseToml } from '../base/toml.ts';

export const CODEX_SERVER = 'codex-bridge';

interface CodexInstalls {
  /** The table that setup wrote. */
  server?: JsonObject;
  /** As in `codex plugin remove`, where the plugin is switched on. */
  pluginId?: string;
  /** The keys of the hooks that the user has trusted. */
  trustedHooks: string[];
}

export function codexConfigPath(settings: Settings): string {
  return join(settings.codexHome, 'config.toml');
}

export function installsInCodex(settings: Settings): CodexInstalls {
  const text = readText(codexConfigPath(settings)) ?? '';
  // Any other config is none of the bridge's business, even if it is faulty.
  const config = text.includes(CODEX_SERVER) || text.includes(NAME) ? parseToml(text) : {};
  const server = fieldsOf(config.mcp_servers)[CODEX_SERVER];
  const [pluginId] =
    Object.entries(fieldsOf(config.plugins)).find(
      ([id, plugin]) => id.startsWith(`${NAME}@`) && fieldsOf(plugin).enabled !== false,
    ) ?? [];
  return {
    server: isObject(server) ? server : undefined,
    pluginId: fieldsOf(config.features).plugins === false ? undefined : pluginId,
    trustedHooks: Object.keys(fieldsOf(fieldsOf(config.hooks).state)),
  };
}

export function installedTwice(pluginId: string): { detail: string; fix: string } {
  return {
    detail: 'both as a plugin and as a server in config.toml, so Codex lists every tool twice',
    fix: `Keep one: run "codex-bridge uninstall codex", or "codex plugin remove ${pluginId}".`,
  };
}
