// Links in a copy of the project to those of the user's files that were too large to come along.

import { mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { linkStats, namesIn } from '../base/files.ts';
import { makeLink } from '../base/links.ts';
import { paced } from '../base/pace.ts';
import { removeFile } from '../base/removal.ts';
import { ifReadable, Tree } from '../base/tree.ts';
import type { Mirrored } from './frame.ts';
import { removeEmptyFolders } from './transaction.ts';

/** Folders are real ones, as a test that walks one follows no link. Past so many entries, the rest are links. */
const MAX_ENTRIES = 20_000;

/** Only for a sandboxed command, as any other could write the user's files through the links. */
export async function withLoans<T>(
  { source, root }: Mirrored,
  paths: string[],
  command: () => Promise<T>,
): Promise<T> {
  const user = new Tree(source);
  const copy = new Tree(root);
  const links: string[] = [];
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
      } else if (!present && linkStats(original)) {
        links.push(path);
        makeLink(original, copy.absolute(path), original);
      }
    }
    return await command();
  } finally {
    const now = new Tree(root);
    for await (const path of paced(links))
      if (now.info(path)?.kind === 'link') removeFile(now.absolute(path));
    removeEmptyFolders(root, folders);
  }
}
