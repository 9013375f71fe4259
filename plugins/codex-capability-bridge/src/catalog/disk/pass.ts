import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { BridgeError, errorCode, messageOf, unlessThrows } from '../../base/errors.ts';

export interface Problem {
  path: string;
  message: string;
}

/** One pass over the disk. A fault costs only the path that has it, and every path looked at is noted. */
export class DiskPass {
  readonly problems: Problem[] = [];
  readonly folders = new Set<string>();
  readonly files = new Set<string>();

  attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      const code = errorCode(error);
      if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'ELOOP') return undefined;
      const next =
        error instanceof BridgeError ? error.next : code && 'Make it readable, or remove it.';
      this.problems.push({
        path,
        message: next ? `${messageOf(error)}. ${next}` : messageOf(error),
      });
      return undefined;
    }
  }

  list(folder: string): Dirent[] {
    this.folders.add(folder);
    const entries = this.attempt(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
    return entries.sort((one, other) => (one.name < other.name ? -1 : 1));
  }

  /** The real path of `path`, if it leads to a folder. */
  realFolder(path: string): string | undefined {
    this.folders.add(path);
    return statsOf(path)?.isDirectory()
      ? this.attempt(path, () => realpathSync.native(path))
      : undefined;
  }

  isFile(path: string): boolean {
    this.files.add(path);
    return statsOf(path)?.isFile() ?? false;
  }
}

/** Undefined for a path that cannot be reached, whatever the reason. */
export function statsOf(path: string): Stats | undefined {
  return unlessThrows(() => statSync(path, { throwIfNoEntry: false }));
}
