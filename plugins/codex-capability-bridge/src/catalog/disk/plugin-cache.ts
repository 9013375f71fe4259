import { basename, join, resolve } from 'node:path';
import { readUserJson } from '../../base/files.ts';
import { isObject } from '../../base/schema.ts';
import type { DiskPass } from './pass.ts';

interface Manifest {
  name: string;
  skillFolders: string[];
}

export const MANIFEST_FOLDERS = ['.codex-plugin', '.claude-plugin', '.cursor-plugin'];

/** The manifest of the plugin whose root is `folder`, if it is one. */
export function readManifest(folder: string, disk: DiskPass): Manifest | undefined {
  const path = MANIFEST_FOLDERS.map((name) => join(folder, name, 'plugin.json')).find((file) =>
    disk.isFile(file),
  );
  const manifest = path && disk.attempt(path, () => readUserJson(path));
  if (!isObject(manifest)) return undefined;
  const stated = [manifest.skills]
    .flat()
    .filter((entry) => typeof entry === 'string')
    .filter(
      (entry) => entry.startsWith('./') && entry !== './' && !entry.split(/[\\/]/).includes('..'),
    );
  return {
    name:
      typeof manifest.name === 'string' && manifest.name.trim() ? manifest.name : basename(folder),
    skillFolders: (stated.length > 0 ? stated : ['skills']).map((entry) => resolve(folder, entry)),
  };
}

/** Semantic versions compare by number, with a pre-release before its release; any other pair compares as text. */
function isNewer(one: string, other: string): boolean {
  const [left, right] = [one, other].map((version) =>
    /^(\d+\.\d+\.\d+)(-[^+]+)?(\+.+)?$/.exec(version),
  );
  if (!left || !right) return one > other;
  if (left[1] === right[1] && !left[2] !== !right[2]) return !left[2];
  const padded = (version: string): string =>
    version.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return padded(one) > padded(other);
}

/** Each cached plugin as `name@marketplace`, with the folder of the version that Codex loads. */
export function cachedPlugins(codexHome: string, disk: DiskPass): { id: string; folder: string }[] {
  const foldersIn = (...parts: string[]): string[] =>
    disk
      .list(join(...parts))
      .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
      .map((entry) => entry.name);
  const cache = join(codexHome, 'plugins', 'cache');
  return foldersIn(cache).flatMap((marketplace) =>
    foldersIn(cache, marketplace).flatMap((name) => {
      const versions = foldersIn(cache, marketplace, name);
      if (versions.length === 0) return [];
      const winner = versions.includes('local')
        ? 'local'
        : versions.reduce((best, version) => (isNewer(version, best) ? version : best));
      return { id: `${name}@${marketplace}`, folder: join(cache, marketplace, name, winner) };
    }),
  );
}
