// Undo never writes the user's index, so work that was staged stays there.

import { join } from 'node:path';
import type { Warning } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { relativePath } from '../base/paths.ts';
import { Repository, splitNul } from '../git/repository.ts';
import type { Patch } from '../patch/patch.ts';
import { MAX_SPELLED_OUT } from './conflicts.ts';
import type { SettleRequest } from './journal.ts';
import { shownPaths, warnerFor } from './selection.ts';

const STATUS = ['status', '--porcelain=v2', '-z', '--no-renames', '-uno', '--ignore-submodules'];
/** A staged entry: its state in the index and on the disk, its object in the index, and its path. */
const STAGED = /^1 ([^.])(.) (?:\S+ ){5}(\S+) (.*)$/s;

/** The files of `steps`, which are yet to be made, whose staged version is one that `past` wrote. */
async function stagedAmong(root: string, steps: Patch, past: Patch): Promise<string[]> {
  const repository = steps.length > 0 && isFolder(root) && (await Repository.open(root));
  if (!repository) return [];
  const byPath = new Map(steps.map((step) => [step.path, step]));
  const entries = splitNul((await repository.attempt(STATUS)).stdout).flatMap((line) => {
    const [, inIndex, onDisk, id = '', path] = STAGED.exec(line) ?? [];
    const step = path && byPath.get(relativePath(root, join(repository.root, path)));
    return step ? [{ step, id, isDeleted: inIndex === 'D', isAsOnDisk: onDisk === '.' }] : [];
  });
  const older = entries.filter(({ isAsOnDisk }) => !isAsOnDisk);
  const objects = await repository.objects(older.map(({ id }) => id));
  const written = new Set(past.map(({ path, after }) => `${after?.hash} ${path}`));
  const staged = entries.filter(({ step, id, isDeleted, isAsOnDisk }) => {
    if (isDeleted) return !step.before;
    if (isAsOnDisk) return true;
    const bytes = objects.get(id);
    const hash = bytes && hashOf(bytes);
    return !!hash && hash !== step.after?.hash && written.has(`${hash} ${step.path}`);
  });
  return staged.map(({ step }) => step.path);
}

function howToUnstage(paths: string[], cwd: string): string {
  const needsEscapes = paths.some((path) => /[^\p{L}\p{N} _./@+,=()[\]-]/u.test(path));
  if (needsEscapes || paths.length > MAX_SPELLED_OUT)
    return `To unstage it, along with all else that is staged, run this in ${cwd}: git reset`;
  const words = paths.map((path) => (/^[\w./-]+$/.test(path) ? path : `"${path}"`));
  const git = paths.some((path) => path.includes('[')) ? 'git --literal-pathspecs' : 'git';
  return `To unstage it, run this in ${cwd}: ${git} reset -- ${words.join(' ')}`;
}

export async function stagedWarnings(
  request: SettleRequest,
  root: string,
  steps: Patch,
  past: Patch,
): Promise<Warning[]> {
  const paths = await stagedAmong(root, steps, past);
  const next = howToUnstage(shownPaths(request, root, paths), request.record.cwd);
  const what = 'The work is still staged in these files, so a commit would include it';
  const warnings = warnerFor(request, root)(paths, 'still_staged', what);
  return warnings.map((warning) => ({ ...warning, next }));
}
