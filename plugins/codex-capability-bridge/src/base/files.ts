import {
  closeSync,
  fsyncSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, invalid, messageOf, unlessThrows } from './errors.ts';

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;

/** Runs `read`, and answers undefined where its path does not exist. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function linkStats(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function targetStats(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

/** A link to a folder counts too. */
export function isFolder(path: string): boolean {
  return !!targetStats(path)?.isDirectory();
}

/** Differs after any write. It starts with the inode. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

/** Stays the same when the folder is renamed. The time tells it from a later one with its inode. */
export function folderIdOf(path: string): string | undefined {
  const stats = unlessThrows(() => statSync(path));
  return stats?.birthtimeMs ? `${stats.ino}:${stats.birthtimeMs}` : undefined;
}

export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** UTF-8 text without its BOM, or undefined where there is no such file. */
export function readText(path: string): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(readFileSync(path)));
}

/** Text that a user wrote, in `source`: another encoding is an error, not garbled text. */
export function decodeUserText(bytes: Uint8Array, source: string, keepBom = false): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepBom }).decode(bytes);
  } catch (error) {
    if (errorCode(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw invalid(`${source} is not UTF-8 text.`, 'Save it as UTF-8, and try again.');
  }
}

/** As `readText`, for a file that a user wrote. */
export function readUserText(path: string, { keepBom = false } = {}): string | undefined {
  try {
    return unlessMissing(() => decodeUserText(readFileSync(path), path, keepBom));
  } catch (error) {
    if (errorCode(error) === 'EISDIR') throw invalid(`${path} is a folder.`, 'Name a file.');
    throw error;
  }
}

/** Parses a JSON file that a user wrote. A missing or blank file is undefined; an error names the file and the place. */
export function readUserJson(path: string): unknown {
  const source = readUserText(path);
  if (!source?.trim()) return undefined;
  try {
    return JSON.parse(source);
  } catch (error) {
    // Node quotes the text around some faults, and that text may hold a secret.
    const reason = messageOf(error).replace(/, (\.\.\.)?".*is not valid JSON$/s, '');
    const lines = source.slice(0, faultOffset(source)).split('\n');
    throw invalid(
      `${path} is not valid JSON at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${reason}`,
      'Correct that file, save it as UTF-8 with no comments or trailing commas, and try again.',
    );
  }
}

/** The length of the longest prefix that could still become valid JSON. Node names a position only for some faults. */
function faultOffset(source: string): number {
  const couldGoOn = (length: number): boolean => {
    try {
      JSON.parse(source.slice(0, length));
      return true;
    } catch (error) {
      const message = messageOf(error);
      return (
        message.startsWith('Unexpected end') ||
        Number(/at position (\d+)/.exec(message)?.[1]) >= length
      );
    }
  };
  let low = 0;
  let high = source.length;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (couldGoOn(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Windows refuses a rename or a removal for as long as a reader or a virus scanner holds the file. */
export function onceReleased(change: () => void, platform: string = process.platform): void {
  for (let attempt = 1; ; attempt++) {
    try {
      change();
      return;
    } catch (error) {
      const isHeldOpen =
        platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '');
      if (!isHeldOpen || attempt === 20) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, attempt * 10);
    }
  }
}

export function renameOver(
  from: string,
  to: string,
  platform: string = process.platform,
  rename: (from: string, to: string) => void = renameSync,
): void {
  onceReleased(() => rename(from, to), platform);
}

/** Waits until the disk itself has what was written to the file or folder at `path`. */
export function flush(path: string): void {
  // Windows flushes only what is open for writing.
  const file = openSync(path, process.platform === 'win32' ? 'r+' : 'r');
  try {
    fsyncSync(file);
  } catch (error) {
    // Some file systems cannot flush at all.
    if (!['EINVAL', 'ENOTSUP', 'ENOSYS'].includes(errorCode(error) ?? '')) throw error;
  } finally {
    closeSync(file);
  }
}

/** The process that was writing, if `name` is a file that `writeAtomic` has yet to put in place. */
export function writerOf(name: string): number | undefined {
  const pid = /\.(\d+)\.tmp$/.exec(name)?.[1];
  return pid ? Number(pid) : undefined;
}

const unflushed = new Set<string>();

/** Leaves the flush of a file or folder to the next `flushPending`, so that many writes share one. */
export function flushLater(path: string): void {
  unflushed.add(path);
}

/** Runs before anything is stored or overwritten that may rely on those writes. */
export function flushPending(): void {
  for (const path of unflushed) {
    unflushed.delete(path);
    // Windows cannot open a folder.
    if (process.platform !== 'win32' || !isFolder(path)) unlessMissing(() => flush(path));
  }
}

function replaceFile(
  path: string,
  data: string | Uint8Array,
  mode: number,
  beforeRename?: (file: string) => void,
): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, data, { mode });
    beforeRename?.(temporary);
    renameOver(temporary, path);
  } catch (error) {
    unlessThrows(() => unlinkSync(temporary));
    throw error;
  }
}

/** Readers see the old content or the new, never a part. It is for what a loss of power may take. */
export function writeWhole(path: string, data: string | Uint8Array): void {
  replaceFile(path, data, 0o600);
}

/** As `writeWhole`, and it survives a loss of power. */
export function writeAtomic(path: string, data: string | Uint8Array, mode = 0o600): void {
  flushPending();
  replaceFile(path, data, mode, flush);
  // Windows cannot open a folder.
  unlessThrows(() => flush(dirname(path)));
}
