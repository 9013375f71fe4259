// Cuts cargo's build folder down to what it built from outside the project. All else may hold a task's work, or a secret.

import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { namesIn, readText } from '../base/files.ts';
import { isInside } from '../base/paths.ts';
import { removeFile, removeTree } from '../base/removal.ts';

/** Each entry of these has the hash of its unit in its name. */
const FOLDERS_OF_UNITS = ['.fingerprint', 'deps', 'build'];

interface Places {
  /** The copy of the project, where it lay during the builds. */
  root: string;
  /** The build folder in it. */
  output: string;
}

function hashOf(name: string): string | undefined {
  return /-([0-9a-f]{16})(\.|$)/.exec(name)?.[1];
}

/** What the compiler says that it read, by the hash of each unit. */
function sourcesByUnit(profile: string): Map<string | undefined, string[]> {
  const scripts = namesIn(join(profile, 'build')).map((name) => join(profile, 'build', name));
  const sources = new Map<string | undefined, string[]>();
  for (const folder of [join(profile, 'deps'), ...scripts]) {
    for (const name of namesIn(folder).filter((each) => each.endsWith('.d'))) {
      const lines = readText(join(folder, name))?.match(/^[^#\n].*(?=:\r?$)/gm) ?? [];
      sources.set(
        hashOf(name),
        lines.map((line) => line.replaceAll('\\ ', ' ')),
      );
    }
  }
  return sources;
}

/** The hashes of all units of the packages that read nothing of the project. */
function foreignUnits(profile: string, { root, output }: Places): Set<string | undefined> {
  const sources = sourcesByUnit(profile);
  const unitsOfPackage = new Map<string, string[]>();
  for (const name of namesIn(join(profile, '.fingerprint'))) {
    const hash = hashOf(name);
    const owner = name.slice(0, name.lastIndexOf('-'));
    if (hash) unitsOfPackage.set(owner, [...(unitsOfPackage.get(owner) ?? []), hash]);
  }
  const isForeignFile = (path: string): boolean =>
    isAbsolute(path) && (!isInside(root, path) || isInside(output, path));
  const isForeign = (units: string[]): boolean => {
    const read = units.flatMap((hash) => sources.get(hash) ?? []);
    return read.length > 0 && read.every(isForeignFile);
  };
  return new Set([...unitsOfPackage.values()].filter(isForeign).flat());
}

export async function keepForeignOutput(folder: string, places: Places): Promise<void> {
  const isProfile = existsSync(join(folder, '.fingerprint'));
  const kept = isProfile && foreignUnits(folder, places);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) {
      if (entry.name !== '.rustc_info.json') removeFile(path);
    } else if (!kept) await keepForeignOutput(path, places);
    else if (!FOLDERS_OF_UNITS.includes(entry.name)) await removeTree(path);
    else
      for (const name of namesIn(path))
        if (!kept.has(hashOf(name))) await removeTree(join(path, name));
  }
  if (namesIn(folder).length === 0) rmdirSync(folder);
}
