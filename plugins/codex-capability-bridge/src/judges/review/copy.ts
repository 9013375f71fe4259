// A throwaway copy of the project for a reviewer, where the user's folder does not hold the reviewed code.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import type { DenyRule, DenySettings } from '../../access/denials/rules.ts';
import { isInside, relocated } from '../../base/paths.ts';
import { buildFrame, rootInFrame } from '../../checkout/frame.ts';
import { lendHistories } from '../../checkout/git-in-copy.ts';
import { openCheckout } from '../../checkout/open.ts';
import { stepsTo } from '../../checkout/to-commit.ts';
import { Repository } from '../../git/repository.ts';
import type { Workplace } from '../../kinds/kind.ts';
import type { GivenChange } from '../../kinds/request.ts';
import { Blobs } from '../../patch/blobs.ts';
import { type Patch, rebase } from '../../patch/patch.ts';

/** `base` with the patch in it. */
export interface Copy {
  source: string;
  base: string;
  /** By paths from `source`. */
  patch: Patch;
  blobFolders?: [string, string[]];
  /** In place of a patch: the files are to be as this commit has them. */
  commit?: string;
}

/** The sandbox hides only denied files that the user's folder has, so the copy gets no others. */
function withoutDenied(patch: Patch, root: string, rules?: DenyRule[]): Patch {
  return patch.map((change) =>
    ruleAgainst('read', join(root, change.path), rules) ? { ...change, after: null } : change,
  );
}

export function copyFor(
  { root, patch, blobs, elsewhere }: GivenChange,
  { rules }: DenySettings,
): Copy | undefined {
  if (!elsewhere) return undefined;
  const inside = patch.filter(({ path }) => isInside(elsewhere.source, join(root, path)));
  return {
    ...elsewhere,
    patch: rebase(withoutDenied(inside, root, rules), root, elsewhere.source),
    blobFolders: [blobs.folder, blobs.moreFolders],
  };
}

export async function openCopy(
  { source, base, patch, blobFolders, commit }: Copy,
  { store, taskId, access }: Workplace,
): Promise<void> {
  const root = rootInFrame(store.scratchFile(taskId, 'reviewCopy'), source);
  const options = {
    // A worktree lies in the bridge's home itself.
    excluded: isInside(store.home, base) ? root : store.home,
    denied: access.denied?.map(({ path, rule }) => ({ path: relocated(path, source, base), rule })),
  };
  const blobs = new Blobs(...(blobFolders ?? [store.taskFile(taskId, 'trialBytes'), []]));
  const repository = commit && (await Repository.open(base));
  const steps = repository
    ? withoutDenied(await stepsTo(commit, repository, blobs), root, access.rules)
    : patch;
  await buildFrame({ source, root }, store.home);
  const { repositories } = await openCheckout(base, root, options, [{ patch: steps, blobs }]);
  mkdirSync(access.cwd, { recursive: true });
  await lendHistories({ source, root }, ['.', ...repositories], { base, commit });
}
