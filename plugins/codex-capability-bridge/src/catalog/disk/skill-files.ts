import { dirname, join, sep } from 'node:path';
import { ancestors } from '../../base/paths.ts';
import { type DiskPass, statsOf } from './pass.ts';
import { cachedPlugins, MANIFEST_FOLDERS, readManifest } from './plugin-cache.ts';

export interface ScanOptions {
  codexHome: string;
  userHome: string;
  cwd: string;
}

export type SkillSource = 'system' | 'user' | 'repo' | 'admin' | 'plugin';

interface Root {
  folder: string;
  source: SkillSource;
  /** `name@marketplace` */
  plugin?: string;
  /** What Codex puts before the names of the skills here. */
  namespace?: string;
}

interface SkillFile extends Omit<Root, 'folder'> {
  path: string;
}

const MAX_DEPTH = 6;

/** From `cwd` up to the repository's root; outside a repository, `cwd` alone. */
function projectFolders(cwd: string, disk: DiskPass): string[] {
  const folders = ancestors(cwd);
  const top = folders.findIndex((folder) => {
    disk.folders.add(join(folder, '.git'));
    return statsOf(join(folder, '.git'));
  });
  return folders.slice(0, Math.max(top, 0) + 1);
}

function roots({ codexHome, userHome, cwd }: ScanOptions, disk: DiskPass): Root[] {
  const from = (source: SkillSource, folders: string[]): Root[] =>
    folders.map((folder) => ({ folder, source }));
  const inProject = (folder: string): string[] =>
    ['.codex', '.agents'].map((name) => join(folder, name, 'skills'));
  return [
    ...from('system', [join(codexHome, 'skills', '.system')]),
    ...from('user', [join(codexHome, 'skills'), join(userHome, '.agents', 'skills')]),
    ...from('repo', projectFolders(cwd, disk).flatMap(inProject)),
    ...from('admin', process.platform === 'win32' ? [] : ['/etc/codex/skills']),
    ...cachedPlugins(codexHome, disk).flatMap(({ id, folder }) => {
      const manifest = readManifest(folder, disk);
      return from('plugin', manifest?.skillFolders ?? []).map((root) => ({
        ...root,
        plugin: id,
        namespace: manifest?.name,
      }));
    }),
  ];
}

/** Every SKILL.md that Codex would find, and those of plugins that are only cached, each once, by real path. */
export function findSkillFiles(options: ScanOptions, disk: DiskPass): SkillFile[] {
  const found = new Map<string, SkillFile>();
  const names = new Map<string, string | undefined>();
  // A skill anywhere below a plugin's manifest takes that plugin's name, even where the plugin is not installed.
  const namespaceOf = (folder: string): string | undefined => {
    if (!names.has(folder)) {
      const parent = dirname(folder);
      names.set(
        folder,
        readManifest(folder, disk)?.name ?? (parent === folder ? undefined : namespaceOf(parent)),
      );
    }
    return names.get(folder);
  };

  for (const { folder: rootFolder, ...root } of roots(options, disk)) {
    const start = disk.realFolder(rootFolder);
    if (!start) continue;
    // A map visits what is added to it on the way, so the walk is breadth first and enters no folder twice.
    const queue = new Map([[start, { depth: 0, namespace: root.namespace ?? namespaceOf(start) }]]);
    for (const [folder, { depth, namespace: inherited }] of queue) {
      const entries = disk.list(folder);
      const isPluginRoot =
        !root.plugin && entries.some(({ name }) => MANIFEST_FOLDERS.includes(name));
      const namespace = isPluginRoot ? namespaceOf(folder) : inherited;
      for (const entry of entries) {
        const path = folder + sep + entry.name;
        if (entry.isFile()) {
          if (entry.name === 'SKILL.md' && !found.has(path))
            found.set(path, { ...root, namespace, path });
        } else if (depth < MAX_DEPTH && !entry.name.startsWith('.')) {
          const child = entry.isDirectory() ? path : disk.realFolder(path);
          if (!child || queue.has(child)) continue;
          const isLinked = child !== path && !root.plugin;
          queue.set(child, {
            depth: depth + 1,
            namespace: isLinked ? namespaceOf(child) : namespace,
          });
        }
      }
    }
  }
  return [...found.values()];
}
