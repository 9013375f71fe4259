// The one way to copy the project: for a worktree, a check, a reviewer or a race.

import { lstatSync, mkdirSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { linkStats, stampOf } from '../base/files.ts';
import { linkOrCopy } from '../base/links.ts';
import { paced } from '../base/pace.ts';
import { removeFile, removeTreeSync } from '../base/removal.ts';
import {
  changedAt,
  copyAsNew,
  coveredBy,
  type FileInfo,
  foldersAbove,
  restoreTime,
  Tree,
} from '../base/tree.ts';
import type { Repository } from '../git/repository.ts';
import type { Blobs } from '../patch/blobs.ts';
import { type Patch, pathsOf } from '../patch/patch.ts';
import {
  type CheckoutOptions,
  type Contents,
  listContents,
  type Mirror,
  packageFormFor,
} from './contents.ts';
import { writeOut } from './copies.ts';
import { Dependencies, rebaseLink } from './dependencies.ts';
import { buildProductsAmong } from './fresh-times.ts';
import { keepOnly, type Leftovers, markAsNew, type Stamps } from './reuse.ts';
import { writeBlanks } from './withholding.ts';

/** The user's files at one moment, so that several copies can start alike. It has no packages. */
export interface Snapshot {
  source: string;
  root: string;
  head?: string;
  contents: Contents;
  /** Of the user's files. */
  stamps: Stamps;
}

export interface Opened extends Mirror {
  /** Of the files that a later copy may take over: those that git holds, and that are no secret. */
  stamps: Stamps;
  /** Those that were not there yet. */
  copied: string[];
  /** Those of the leftovers that are still there. */
  caches: string[];
}

/** A second write within one tick of the file system's clock leaves the stamp as it is. */
function hasSettled(info: FileInfo, now: number): boolean {
  const at = changedAt(info);
  return now - at > (Number.isInteger(at / 1000) ? 2000 : 20);
}

export interface PatchWithBlobs {
  patch: Patch;
  blobs: Blobs;
}

/**
 * Copies the bytes as they are: a checkout would run filters, and would miss what is not committed.
 * The times are kept, since `make` tells by them whether what was built is out of date.
 */
async function copyFiles(from: Tree, to: string, paths: Iterable<string>): Promise<Stamps> {
  const stamps: Stamps = new Map();
  const made = new Set<string>();
  for await (const path of paced(paths)) {
    const now = Date.now();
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
      if (hasSettled(info, now)) stamps.set(path, [info.stamp, stampOf(lstatSync(copy))]);
    }
  }
  return stamps;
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
  const stamps = await copyFiles(new Tree(user.root), root, contents.files);
  return { source: user.root, root, head, contents, stamps };
}

/** Takes from a used copy all that a fresh one would not hold. Gives the stamps of the files that stay. */
async function takeOver(
  root: string,
  { stamps, caches }: Leftovers,
  files: string[],
  stampNow: (path: string) => string | undefined,
): Promise<Stamps> {
  const current: Stamps = new Map();
  for await (const path of paced(files)) {
    const noted = stamps.get(path);
    if (noted && noted[0] === stampNow(path)) current.set(path, noted);
  }
  const kept = await keepOnly(root, { stamps: current, caches });
  return new Map([...current].filter(([path]) => kept.has(path)));
}

/**
 * Fills `root` with the project at `base`, its packages included, and then with `patches`.
 * It is empty, or holds `leftovers`.
 */
export async function openCheckout(
  base: string | Snapshot,
  root: string,
  { leftovers, ...options }: CheckoutOptions & { leftovers?: Leftovers },
  patches: PatchWithBlobs[] = [],
): Promise<Opened> {
  const from: Omit<Snapshot, 'stamps'> & Partial<Snapshot> =
    typeof base === 'string'
      ? { source: base, root: base, contents: await listContents(base, options) }
      : base;
  const { files, folders, blanks, committed, ...mirror } = from.contents;
  const tree = new Tree(from.root);
  const usersStamp = (path: string): string | undefined =>
    from.stamps ? from.stamps.get(path)?.[0] : tree.info(path)?.stamp;
  const others = [...files, ...folders, ...pathsOf(blanks), ...mirror.linked];
  const caches = leftovers?.caches.filter((cache) => !others.some(coveredBy([cache]))) ?? [];
  const stamps: Stamps = leftovers
    ? await takeOver(root, { ...leftovers, caches }, committed, usersStamp)
    : new Map();
  const copied = files.filter((path) => !stamps.has(path));
  const fresh = await copyFiles(tree, root, copied);
  for (const path of committed) {
    const [read, copy] = fresh.get(path) ?? [];
    const original = from.stamps ? usersStamp(path) : read;
    if (original && copy) stamps.set(path, [original, copy]);
  }
  if (caches.length > 0) {
    const products = await buildProductsAmong(from.source, copied);
    await markAsNew(
      root,
      copied.filter((path) => !products.has(path)),
    );
    for (const path of copied) {
      const noted = stamps.get(path);
      if (noted) noted[1] = stampOf(lstatSync(join(root, path)));
    }
  }
  writeBlanks(root, blanks);
  for (const folder of folders) mkdirSync(join(root, folder), { recursive: true });
  const packageForm = packageFormFor(new Tree(from.source), root, mirror.linked, options.access);
  for (const folder of mirror.linked)
    await new Dependencies(from.source, root, folder, packageForm).provide();
  for (const each of patches) await layOver(root, each);
  return { ...mirror, packageForm, stamps, copied, caches };
}
