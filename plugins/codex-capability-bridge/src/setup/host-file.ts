import { accessSync, chmodSync, constants, copyFileSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { BridgeError, invalid, unlessThrows } from '../base/errors.ts';
import {
  isFolder,
  linkStats,
  namesIn,
  PRIVATE_FOLDER,
  readUserText,
  targetStats,
  writeAtomic,
} from '../base/files.ts';
import { realPath } from '../base/paths.ts';
import { removeFile } from '../base/removal.ts';

const BACKUP_ENDING = '.codex-bridge.bak';

/** A settings file's exact text, BOM included, or undefined where there is no such file. */
export function readExactly(path: string): string | undefined {
  if (isFolder(path)) {
    throw invalid(`${path} is a folder, not a file.`, 'Name the file, or move the folder.');
  }
  return readUserText(path, { keepBom: true });
}

function mayWrite(path: string): boolean {
  const stats = targetStats(path);
  if (!stats) return true;
  // Root may write anything, but a mode with no write bit still says that it is not meant to.
  const isAllowed = unlessThrows(() => accessSync(path, constants.W_OK) ?? true);
  return !!isAllowed && (stats.mode & 0o222) !== 0;
}

/** What keeps `path` from being changed: the file, the folder that it really lies in, or that of its backup. */
export function readOnlyPartOf(path: string): string | undefined {
  const target = realPath(path);
  return [target, dirname(target), dirname(path)].find((part) => !mayWrite(part));
}

export function cannotChange(path: string, readOnlyPart: string, next: string): BridgeError {
  const reason = readOnlyPart === path ? 'it' : readOnlyPart;
  return new BridgeError('conflict', `${path} was not changed, as ${reason} is read-only.`, next);
}

/** The backups of `path`, oldest first. */
export function backupsOf(path: string): string[] {
  return namesIn(dirname(path))
    .filter((name) => name.startsWith(`${basename(path)}.`) && name.endsWith(BACKUP_ENDING))
    .sort()
    .map((name) => join(dirname(path), name));
}

/** Writes atomically, through a symlink and with the file's own mode. No text means no file, unless it began empty. */
export function replaceFile(path: string, text: string): void {
  const beganEmpty = (): boolean =>
    backupsOf(path).some((backup) => targetStats(backup)?.size === 0);
  if (text === '' && !beganEmpty() && !linkStats(path)?.isSymbolicLink()) {
    removeFile(path);
    return;
  }
  const target = realPath(path);
  const mode = (targetStats(target)?.mode ?? 0o600) & 0o777;
  mkdirSync(dirname(target), PRIVATE_FOLDER);
  writeAtomic(target, text, mode);
  chmodSync(target, mode);
}

/** Takes a line for the user. */
export type Say = (line: string) => void;

/** Changes a settings file, with a copy of the old one beside it. The same text changes nothing. */
export function saveWithBackup(path: string, text: string, say: Say = console.log): void {
  const before = readExactly(path);
  if ((before ?? '') === text) return;
  const readOnlyPart = readOnlyPartOf(path);
  if (readOnlyPart)
    throw cannotChange(path, readOnlyPart, 'Make it writable, or change what generates it.');
  if (before !== undefined) {
    const backup = `${path}.${new Date().toISOString().replace(/[-:.]/g, '')}${BACKUP_ENDING}`;
    copyFileSync(path, backup, constants.COPYFILE_EXCL);
    say(`Backup: ${backup}`);
  }
  replaceFile(path, text);
}

export function lineEndingOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** JSON with the indentation and line endings of `model`. It has no BOM, which JSON readers may refuse. */
export function jsonLike(model: string, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(model)?.[0] ?? '  ';
  return `${JSON.stringify(value, null, indent)}\n`.replaceAll('\n', lineEndingOf(model));
}
