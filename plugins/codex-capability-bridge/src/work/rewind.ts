// Takes files back through the steps of one task, or of several in turn.

import { paced } from '../base/pace.ts';
import { Tree } from '../base/tree.ts';
import { mergeStates } from '../checkout/merge.ts';
import { findClashes } from '../checkout/transaction.ts';
import { type Blobs, MAX_COPY_BYTES, NO_COPIES } from '../patch/blobs.ts';
import { type Change, type FileState, type Patch, sameState } from '../patch/patch.ts';

export interface PastStep extends Change {
  /** It was taken back before, so it counts only if its result is found again. */
  wasUndone: boolean;
}

/** Later edits are kept. Undefined where they are in the same lines. `history` is newest first. */
async function rewound(
  tree: Tree,
  blobs: Blobs,
  now: FileState | null,
  history: PastStep[],
): Promise<FileState | null | undefined> {
  if (sameState(now, history.at(-1)?.before ?? null)) return now;
  let state = now;
  for (const { path, before, after, wasUndone } of history) {
    if (sameState(state, after)) state = before;
    else if (!wasUndone && !sameState(state, before)) {
      if (state === now) blobs.capture(tree, path, MAX_COPY_BYTES);
      const merged = await mergeStates(tree.root, blobs, state, after, before);
      if (!merged?.isClean) return undefined;
      state = merged.state;
    }
  }
  return state;
}

/** Whether a file that needs no step lacks work that was never taken back. */
function lacksWork(now: FileState | null, history: PastStep[]): boolean {
  const newest = history.find(({ wasUndone }) => !wasUndone);
  return !!newest && !sameState(now, newest.after);
}

/**
 * `past` is newest first. A clash comes as the step that would have been made.
 * `absent` are the files that something else, such as a stash, has already taken back.
 */
export async function rewind(
  root: string,
  past: PastStep[],
  blobs: Blobs,
): Promise<{ steps: Patch; clashes: Change[]; absent: string[] }> {
  const histories = new Map<string, PastStep[]>();
  for (const step of past) histories.set(step.path, [...(histories.get(step.path) ?? []), step]);
  const tree = new Tree(root);
  const steps: Change[] = [];
  const clashes: Change[] = [];
  const absent: string[] = [];
  for await (const [path, history] of paced(histories)) {
    const before = blobs.capture(tree, path, NO_COPIES);
    const after = await rewound(tree, blobs, before, history);
    if (after === undefined) clashes.push({ path, before, after: history.at(-1)?.before ?? null });
    else if (after !== before && !sameState(before, after)) steps.push({ path, before, after });
    else if (lacksWork(before, history)) absent.push(path);
  }
  const blocked = new Set(await findClashes(root, steps, blobs));
  return {
    steps: steps.filter(({ path }) => !blocked.has(path)),
    clashes: [...clashes, ...steps.filter(({ path }) => blocked.has(path))],
    absent,
  };
}
