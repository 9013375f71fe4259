// Gradle must write its user home, so a task gets one of the bridge's, which reads the user's.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isFolder, linkStats, namesIn, PRIVATE_FOLDER } from '../../base/files.ts';
import { linkOrCopy } from '../../base/links.ts';
import { ancestors, realPath } from '../../base/paths.ts';
import { removeTreeSync } from '../../base/removal.ts';

const SCRIPTS = [
  'settings.gradle',
  'settings.gradle.kts',
  'build.gradle',
  'build.gradle.kts',
  'gradlew',
];
const SHARED = ['gradle.properties', 'init.gradle', 'init.gradle.kts'];

function usersHome(): string {
  return process.env.GRADLE_USER_HOME || join(homedir(), '.gradle');
}

export function isGradleProject(folder: string): boolean {
  return SCRIPTS.some((name) => existsSync(join(folder, name)));
}

export function gradleVariables(caches: string): Record<string, string> {
  const downloads = join(usersHome(), 'caches');
  return {
    GRADLE_USER_HOME: join(caches, 'gradle'),
    // A daemon would be ended with each command anyway.
    GRADLE_OPTS: `${process.env.GRADLE_OPTS ?? ''} -Dorg.gradle.daemon=false`.trim(),
    ...(isFolder(join(downloads, 'modules-2')) && { GRADLE_RO_DEP_CACHE: downloads }),
  };
}

export function usesGradle(cwd: string): boolean {
  return isFolder(usersHome()) || ancestors(cwd).some(isGradleProject);
}

/** The wrapper takes a lock beside each version that it has unpacked, so those folders must be real ones. */
function downloadedPrograms(): string[] {
  const below = (folder: string): string[] => {
    const path = join(usersHome(), folder);
    return isFolder(path) ? namesIn(path).map((name) => join(folder, name)) : [];
  };
  const versions = below(join('wrapper', 'dists')).flatMap(below).flatMap(below);
  return [...versions, ...below('jdks')].filter((name) => !/\.(lck|lock)$/.test(name));
}

/** Its settings are made anew each time, since a task can write them. */
export function shareGradleHome(caches: string, isOffline: boolean): void {
  const home = join(caches, 'gradle');
  // An earlier task may have left a link here, and the bridge must not write through it.
  const isReal = (folder: string): boolean => realPath(folder) === folder;
  if (!isReal(home)) return;
  for (const name of [...SHARED, 'init.d']) removeTreeSync(join(home, name));
  mkdirSync(join(home, 'init.d'), PRIVATE_FOLDER);
  const scripts = namesIn(join(usersHome(), 'init.d')).map((name) => join('init.d', name));
  for (const name of [...SHARED, ...scripts, ...downloadedPrograms()]) {
    const original = join(usersHome(), name);
    const link = join(home, name);
    if (!existsSync(original) || linkStats(link) || !isReal(dirname(link))) continue;
    mkdirSync(dirname(link), { recursive: true });
    linkOrCopy(original, link, original);
  }
  if (isOffline)
    writeFileSync(join(home, 'init.d', 'codex-bridge.gradle'), 'startParameter.offline = true\n', {
      flag: 'wx',
    });
}
