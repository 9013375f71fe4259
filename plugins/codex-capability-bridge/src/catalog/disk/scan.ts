import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type FrontMatter, readFrontMatter } from './front-matter.ts';
import { DiskPass, type Problem } from './pass.ts';
import { findSkillFiles, type ScanOptions, type SkillSource } from './skill-files.ts';
import { type PluginState, Switches } from './switches.ts';

/** `name` is `plugin:skill` for a plugin's skill. */
export interface DiskSkill extends FrontMatter {
  /** The real path of SKILL.md. */
  path: string;
  source: SkillSource;
  /** `name@marketplace` */
  plugin?: string;
  /** The skill's own switch in config.toml. */
  enabled: boolean;
  pluginState?: PluginState;
}

/** The skills on disk, with no help from Codex. A file that cannot be used is a problem, never a throw. */
export function scanSkills(options: ScanOptions): { skills: DiskSkill[]; problems: Problem[] } {
  const disk = new DiskPass();
  const switches = new Switches();
  disk.attempt(join(options.codexHome, 'config.toml'), () =>
    switches.load(options.codexHome, options.userHome),
  );
  const skills: DiskSkill[] = [];
  for (const { path, source, plugin, namespace } of findSkillFiles(options, disk)) {
    const read = disk.attempt(path, () =>
      readFrontMatter(readFileSync(path), basename(dirname(path))),
    );
    if (!read) continue;
    if ('problem' in read) {
      disk.problems.push({ path, message: read.problem });
      continue;
    }
    const name = namespace ? `${namespace}:${read.name}` : read.name;
    const ofPlugin = plugin && { plugin, pluginState: switches.pluginState(plugin) };
    skills.push({
      ...read,
      name,
      path,
      source,
      enabled: switches.isSkillEnabled(name, path),
      ...ofPlugin,
    });
  }
  return { skills, problems: disk.problems };
}
