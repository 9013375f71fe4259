import { chmodSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Blobs } from './blobs.ts';
import type { Change } from './changes.ts';
import { MAX_DIFF_BYTES, PLAIN_DIFF, runGit } from './git.ts';
import { saveCopy } from './transaction.ts';

/** A unified diff of measured changes. It lays both sides out under `scratch`, so it needs no repository. */
export async function diffOf(changes: Change[], blobs: Blobs, scratch: string): Promise<string> {
  const folder = mkdtempSync(join(scratch, 'diff-'));
  try {
    const notes: string[] = [];
    for (const side of ['a', 'b']) mkdirSync(join(folder, side));
    for (const { path, before, after } of changes) {
      if (!blobs.canRestore(before) || !blobs.canRestore(after))
        notes.push(`# Not shown, as no copy was kept: ${path}\n`);
      else {
        for (const [side, state] of [
          ['a', before],
          ['b', after],
        ] as const) {
          if (state)
            chmodSync(
              saveCopy(join(folder, side), path, state, blobs),
              state.mode & 0o100 && state.kind === 'file' ? 0o700 : 0o600,
            );
        }
      }
    }
    const args = [
      '-c',
      'core.autocrlf=false',
      'diff',
      '--no-index',
      '--no-renames',
      ...PLAIN_DIFF,
      '--no-prefix',
      'a',
      'b',
    ];
    const env = { GIT_CEILING_DIRECTORIES: scratch };
    const { stdout, stoppedBy } = await runGit(folder, args, { env, maxBytes: MAX_DIFF_BYTES });
    if (stoppedBy) notes.push('# The diff is cut short: it is too large.\n');
    // For an added or deleted file, git names the same side twice.
    return notes.join('') + stdout.toString().replace(/^diff --git ([ab])\/(.+) \1\/\2$/gm, 'diff --git a/$2 b/$2');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
