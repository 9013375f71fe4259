import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { type PlatformPath, posix, win32 } from 'node:path';
import type { Env } from './config.ts';
import { unlessThrows } from './errors.ts';
import { namesIn, readText } from './files.ts';

/** What a search for a program needs to know of the machine. Tests put a Windows or macOS one in its place. */
export interface Machine {
  platform: string;
  arch: string;
  /** The real path and time of change of a regular file; undefined for anything else. */
  file(path: string): { realPath: string; changedAt: number } | undefined;
  isExecutable(path: string): boolean;
  read(path: string): string | undefined;
  list(folder: string): string[];
}

/** A place that cannot be read, for whatever reason, holds no program. */
export const THIS_MACHINE: Machine = {
  platform: process.platform,
  arch: process.arch,
  file: (path) =>
    unlessThrows(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile()
        ? { realPath: realpathSync(path), changedAt: stats.ctimeMs }
        : undefined;
    }),
  isExecutable: (path) =>
    unlessThrows(() => accessSync(path, constants.X_OK) === undefined) ?? false,
  read: (path) => unlessThrows(() => readText(path)),
  list: (folder) => unlessThrows(() => namesIn(folder)) ?? [],
};

export function pathFunctionsOf(machine: Machine): PlatformPath {
  return machine.platform === 'win32' ? win32 : posix;
}

/** Windows ignores the case of a variable's name, but a copy of its environment does not. */
export function variable(env: Env, name: string, machine: Machine): string | undefined {
  if (machine.platform !== 'win32') return env[name];
  return env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}

/** One of Windows' own programs, by absolute path, so that no project or PATH can supply it. */
export function systemProgram(name: string, env: Env): string {
  return win32.join(env.SystemRoot ?? 'C:\\Windows', 'System32', name);
}

export function homeFolder(env: Env, machine: Machine): string | undefined {
  return variable(env, machine.platform === 'win32' ? 'USERPROFILE' : 'HOME', machine);
}
