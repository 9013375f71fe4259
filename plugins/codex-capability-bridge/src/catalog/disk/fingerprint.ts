import { join } from 'node:path';
import { stampOf } from '../../base/files.ts';
import { ancestors } from '../../base/paths.ts';
import { DiskPass, statsOf } from './pass.ts';
import { findSkillFiles, type ScanOptions } from './skill-files.ts';

/** File times are coarse, so a folder changed this recently could change again and keep its time. */
const SETTLING_MS = 2000;

interface Walk {
  key: string;
  /** The state of each folder that was listed, and of each file that steered the walk. */
  stamps: [path: string, stamp: string][];
  skills: string[];
}

let lastWalk: Walk | undefined;

function stamp(path: string, stats = statsOf(path)): string {
  return stats ? stampOf(stats) : '';
}

/** Listing folders costs several times more than their stats, so a walk is kept until one of them changes. */
function skillPaths(options: ScanOptions): string[] {
  const key = [options.codexHome, options.userHome, options.cwd].join('\0');
  if (lastWalk?.key === key && lastWalk.stamps.every(([path, before]) => stamp(path) === before)) {
    return lastWalk.skills;
  }
  const settledBefore = Date.now() - SETTLING_MS;
  const disk = new DiskPass();
  const skills = [...findSkillFiles(options, disk).map(({ path }) => path), ...disk.files];
  const seen = [...disk.folders, ...disk.files].map((path) => ({ path, stats: statsOf(path) }));
  const isSettled = seen.every(({ stats }) => !stats || stats.ctimeMs < settledBefore);
  lastWalk = isSettled
    ? { key, skills, stamps: seen.map(({ path, stats }) => [path, stamp(path, stats)]) }
    : undefined;
  return skills;
}

/** Changes when a skill, a cached plugin, a config.toml or auth.json does. It starts no process and reads no skill. */
export function catalogFingerprint(options: ScanOptions): string {
  const settings = ['config.toml', 'auth.json'].map((name) => join(options.codexHome, name));
  const ofProject = ancestors(options.cwd).map((folder) => join(folder, '.codex', 'config.toml'));
  return [...settings, ...ofProject, ...skillPaths(options)]
    .map((path) => `${path}\0${stamp(path)}`)
    .join('\0');
}
