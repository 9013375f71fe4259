// Windows makes a symlink only with Developer Mode, and some disks hold no link of any kind.

import { constants, copyFileSync, symlinkSync } from 'node:fs';
import { BridgeError, errorCode, unlessThrows } from './errors.ts';
import { isFolder, linkStats, targetStats } from './files.ts';

const REFUSALS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EISDIR', 'EINVAL'];

type LinkType = 'file' | 'dir' | 'junction';

function tryLink(target: string | Buffer, path: string, type: LinkType): boolean {
  try {
    symlinkSync(target, path, type);
  } catch (error) {
    if (!REFUSALS.includes(errorCode(error) ?? '')) throw error;
    return false;
  }
  return !!linkStats(path);
}

/** `original` is like what the link will lead to. False where no link can be made. */
export function makeLink(target: string | Buffer, path: string, original: string): boolean {
  if (!unlessThrows(() => isFolder(original))) return tryLink(target, path, 'file');
  // A junction needs no privilege.
  return tryLink(target, path, 'dir') || tryLink(target.toString(), path, 'junction');
}

export function cannotLink(path: string): BridgeError {
  return new BridgeError(
    'crashed',
    `The link ${path} cannot be made.`,
    'On Windows, turn on Developer Mode. Else use a disk that can hold links. Then try again.',
  );
}

/**
 * Makes `path` lead to `target`, or else copies the file `original`, which holds the same. A hard
 * link would open the original to writes.
 */
export function linkOrCopy(target: string, path: string, original: string): void {
  if (makeLink(target, path, original)) return;
  const stats = unlessThrows(() => targetStats(original));
  if (stats?.isDirectory()) throw cannotLink(path);
  if (stats?.isFile()) copyFileSync(original, path, constants.COPYFILE_FICLONE);
}
