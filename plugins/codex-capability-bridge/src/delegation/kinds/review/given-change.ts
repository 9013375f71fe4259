import { join } from 'node:path';
import type { GivenChange } from '../../request.ts';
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
