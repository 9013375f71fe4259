// The one way to copy the project: for a worktree, a check, a reviewer or a race.

import { mkdirSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { linkStats } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { removeFile, removeTreeSync } from '../base/removal.ts';
import { copyAsNew, foldersAbove, restoreTime, Tree } from '../base/tree.ts';
import type { Repository } from '../git/repository.ts';
import type { Blobs } from '../patch/blobs.ts';
import type { Patch } from '../patch/patch.ts';
import {
  type CheckoutOptions,
  type Contents,
  listContents,
  type Mirror,
  packageFormFor,
} from './contents.ts';
import { writeOut } from './copies.ts';
import { Dependencies, rebaseLink } from './dependencies.ts';
import { linkOrCopy } from './links.ts';
import { writeBlanks } from './withholding.ts';

/** The user's files at one moment, so that several copies can start alike. It has no packages. */
export interface Snapshot {
  source: string;
  root: string;
  head?: string;
  contents: Contents;
}

export interface PatchWithBlobs {
  patch: Patch;
  blobs: Blobs;
}

/**
 * Copies the bytes as they are: a checkout would run filters, and would miss what is not committed.
 * The times are kept, since `make` tells by them whether what was built is out of date.
 */
async function copyFiles(from: Tree, to: string, paths: Iterable<string>): Promise<void> {
  const made = new Set<string>();
  for await (const path of paced(paths)) {
    const info = from.info(path);
    const original = from.absolute(path);
    const copy = join(to, path);
    if (!info) continue;
    if (!made.has(dirname(copy))) mkdirSync(dirname(copy), { recursive: true });
    made.add(dirname(copy));
    if (info.kind === 'link')
      linkOrCopy(rebaseLink(readlinkSync(original), from.root, to), copy, original);
    else {
      copyAsNew(original, copy);
      restoreTime(copy, info);
    }
  }
}

/** A link that has taken a folder's place would lead a write out of the copy. */
function clearWayTo(root: string, path: string): void {
  for (const folder of foldersAbove(path).reverse()) {
    if (linkStats(join(root, folder))?.isDirectory() === false) removeFile(join(root, folder));
  }
  removeTreeSync(join(root, path));
}

/** Makes each file as the patch leaves it, whatever is there. */
export async function layOver(root: string, { patch, blobs }: PatchWithBlobs): Promise<void> {
  const tree = new Tree(root);
  for await (const { path, after } of paced(patch))
    if (!after && tree.info(path)) removeFile(tree.absolute(path));
  for await (const { path, after } of paced(patch)) {
    if (!after || !blobs.canRestore(after)) continue;
    clearWayTo(root, path);
    writeOut(join(root, path), after, blobs);
  }
}

export async function takeSnapshot(
  user: Repository,
  root: string,
  options: CheckoutOptions,
): Promise<Snapshot> {
  const head = await user.commit('HEAD');
  const contents = await listContents(user.root, options);
  await copyFiles(new Tree(user.root), root, contents.files);
  return { source: user.root, root, head, contents };
}

/** Fills `root` with the project at `base`, its packages included, and then with `patches`. */
export async function openCheckout(
  base: string | Snapshot,
  root: string,
  options: CheckoutOptions,
  patches: PatchWithBlobs[] = [],
): Promise<Mirror> {
  const from =
    typeof base === 'string'
      ? { source: base, root: base, contents: await listContents(base, options) }
      : base;
  const { files, folders, blanks, ...mirror } = from.contents;
  await copyFiles(new Tree(from.root), root, files);
  writeBlanks(root, blanks);
  for (const folder of folders) mkdirSync(join(root, folder), { recursive: true });
  const packageForm = packageFormFor(new Tree(from.source), root, mirror.linked, options.access);
  for (const folder of mirror.linked)
    await new Dependencies(from.source, root, folder, packageForm).provide();
  for (const each of patches) await layOver(root, each);
  return { ...mirror, packageForm };
}
