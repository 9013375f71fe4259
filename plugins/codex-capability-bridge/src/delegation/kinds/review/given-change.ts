import { join } from 'node:path';
import type { Blobs } from '../../../workspace/blobs.ts';
import type { Change } from '../../../workspace/changes.ts';
import { diffOf } from '../../../workspace/diff.ts';
import type { GivenChange } from '../../request.ts';
import { PATCH_FORMAT } from './git-diff.ts';
import { type Material, onlyNamed } from './material.ts';
import { excerptsOfDiff, missingFrom } from './patches.ts';
import { narrowed, type Scope } from './scope.ts';

/** A diff that the bridge has made already. */
export function ofGivenChange(change: GivenChange, scope: Scope): Material {
  const { subject, description, root, diff, paths } = change;
  const shown = excerptsOfDiff(diff, root, scope.cwd);
  const changed = paths.map((path) => join(root, path));
  const excerpts = [...shown, ...missingFrom(shown, changed).map(onlyNamed)];
  return narrowed({ subject, description, excerpts, warnings: [] }, scope);
}

/** The diff of a `GivenChange`. Its two sides are laid out under `folder` for a moment. */
export async function diffToReview(
  changes: Change[],
  blobs: Blobs,
  folder: string,
): Promise<string> {
  const diff = await diffOf(changes, blobs, folder, PATCH_FORMAT);
  // Git names a move by the folders in which the two sides were laid out.
  return diff.replace(/(?<=\nrename (?:from|to) "?)[ab]\//g, '');
}
