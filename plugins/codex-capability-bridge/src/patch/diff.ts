// A patch in the form that git prints, and that `git apply` reads.

import { createHash } from 'node:crypto';
import { MIB } from '../base/limits.ts';
import { paced } from '../base/pace.ts';
import type { Blobs } from './blobs.ts';
import { hunksOf, linesIn } from './hunks.ts';
import { editsBetween } from './line-diff.ts';
import type { Change, FileState, FolderChange, Patch } from './patch.ts';
import { withBytesMarked } from './raw-bytes.ts';

export const MAX_DIFF_BYTES = 64 * MIB;
/** Git takes a file for binary by a zero in this many bytes. */
const SNIFFED_BYTES = 8000;
const NO_OBJECT = '0000000';
const ESCAPES: Record<string, string> = {
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
};

/** A change, or two that amount to a move. */
export interface Move extends Change {
  movedFrom?: string;
}

interface Side {
  name: string;
  /** Absent where there is no file. */
  mode?: string;
  bytes: Buffer;
}

function quoted(name: string): string {
  const escaped = name.replace(/["\\]|[^ -~\P{ASCII}]/gu, (character) => {
    const octal = character.charCodeAt(0).toString(8).padStart(3, '0');
    return `\\${ESCAPES[character] ?? (/["\\]/.test(character) ? character : octal)}`;
  });
  return escaped === name ? name : `"${escaped}"`;
}

/** Of a mode, git knows only whether the file is a link, or executable. */
function gitMode({ kind, mode }: FileState): string {
  if (kind === 'link') return '120000';
  return mode & 0o100 ? '100755' : '100644';
}

function sideOf(name: string, state: FileState | null, blobs: Blobs): Side {
  if (!state) return { name, bytes: Buffer.alloc(0) };
  return { name, mode: gitMode(state), bytes: blobs.read(state.hash as string) };
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.length > MAX_DIFF_BYTES || bytes.subarray(0, SNIFFED_BYTES).includes(0);
}

function objectId({ mode, bytes }: Side): string {
  if (!mode) return NO_OBJECT;
  const hash = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes);
  return hash.digest('hex').slice(0, NO_OBJECT.length);
}

function headerOf(before: Side, after: Side): string[] {
  if (!before.mode) return [`new file mode ${after.mode}`];
  if (!after.mode) return [`deleted file mode ${before.mode}`];
  const modes =
    before.mode === after.mode ? [] : [`old mode ${before.mode}`, `new mode ${after.mode}`];
  if (before.name === after.name) return modes;
  return [...modes, `rename from ${quoted(before.name)}`, `rename to ${quoted(after.name)}`];
}

function bodyOf(before: Side, after: Side): Buffer[] {
  if (before.bytes.equals(after.bytes)) return [];
  const from = before.mode ? quoted(`a/${before.name}`) : '/dev/null';
  const to = after.mode ? quoted(`b/${after.name}`) : '/dev/null';
  if (isBinary(before.bytes) || isBinary(after.bytes))
    return [Buffer.from(`Binary files ${from} and ${to} differ\n`)];
  const oldLines = linesIn(before.bytes);
  const newLines = linesIn(after.bytes);
  // A tab shows where a name with spaces ends.
  const ended = (name: string): string => (name.includes(' ') ? `${name}\t` : name);
  const hunks = hunksOf(oldLines, newLines, editsBetween(oldLines, newLines));
  return [Buffer.from(`--- ${ended(from)}\n+++ ${ended(to)}\n`), hunks];
}

function sectionOf(before: Side, after: Side): Buffer[] {
  const lines = headerOf(before, after);
  if (objectId(before) !== objectId(after)) {
    const mode = before.mode === after.mode ? ` ${after.mode}` : '';
    lines.push(`index ${objectId(before)}..${objectId(after)}${mode}`);
  }
  if (lines.length === 0) return [];
  const title = `diff --git ${quoted(`a/${before.name}`)} ${quoted(`b/${after.name}`)}`;
  return [Buffer.from(`${[title, ...lines].join('\n')}\n`), ...bodyOf(before, after)];
}

/** A file that becomes a link, or the reverse, is one removal and one addition. */
function byKind(change: Move): Move[] {
  const { before, after } = change;
  if (!before || !after || before.kind === after.kind) return [change];
  return [
    { ...change, after: null },
    { ...change, before: null },
  ];
}

export function hasCopies({ before, after }: Change, blobs: Blobs): boolean {
  return blobs.canRestore(before) && blobs.canRestore(after);
}

/** Whether the bytes on both sides were kept, and are text. */
export function isText(change: Change, blobs: Blobs): boolean {
  const isReadable = (state: FileState | null): boolean =>
    !isBinary(sideOf('', state, blobs).bytes);
  return hasCopies(change, blobs) && isReadable(change.before) && isReadable(change.after);
}

function bytesOfDiff(change: Move, blobs: Blobs): Buffer {
  const sections = byKind(change).flatMap(({ path, movedFrom = path, before, after }) =>
    sectionOf(sideOf(movedFrom, before, blobs), sideOf(path, after, blobs)),
  );
  return Buffer.concat(sections);
}

/** The bytes on both sides must have been kept. */
export function diffOfFile(change: Move, blobs: Blobs): string {
  return bytesOfDiff(change, blobs).toString();
}

/** A line that git skips, for a new mode that its own lines do not tell. It writes only the `usual` ones. */
function modeNote({ path, before, after }: FolderChange, usual: number[]): string {
  if (after === null || before === after) return '';
  const isUsual = (mode: number | null): boolean => mode === null || usual.includes(mode);
  if (isUsual(before) && isUsual(after)) return '';
  const octal = (mode: number): string => mode.toString(8).padStart(3, '0');
  const earlier = before === null ? '' : ` (was ${octal(before)})`;
  return `# Mode ${octal(after)}${earlier}: ${quoted(path)}\n`;
}

function modeNotes(patch: Patch, folders: FolderChange[]): string {
  const umask = process.umask();
  const usual = [0o666 & ~umask, 0o777 & ~umask];
  // Windows calls nothing executable, not even a folder.
  const usualOfFolders = process.platform === 'win32' ? usual : usual.slice(1);
  const modeOf = (state: FileState | null): number | null =>
    state?.kind === 'file' ? state.mode : null;
  const ofFiles = patch.map(({ path, before, after }) =>
    modeNote({ path, before: modeOf(before), after: modeOf(after) }, usual),
  );
  const ofFolders = folders.map((folder) =>
    modeNote({ ...folder, path: `${folder.path}/` }, usualOfFolders),
  );
  return [...ofFiles, ...ofFolders].join('');
}

/** Of a file that `isDenied`, it gives only the name. */
export async function diffOf(
  patch: Patch,
  blobs: Blobs,
  isDenied: (path: string) => boolean,
  folders: FolderChange[] = [],
): Promise<string> {
  let notes = modeNotes(patch, folders);
  let text = '';
  for await (const change of paced(patch)) {
    const name = quoted(change.path);
    if (text.length > MAX_DIFF_BYTES)
      return `${notes}# The diff is cut short: it is too large.\n${text}`;
    if (isDenied(change.path))
      notes += `# Not shown, as the user's settings deny reading it: ${name}\n`;
    else if (hasCopies(change, blobs)) text += withBytesMarked(bytesOfDiff(change, blobs));
    else notes += `# Not shown, as no copy was kept: ${name}\n`;
  }
  return notes + text;
}

/** A file that is not text, or of which no copy was kept, has no lines. */
export async function diffStatOf(
  patch: Patch,
  blobs: Blobs,
): Promise<{ files: number; added: number; removed: number }> {
  const stat = { files: patch.length, added: 0, removed: 0 };
  const linesOf = (state: FileState | null): string[] => linesIn(sideOf('', state, blobs).bytes);
  for await (const change of paced(patch.flatMap(byKind))) {
    if (!isText(change, blobs)) continue;
    for (const { before, after } of editsBetween(linesOf(change.before), linesOf(change.after))) {
      stat.added += after.end - after.start;
      stat.removed += before.end - before.start;
    }
  }
  return stat;
}
