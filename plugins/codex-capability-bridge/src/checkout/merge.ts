import { paced } from '../base/pace.ts';
import { Tree } from '../base/tree.ts';
import { runGit } from '../git/repository.ts';
import { type Blobs, NO_COPIES } from '../patch/blobs.ts';
import { type Change, type FileState, type Patch, sameBytes, sameState } from '../patch/patch.ts';
import { findClashes } from './transaction.ts';

export interface Clash {
  path: string;
  /** Both sides between conflict markers, or else the incoming file. Null where that is deleted. */
  theirs: FileState | null;
}

const LABELS = ['yours', 'before', 'task'].flatMap((label) => ['-L', label]);

/** Makes the edit from `before` to `after` in `mine`. Undefined where both sides changed what is not text. */
export async function mergeStates(
  root: string,
  blobs: Blobs,
  mine: FileState | null,
  before: FileState | null,
  after: FileState | null,
): Promise<{ state: FileState | null; isClean: boolean } | undefined> {
  const mode = (mine && before?.mode === after?.mode ? mine : after)?.mode ?? 0;
  if (sameBytes(mine, before) || sameBytes(mine, after))
    return { state: after && { ...after, mode }, isClean: true };
  const states = [mine, before, after];
  if (!states.every((state) => state?.kind === 'file' && blobs.canRestore(state))) return undefined;
  if (mine && sameBytes(before, after)) return { state: { ...mine, mode }, isClean: true };
  const files = states.map((state) => blobs.intactPath(state?.hash ?? ''));
  const { code, stdout } = await runGit(root, ['merge-file', '-p', ...LABELS, ...files]);
  // Up to 127, the code counts the conflicts.
  if (typeof code !== 'number' || code > 127) return undefined;
  return { state: { kind: 'file', mode, hash: blobs.put(stdout) }, isClean: code === 0 };
}

/**
 * Turns changes that were made elsewhere into steps for `root`, merging them with what was edited there since.
 * `earlier` are steps that an older form of the same changes made, which are no edits of the user's.
 */
export async function mergeChanges(
  root: string,
  changes: Patch,
  blobs: Blobs,
  earlier: Patch,
): Promise<{ steps: Patch; clashes: Clash[] }> {
  const tree = new Tree(root);
  const landed = new Map(earlier.map((step) => [step.path, step]));
  const steps: Change[] = [];
  const clashes: Clash[] = [];
  const clash = (path: string, theirs: FileState | null): void => {
    clashes.push({ path, theirs: blobs.canRestore(theirs) ? theirs : null });
  };
  for await (const { path, before, after } of paced(changes)) {
    if (sameState(blobs.capture(tree, path, NO_COPIES), after)) continue;
    const now = blobs.capture(tree, path);
    const first = landed.get(path);
    const mine = first && sameState(now, first.after) ? first.before : now;
    const merged = await mergeStates(root, blobs, mine, before, after);
    if (!merged?.isClean) clash(path, merged?.state ?? after);
    else if (!sameState(now, merged.state)) steps.push({ path, before: now, after: merged.state });
  }
  const blocked = new Set(await findClashes(root, steps, blobs));
  for (const { path, after } of steps) if (blocked.has(path)) clash(path, after);
  return { steps: steps.filter(({ path }) => !blocked.has(path)), clashes };
}
