import { paced } from '../base/pace.ts';
import { type Blobs, type FileState, sameBytes, sameState } from './blobs.ts';
import type { Change } from './changes.ts';
import { runGit } from './git.ts';
import { Tree } from './tree.ts';

async function mergeBytes(
  root: string,
  blobs: Blobs,
  states: (FileState | null)[],
): Promise<string | undefined> {
  if (!states.every((state) => state?.kind === 'file' && blobs.canRestore(state))) return undefined;
  const { code, stdout } = await runGit(root, [
    'merge-file',
    '-p',
    ...states.map((state) => blobs.path(state?.hash ?? '')),
  ]);
  return code === 0 ? blobs.put(stdout) : undefined;
}

/** Turns changes that were made elsewhere into steps for `root`, merging them with what was edited there since. */
export async function mergeChanges(
  root: string,
  changes: Change[],
  blobs: Blobs,
): Promise<{ steps: Change[]; clashes: string[] }> {
  const tree = new Tree(root);
  const merged = { steps: [] as Change[], clashes: [] as string[] };
  for await (const { path, before, after } of paced(changes)) {
    const now = blobs.capture(tree, path);
    const mode = (now && before?.mode === after?.mode ? now : after)?.mode ?? 0;
    let target: FileState | null | undefined;
    if (sameBytes(now, before) || sameBytes(now, after)) target = after && { ...after, mode };
    else {
      const hash = await mergeBytes(root, blobs, [now, before, after]);
      target = hash === undefined ? undefined : { kind: 'file', mode, hash };
    }
    if (target === undefined) merged.clashes.push(path);
    else if (!sameState(now, target)) merged.steps.push({ path, before: now, after: target });
  }
  return merged;
}
