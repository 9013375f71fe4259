// The settled checkouts that are kept for each project. One comes back at the path that it had,
// since a compiler's cache is good only there. So its folder's name is that of its frame.

import { mkdirSync, renameSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { linkStats, namesIn, PRIVATE_FOLDER, unlessMissing, writeWhole } from '../base/files.ts';
import { randomHex } from '../base/ids.ts';
import { LIMITS } from '../base/limits.ts';
import { makeLink } from '../base/links.ts';
import { isInside, relativePath } from '../base/paths.ts';
import { removeTree } from '../base/removal.ts';
import { number } from '../base/schema.ts';
import { anyText, innerPath, many, pair, stored, texts } from '../base/stored.ts';
import { Tree } from '../base/tree.ts';
import type { Worktree } from '../checkout/branch.ts';
import { rootInFrame } from '../checkout/frame.ts';
import { keepOnly, type Stamps, trimCache } from '../checkout/reuse.ts';
import type { UsedCopy } from '../checkout/worktree.ts';
import { copyIndex } from '../git/repository.ts';
import { DAY_MS } from '../tasks/remove.ts';
import { readState, type Store, writeState } from '../tasks/store.ts';

const FRAME_NAME = /^at-[0-9a-f]{8}$/;

/** A worktree, with the id of the task that made it. */
export interface Isolation extends Worktree {
  id: string;
}

/** By paths from its top. */
interface Parts {
  scratch?: string[];
  withheld?: string[];
}

const aboutSchema = stored({
  bytes: number(),
  caches: many(innerPath),
  /** A cache may hold what was built from a file that is denied by now. */
  withheld: texts,
});
const stampsSchema = stored({ stamps: many(pair(innerPath, pair(anyText, anyText))) });

function partsOf(spare: string): Record<'tree' | 'index' | 'stamps' | 'about', string> {
  return {
    tree: join(spare, 'tree'),
    index: join(spare, 'index'),
    stamps: join(spare, 'stamps.json'),
    about: join(spare, 'about.json'),
  };
}

function newestFirst(folders: string[]): string[] {
  const timeOf = (folder: string): number => linkStats(folder)?.mtimeMs ?? 0;
  return folders.toSorted((one, other) => timeOf(other) - timeOf(one));
}

function foldersIn(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name));
}

/** Takes a spare where there is one. Gives the root of the new worktree. */
export function placeWorktree(store: Store, { id, source }: Isolation): string {
  mkdirSync(store.worktreeFolder(id), PRIVATE_FOLDER);
  // Of several tasks that want the same one, only one can move it.
  const isTaken = (spare: string): boolean =>
    FRAME_NAME.test(basename(spare)) &&
    !!unlessThrows(() => renameSync(spare, store.worktreeFile(id, 'spare')) ?? true);
  const spare = newestFirst(foldersIn(store.sparesFolder(source))).find(isTaken);
  const frame = join(store.worktreesFolder, spare ? basename(spare) : `at-${randomHex(8)}`);
  makeLink(rootInFrame(frame, source), store.worktreeFile(id, 'tree'), source);
  return store.worktreeRoot(id);
}

/** The spare that the worktree was given, with those of its caches that are `scratch` again. */
export function usedCopyOf(
  store: Store,
  id: string,
  { scratch = [], withheld = [] }: Parts,
): UsedCopy | undefined {
  const parts = partsOf(store.worktreeFile(id, 'spare'));
  const about = readState(parts.about, aboutSchema);
  const { stamps } = readState(parts.stamps, stampsSchema) ?? {};
  if (!about || !stamps || !linkStats(parts.tree)?.isDirectory()) return undefined;
  const isClean = withheld.every((path) => about.withheld.includes(path));
  const caches = about.caches.filter((cache) => isClean && scratch.includes(cache));
  return { tree: parts.tree, index: parts.index, stamps: new Map(stamps), caches };
}

/** Notes what a new worktree was made from. */
export async function noteOrigin(
  store: Store,
  id: string,
  stamps: Stamps,
  indexFile?: string,
): Promise<void> {
  const spare = store.worktreeFile(id, 'spare');
  await removeTree(spare);
  mkdirSync(spare, PRIVATE_FOLDER);
  if (indexFile) copyIndex(indexFile, partsOf(spare).index);
  writeState(partsOf(spare).stamps, { stamps: [...stamps] }, writeWhole);
}

/** The folder in `worktrees/` that holds the worktree, unless that is its own. */
export function frameOfWorktree(store: Store, id: string): string | undefined {
  const [name = ''] = relativePath(store.worktreesFolder, store.worktreeRoot(id)).split('/');
  return FRAME_NAME.test(name) ? join(store.worktreesFolder, name) : undefined;
}

/** Takes the worktree away in one step, and empties it of its task's work. Gives whether it is a spare now. */
export async function turnIntoSpare(store: Store, work: Isolation & Parts): Promise<boolean> {
  const { id, root, source, scratch = [], withheld = [] } = work;
  const parts = partsOf(store.worktreeFile(id, 'spare'));
  const { stamps } = readState(parts.stamps, stampsSchema) ?? {};
  if (!stamps || !linkStats(root)?.isDirectory() || isInside(store.home, source)) return false;
  renameSync(root, parts.tree);
  await removeTree(join(parts.tree, '.git'));
  const sizes = new Map<string, number>();
  for (const folder of scratch) {
    const size = await trimCache(new Tree(parts.tree), folder, root);
    if (size !== undefined) sizes.set(folder, size);
  }
  const caches = [...sizes.keys()];
  const kept = await keepOnly(parts.tree, { stamps: new Map(stamps), caches });
  const bytes = [...sizes.values(), ...kept.values()].reduce((sum, size) => sum + size, 0);
  writeState(parts.about, { bytes, caches, withheld }, writeWhole);
  return bytes > 0;
}

/** Only once nothing of the worktree names its frame, as the next task takes that over. */
export async function offerSpare(
  store: Store,
  { id, source }: Isolation,
  frame: string,
): Promise<void> {
  const spare = store.worktreeFile(id, 'spare');
  const now = new Date();
  mkdirSync(store.sparesFolder(source), PRIVATE_FOLDER);
  utimesSync(spare, now, now);
  renameSync(spare, join(store.sparesFolder(source), basename(frame)));
  await pruneSpares(store);
}

/** It is renamed first, so that no task takes half of it. */
async function removeSpare(store: Store, spare: string): Promise<void> {
  const leaving = join(store.sparesHome, `removed-${randomHex(8)}`);
  unlessMissing(() => renameSync(spare, leaving));
  await removeTree(leaving);
}

/** Keeps the newest that fit the limits, or with `keepsAny` off, none. */
export async function pruneSpares(store: Store, keepsAny = true): Promise<void> {
  const { perProject, bytes, days } = LIMITS.spares;
  const projects = foldersIn(store.sparesHome);
  const isLeaving = (folder: string): boolean => basename(folder).startsWith('removed-');
  const byProject = projects
    .filter((folder) => !isLeaving(folder))
    .map((folder) => newestFirst(foldersIn(folder)));
  const surplus = new Set(byProject.flatMap((spares) => spares.slice(perProject)));
  let room = keepsAny ? bytes : 0;
  for (const spare of newestFirst(byProject.flat())) {
    const size = readState(partsOf(spare).about, aboutSchema)?.bytes ?? Number.POSITIVE_INFINITY;
    const isOld = Date.now() - (linkStats(spare)?.mtimeMs ?? 0) > days * DAY_MS;
    if (size > room || isOld || surplus.has(spare)) await removeSpare(store, spare);
    else room -= size;
  }
  for (const folder of projects.filter(isLeaving)) await removeTree(folder);
}
