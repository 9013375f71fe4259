// For one command, a copy of the project gets those of the user's files that were too large to come along.

import { mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { linkStats, namesIn } from '../base/files.ts';
import { MIB } from '../base/limits.ts';
import { makeLink } from '../base/links.ts';
import { paced } from '../base/pace.ts';
import { removeFile } from '../base/removal.ts';
import { canRead, copyAsNew, ifReadable, restoreTime, Tree } from '../base/tree.ts';
import type { Mirrored } from './frame.ts';
import { removeEmptyFolders } from './transaction.ts';

/** Folders are real ones, as a test that walks one follows no link. Past so many entries, the rest are links. */
const MAX_ENTRIES = 20_000;

/** So much is copied, of small files, as a test may rewrite one. */
const MAX_COPIED = { each: MIB, all: 64 * MIB };

export interface Loans {
  /** From the top. */
  paths: string[];
  isLeftOut(path: string): boolean;
  /** By the user's own path. */
  mayCopy(file: string): boolean;
}

/** Only for a sandboxed command, as any other could write the user's files through the links. */
export async function withLoans<T>(
  { source, root }: Mirrored,
  { paths, isLeftOut, mayCopy }: Loans,
  command: () => Promise<T>,
): Promise<T> {
  const user = new Tree(source);
  const copy = new Tree(root);
  const files: string[] = [];
  let room = MAX_COPIED.all;
  const lend = (path: string): void => {
    const original = user.absolute(path);
    const info = user.info(path);
    const isSmall = info?.kind === 'file' && info.size <= Math.min(room, MAX_COPIED.each);
    files.push(path);
    if (isSmall && mayCopy(original) && canRead(original)) {
      room -= info.size;
      copyAsNew(original, copy.absolute(path));
      restoreTime(copy.absolute(path), info);
    } else makeLink(original, copy.absolute(path), original);
  };
  const folders: string[] = [];
  const queue = paths.filter((path) => copy.isFolder(posix.dirname(path)));
  try {
    for await (const path of paced(queue)) {
      const original = user.absolute(path);
      const present = linkStats(copy.absolute(path));
      if (user.isFolder(path) && (present ? present.isDirectory() : queue.length < MAX_ENTRIES)) {
        if (!present) folders.push(path);
        mkdirSync(copy.absolute(path), { recursive: true });
        for (const name of ifReadable(() => namesIn(original)) ?? [])
          queue.push(posix.join(path, name));
      } else if (!present && linkStats(original) && !isLeftOut(path)) lend(path);
    }
    return await command();
  } finally {
    const now = new Tree(root);
    for await (const path of paced(files)) if (now.info(path)) removeFile(now.absolute(path));
    removeEmptyFolders(root, folders);
  }
}
