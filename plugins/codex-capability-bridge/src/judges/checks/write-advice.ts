// What to open so that a refused write succeeds.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { ASK_USER, advise, inTurn, type Next, option } from '../../base/next.ts';
import { ancestors, isInside, realPath, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import type { RefusedWrite } from './refusals.ts';

export const WITHOUT_SANDBOX = 'The user can name this check in config.json with "sandbox": false.';

/** A hash, a process id, a time, or what `mktemp` makes. */
const RANDOM_NAME = /(?=[a-f]*\d)[\da-f]{8}|\d{4}|XXX|^\.?te?mp[-._]?\w{6}|[-.](?=\w*[A-Z])\w{6}$/;

interface Place {
  path: string;
  isFolder: boolean;
}

function hasRandomName(path: string): boolean {
  return RANDOM_NAME.test(basename(path)) && !existsSync(path);
}

function placeToOpen({ path, act }: RefusedWrite, cwd: string): Place {
  // The next run would choose another name.
  const random = ancestors(path).findLast(hasRandomName);
  if (random) return { path: dirname(random), isFolder: true };
  if (act === 'mkdir') return { path, isFolder: true };
  // A file at the top is granted by itself. What is granted can be written, but not removed.
  if (act === 'write' && dirname(path) === cwd) return { path, isFolder: false };
  return { path: dirname(path), isFolder: true };
}

function quoted(names: string[]): string {
  return listSome([...new Set(names)].map((name) => `"${name}"`));
}

function nameOf({ path, isFolder }: Place, cwd: string): string {
  if (!isInside(cwd, path)) return path;
  return relativePath(cwd, path) + (isFolder && path !== cwd ? '/' : '');
}

function namesOf(places: Place[], cwd: string): string {
  return quoted(places.map((place) => nameOf(place, cwd)));
}

function adviceInside(places: Place[], cwd: string): Next | undefined {
  if (places.length === 0) return undefined;
  // The working folder cannot be scratch.
  if (places.some(({ path }) => path === cwd))
    return advise`Add "." to ${option('writablePaths')} and continue the thread, if the task may write all of the folder. ${WITHOUT_SANDBOX}`;
  return advise`Add ${namesOf(places, cwd)} to ${option('writablePaths')}, or to ${option('scratchPaths')} if that is only a build's output, and continue the thread.`;
}

function adviceOutside(places: Place[], cwd: string): Next | undefined {
  if (places.length === 0) return undefined;
  return advise`${ASK_USER} add ${namesOf(places, cwd)} to "scratchPaths" in the bridge's config.json, unless the check should not write there.`;
}

function adviceFor(places: Place[], cwd: string): Next {
  const inside = places.filter(({ path }) => isInside(cwd, path));
  const outside = places.filter(({ path }) => !isInside(cwd, path));
  const home = realPath(homedir());
  const isTooWide = ({ path }: Place): boolean => isInside(path, home) || isInside(path, cwd);
  if (outside.some(isTooWide)) return WITHOUT_SANDBOX;
  return inTurn(adviceInside(inside, cwd), adviceOutside(outside, cwd));
}

export function explainWrites(writes: RefusedWrite[], cwd: string): { reason: string; next: Next } {
  const places = writes.map((write) => placeToOpen(write, cwd));
  const removal = writes.find(({ act }) => act === 'remove');
  const removed = removal && nameOf({ path: removal.path, isFolder: false }, cwd);
  const reason = removed
    ? `It removes "${removed}", and so needs to write outside the grant: ${namesOf(places, cwd)}.`
    : `It tried to write outside the grant: ${namesOf(places, cwd)}.`;
  return { reason, next: adviceFor(places, cwd) };
}
