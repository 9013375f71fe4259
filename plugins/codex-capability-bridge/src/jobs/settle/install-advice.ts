// Installed packages are never applied, so the user's folder needs the install too.

import { join } from 'node:path';
import { managerOf } from '../../access/package-managers.ts';
import { listSome } from '../../base/text.ts';
import { type Patch, pathsOf } from '../../patch/patch.ts';
import { mayHaveInstalled } from '../../work/other-turns.ts';
import type { Work } from '../../work/work.ts';

export function installAdvice(work: Work, steps: Patch): string | undefined {
  if (!work.isIsolated || !(mayHaveInstalled(work) || work.store.has(work.id, 'base')))
    return undefined;
  const managers = pathsOf(steps).flatMap(
    (path) => managerOf(join(work.root, path), work.root) ?? [],
  );
  const commands = new Set(managers.map(({ install, root }) => `"${install}" in ${root}`));
  return commands.size > 0
    ? `Installed packages are not applied: run ${listSome([...commands])}.`
    : undefined;
}
