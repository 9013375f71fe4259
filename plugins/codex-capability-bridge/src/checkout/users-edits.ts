// Takes the user's own edits out of what was measured, by what the edit log saw.

import { paced } from '../base/pace.ts';
import { overlapsAny, type Period } from '../base/periods.ts';
import { coveredBy, Tree } from '../base/tree.ts';
import { type Blobs, NO_COPIES } from '../patch/blobs.ts';
import {
  type Change,
  type FileState,
  type FolderChange,
  type Patch,
  sameState,
} from '../patch/patch.ts';
import type { Baseline } from './baseline-shape.ts';
import { changeTimeOf } from './change-time.ts';
import type { Measured } from './changes.ts';
import { editedBytesOf, readEdits, type Sighting } from './edit-log.ts';
import { mergeStates } from './merge.ts';
import type { GitActivity } from './user-git-activity.ts';
import { modeOfFolder } from './walking.ts';

export interface Parted {
  /** The task's. Each starts from the file that the user alone would have made. */
  changes: Patch;
  /** The paths that the user changed. */
  users: string[];
  folders: FolderChange[];
}

interface Context {
  baseline: Baseline;
  blobs: Blobs;
  isUsers(sighting: Sighting): boolean;
}

/** What the file would be had the task never run. Undefined where the user's edits build on the task's. */
async function usersVersion(
  { baseline, blobs, isUsers }: Context,
  first: FileState | null,
  history: Sighting[],
): Promise<FileState | null | undefined> {
  const copies = editedBytesOf(baseline);
  let version = first;
  let onDisk = first;
  for (const sighting of history) {
    const { state } = sighting;
    const previous = onDisk;
    // The copy before it stands for an edit that has none.
    if (isUsers(sighting) && state && !state.hash) continue;
    onDisk = state;
    if (!isUsers(sighting) || sameState(previous, state)) continue;
    if (!state || sameState(version, previous) || sameState(version, state)) {
      version = state;
      continue;
    }
    for (const each of [version, previous, state]) blobs.adopt(each, copies);
    const merged = await mergeStates(baseline.root, blobs, version, previous, state);
    if (!merged?.isClean) return undefined;
    version = merged.state;
  }
  blobs.adopt(version, copies);
  return version;
}

/** Each starts from the folder that the user alone would have made. */
function tasksFolders(
  { baseline, isUsers }: Context,
  measured: FolderChange[],
  sightings: Sighting[],
): FolderChange[] {
  const tree = new Tree(baseline.root);
  const folders = new Map(measured.map((folder) => [folder.path, folder]));
  for (const { path: name, state } of sightings.filter(isUsers)) {
    if (!name.endsWith('/')) continue;
    const path = name.slice(0, -1);
    folders.set(path, { path, before: state?.mode ?? null, after: modeOfFolder(tree, path) });
  }
  return [...folders.values()].filter(({ before, after }) => before !== after);
}

/** `isNamed` tells the paths that the agent, or the bridge, says it wrote. */
export async function setUsersEditsApart(
  baseline: Baseline,
  { changes: measured, brought, warnings, folders }: GitActivity & Pick<Measured, 'folders'>,
  blobs: Blobs,
  isNamed: (path: string) => boolean,
): Promise<Parted> {
  const { busy, sightings } = readEdits(baseline);
  const isUsers = (period: Period): boolean => !overlapsAny(busy, period);
  const context = { baseline, blobs, isUsers };
  const histories = new Map<string, Sighting[]>();
  for (const each of sightings)
    histories.set(each.path, [...(histories.get(each.path) ?? []), each]);
  const tree = new Tree(baseline.root);
  const changes = new Map(measured.map((change) => [change.path, change]));
  const users: string[] = [];
  const isBrought = new Set(brought);
  const isGranted = coveredBy(baseline.granted ?? []);

  // Nothing was looked at outside the grant, so there the last change decides.
  for (const { path } of measured) {
    if (isGranted(path) || isNamed(path) || !isUsers(changeTimeOf(tree, path, baseline.takenAt)))
      continue;
    changes.delete(path);
    users.push(path);
  }
  for await (const [path, history] of paced(histories)) {
    const change = changes.get(path);
    // Git's own record says more of a pull or a stash than its timing does.
    if (isBrought.has(path) || change?.reason === 'mixed' || (!change && warnings.length > 0))
      continue;
    const isOnlyUsers = history.every(isUsers);
    if (path.endsWith('/') || !history.some(isUsers) || (isOnlyUsers && isNamed(path))) continue;
    if (isOnlyUsers && !isChangedAfter(history, change, busy)) {
      if (changes.delete(path)) users.push(path);
      continue;
    }
    const after = change ? change.after : blobs.capture(tree, path, NO_COPIES);
    const first = change ? change.before : after;
    const before = await usersVersion(context, first, history);
    if (before !== undefined && sameState(before, first)) continue;
    if (change || before !== undefined) users.push(path);
    if (before === undefined) {
      if (change) changes.set(path, { ...change, reason: 'mixed' });
    } else if (sameState(before, after)) changes.delete(path);
    else
      changes.set(path, {
        path,
        before,
        after,
        reason: change?.reason === 'moved in' ? 'moved in' : undefined,
      });
  }
  return {
    changes: [...changes.values()].sort((one, other) => (one.path < other.path ? -1 : 1)),
    users,
    folders: tasksFolders(context, folders, sightings),
  };
}

/** Whether a log that was cut short has missed the file's last change, which may then be the task's. */
function isChangedAfter(history: Sighting[], change: Change | undefined, busy: Period[]): boolean {
  const isCutShort = busy.some(({ to }) => to === undefined);
  return isCutShort && !!change && !sameState(history.at(-1)?.state ?? null, change.after);
}
