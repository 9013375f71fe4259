// Links in a copy of the project to those of the user's files that were too large to come along.

import { posix } from 'node:path';
import { linkStats, namesIn } from '../base/files.ts';
import { makeLink } from '../base/links.ts';
import { removeFile } from '../base/removal.ts';
import { Tree } from '../base/tree.ts';
import type { Mirrored } from './frame.ts';

/** What the user has at `path` and the copy has not. A folder that both have is gone through. */
function absentFrom(copy: Tree, user: Tree, path: string): string[] {
  if (!copy.isFolder(posix.dirname(path)) || !linkStats(user.absolute(path))) return [];
  if (!linkStats(copy.absolute(path))) return [path];
  if (!copy.isFolder(path) || !user.isFolder(path)) return [];
  const names = namesIn(user.absolute(path));
  return names.flatMap((name) => absentFrom(copy, user, posix.join(path, name)));
}

/** Only for a sandboxed command, as any other could write the user's files through the links. */
export async function withLoans<T>(
  { source, root }: Mirrored,
  paths: string[],
  command: () => Promise<T>,
): Promise<T> {
  const user = new Tree(source);
  const before = new Tree(root);
  const lent = paths.flatMap((path) => absentFrom(before, user, path));
  try {
    for (const path of lent)
      makeLink(user.absolute(path), before.absolute(path), user.absolute(path));
    return await command();
  } finally {
    const after = new Tree(root);
    for (const path of lent)
      if (after.info(path)?.kind === 'link') removeFile(after.absolute(path));
  }
}
