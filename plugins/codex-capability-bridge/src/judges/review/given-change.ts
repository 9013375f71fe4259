import { join } from 'node:path';
import { relativePath } from '../../base/paths.ts';
import type { GivenChange } from '../../kinds/request.ts';
import { diffOfFile, hasCopies, isText, type Move } from '../../patch/diff.ts';
import { withMoves } from '../../patch/moves.ts';
import { type Patch, sameBytes } from '../../patch/patch.ts';
import type { Excerpt, Material } from './material.ts';
import { narrowed, type Scope } from './scope.ts';

function excerptOf(move: Move, { root, blobs }: GivenChange, cwd: string): Excerpt {
  const path = join(root, move.path);
  const movedFrom = move.movedFrom && join(root, move.movedFrom);
  const fromCwd = {
    ...move,
    path: relativePath(cwd, path),
    movedFrom: movedFrom && relativePath(cwd, movedFrom),
  };
  const isOnlyMoved = !!movedFrom && sameBytes(move.before, move.after);
  const quote = (maxChars: number): string | undefined => {
    const canQuote = isOnlyMoved ? hasCopies(move, blobs) : isText(move, blobs);
    const text = canQuote && diffOfFile(fromCwd, blobs);
    return text && text.length <= maxChars ? text : undefined;
  };
  return { path, movedFrom, isOnlyMoved, quote };
}

/** Work that the bridge has measured. */
export async function ofGivenChange(change: GivenChange, scope: Scope): Promise<Material> {
  const { subject, description, patch, blobs } = change;
  const excerptsOf = async (part: Patch): Promise<Excerpt[]> =>
    (await withMoves(part, blobs)).map((move) => excerptOf(move, change, scope.cwd));
  const { findings = [], reply = '', since = [] } = change.earlier ?? {};
  const earlier =
    findings.length > 0 ? { findings, reply, excerpts: await excerptsOf(since) } : undefined;
  return narrowed(
    { subject, description, excerpts: await excerptsOf(patch), earlier, warnings: [] },
    scope,
  );
}
