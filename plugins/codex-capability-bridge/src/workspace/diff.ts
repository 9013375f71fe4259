import { chmodSync, mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { paced } from '../base/pace.ts';
import type { Blobs, FileState } from './blobs.ts';
import type { Change } from './changes.ts';
import { MAX_DIFF_BYTES, PLAIN_DIFF, runGit } from './git.ts';
import { saveCopy } from './transaction.ts';

const FLAGS = ['--no-index', '--no-renames', ...PLAIN_DIFF, '--no-prefix'];

/** Of a mode, a diff shows only whether the file is executable. */
function layOut(side: string, path: string, state: FileState | null, blobs: Blobs): void {
  if (!state) return;
  const isExecutable = state.kind === 'file' && state.mode & 0o100;
  chmodSync(saveCopy(side, path, state, blobs), isExecutable ? 0o700 : 0o600);
}

/** A unified diff of measured changes. It lays both sides out under `scratch`, so it needs no repository. */
export async function diffOf(changes: Change[], blobs: Blobs, scratch: string): Promise<string> {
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
    const args = ['-c', 'core.autocrlf=false', 'diff', ...FLAGS, 'a', 'b'];
    const env = { GIT_CEILING_DIRECTORIES: scratch };
    const { stdout, stoppedBy } = await runGit(folder, args, { env, maxBytes: MAX_DIFF_BYTES });
    if (stoppedBy) notes.push('# The diff is cut short: it is too large.\n');
    // For an added or deleted file, git names the same side twice.
    return (
      notes.join('') +
      stdout.toString().replace(/^diff --git ([ab])\/(.+) \1\/\2$/gm, 'diff --git a/$2 b/$2')
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
