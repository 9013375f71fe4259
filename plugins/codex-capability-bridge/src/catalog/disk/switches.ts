import { join, resolve } from 'node:path';
import { unlessThrows } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { realPath } from '../../base/paths.ts';
import { isObject } from '../../base/schema.ts';
import { parseToml } from '../../base/toml.ts';

export type PluginState = 'enabled' | 'disabled' | 'not-installed';

function entry(table: unknown, key: string): unknown {
  return isObject(table) ? table[key] : undefined;
}

/** What Codex's config.toml turns on and off. */
export class Switches {
  private readonly rules: { name?: string; path?: string; enabled: boolean }[] = [];
  private config: unknown;

  load(codexHome: string, userHome: string): void {
    const text = readText(join(codexHome, 'config.toml')) ?? '';
    this.config = parseToml(text);
    for (const rule of [entry(entry(this.config, 'skills'), 'config')].flat()) {
      const [name, path, enabled] = ['name', 'path', 'enabled'].map((key) => entry(rule, key));
      if (typeof enabled !== 'boolean') continue;
      // Codex ignores a rule that has both a name and a path.
      if (typeof name === 'string' && path === undefined)
        this.rules.push({ name: name.trim(), enabled });
      if (typeof path === 'string' && name === undefined) {
        const expanded = path.replace(/^~(?=[\\/])/, () => userHome);
        this.rules.push({
          path: unlessThrows(() => realPath(resolve(codexHome, expanded))),
          enabled,
        });
      }
    }
  }

  isSkillEnabled(name: string, path: string): boolean {
    return this.rules.findLast((rule) => rule.name === name || rule.path === path)?.enabled ?? true;
  }

  pluginState(id: string): PluginState {
    const plugin = entry(entry(this.config, 'plugins'), id);
    if (!plugin) return 'not-installed';
    const isOff =
      entry(plugin, 'enabled') === false ||
      entry(entry(this.config, 'features'), 'plugins') === false;
    return isOff ? 'disabled' : 'enabled';
  }
}
