import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { paced } from '../base/pace.ts';
import { removeTree } from '../base/removal.ts';
import type { DiffStat } from '../tasks/result.ts';
import type { Blobs, FileState } from './blobs.ts';
import type { Change } from './changes.ts';
import { writeOut } from './copies.ts';
import { MAX_DIFF_BYTES, PLAIN_DIFF, runGit } from './git.ts';
import { folded } from './spelling.ts';

const FLAGS = ['--no-index', '--no-renames', ...PLAIN_DIFF, '--no-prefix'];

/** Of a mode, a diff shows only whether the file is executable. */
function layOut(side: string, path: string, state: FileState | null, blobs: Blobs): void {
  if (!state) return;
  const isExecutable = state.kind === 'file' && state.mode & 0o100;
  writeOut(join(side, path), { ...state, kind: 'file', mode: isExecutable ? 0o700 : 0o600 }, blobs);
}

async function diffSideBySide(
  changes: Change[],
  blobs: Blobs,
  scratch: string,
  format: string[],
): Promise<string> {
  const folder = mkdtempSync(join(scratch, 'diff-'));
  try {
    const notes: string[] = [];
    for (const side of ['a', 'b']) mkdirSync(join(folder, side));
    for await (const { path, before, after } of paced(changes)) {
      if (blobs.canRestore(before) && blobs.canRestore(after)) {
        layOut(join(folder, 'a'), path, before, blobs);
        layOut(join(folder, 'b'), path, after, blobs);
      } else {
        notes.push(`# Not shown, as no copy was kept: ${path}\n`);
      }
    }
    const args = ['-c', 'core.autocrlf=false', 'diff', ...FLAGS, ...format, 'a', 'b'];
    const env = { GIT_CEILING_DIRECTORIES: scratch };
    const { stdout, stoppedBy } = await runGit(folder, args, { env, maxBytes: MAX_DIFF_BYTES });
    if (stoppedBy) notes.push('# The diff is cut short: it is too large.\n');
    // For an added or deleted file, git names the same side twice.
    return (
      notes.join('') +
      stdout.toString().replace(/^diff --git ([ab])\/(.+) \1\/\2$/gm, 'diff --git a/$2 b/$2')
    );
  } finally {
    await removeTree(folder);
  }
}

/** A unified diff of measured changes. It lays both sides out under `scratch`, so it needs no repository. */
export async function diffOf(
  changes: Change[],
  blobs: Blobs,
  scratch: string,
  format: string[] = [],
): Promise<string> {
  // The disk of `scratch` may ignore case, so names that differ only in that are laid out in turn.
  const first = new Map<string, Change>();
  const namesakes: Change[] = [];
  for (const change of changes) {
    if (first.has(folded(change.path))) namesakes.push(change);
    else first.set(folded(change.path), change);
  }
  const diff = await diffSideBySide([...first.values()], blobs, scratch, format);
  return namesakes.length > 0 ? diff + (await diffOf(namesakes, blobs, scratch, format)) : diff;
}

/** As `diffOf`, but it only names the files whose text must not be shown. */
export async function diffWithout(
  isDenied: (path: string) => boolean,
  changes: Change[],
  blobs: Blobs,
  scratch: string,
): Promise<string> {
  const denied = new Set(changes.filter(({ path }) => isDenied(path)));
  const notes = Array.from(
    denied,
    ({ path }) => `# Not shown, as the user's settings deny reading it: ${path}\n`,
  );
  const shown = changes.filter((change) => !denied.has(change));
  return notes.join('') + (await diffOf(shown, blobs, scratch));
}

/** A file that is not text, or of which no copy was kept, has no lines. */
export async function diffStatOf(
  changes: Change[],
  blobs: Blobs,
  scratch: string,
): Promise<DiffStat> {
  const stat = { files: changes.length, added: 0, removed: 0 };
  const counts = await diffOf(changes, blobs, scratch, ['--numstat']);
  for (const [, added, removed] of counts.matchAll(/^(\d+)\t(\d+)\t/gm)) {
    stat.added += Number(added);
    stat.removed += Number(removed);
  }
  return stat;
}
