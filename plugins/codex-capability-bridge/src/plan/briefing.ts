// The bridge's own words to an agent.

import type { Access } from '../access/access.ts';
import { TEMP_FOLDER } from '../access/scratch/variables.ts';
import { isInside, relativePath } from '../base/paths.ts';
import { paragraphs } from '../base/text.ts';
import type { PlannedCheck } from './checks.ts';

const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

export function scopeNote({ cwd, writable }: Access): string {
  if (writable.length === 0) return 'This task is read-only: change no file.';
  const paths = writable.map(({ path }) => relativePath(cwd, path));
  const scope = paths.includes('.')
    ? 'You may edit files in the working folder.'
    : `You may write only these paths:\n${bullets(paths)}`;
  const files = writable.some(({ isFile }) => isFile)
    ? '\nA granted file can be rewritten in place, but not renamed or deleted. So "sed -i" fails on it: use your edit tool, or write the whole file.'
    : '';
  return `${scope}${files}\nLeave your work uncommitted.`;
}

export function shownUnsaved({ cwd, unsaved = [] }: Access): string[] {
  return unsaved.map((path) => relativePath(cwd, path));
}

export function unsavedNote(access: Access): string {
  const paths = shownUnsaved(access);
  if (paths.length === 0) return '';
  return `These paths are read-only, as no copy of them could be kept. If the task needs to change one, say so:\n${bullets(paths)}`;
}

export function contractNotes(
  acceptanceCriteria: string[],
  checks: PlannedCheck[],
  changesTests = false,
): string {
  const rule = changesTests
    ? 'without being weakened'
    : 'without being weakened, also with the existing tests as they are now';
  const commands = checks.map(({ command }) => JSON.stringify(command));
  return paragraphs([
    acceptanceCriteria.length > 0 && `The work is acceptable when:\n${bullets(acceptanceCriteria)}`,
    checks.length > 0 &&
      `After your turn these checks are run for you, and must pass ${rule}:\n${bullets(commands)}`,
  ]);
}

/** Relative where they lie near the working folder, and else absolute. */
export function shownScratch({ cwd, reach = cwd, scratch }: Access): string[] {
  return (
    scratch?.paths.map((path) => (isInside(reach, path) ? relativePath(cwd, path) : path)) ?? []
  );
}

export function scratchNote(access: Access): string {
  if (!access.scratch || !access.isSandboxed) return '';
  const folders = [
    `${TEMP_FOLDER}, and the package caches that your environment names`,
    ...shownScratch(access),
  ];
  return `Tools may also write these scratch folders. Nothing in them counts as your work:\n${bullets(folders)}`;
}

/** No sandbox can refuse a command by its name, or a new file by a pattern. */
export function denialNotes({ writable, rules = [] }: Access, commands: string[]): string {
  const editing = writable.length > 0 ? rules.filter(({ act }) => act === 'edit') : [];
  const texts = [...new Set(editing.map(({ text }) => text))];
  return paragraphs([
    texts.length > 0 &&
      `The user forbids changing or adding the files that these rules match:\n${bullets(texts)}`,
    commands.length > 0 &&
      `The user forbids the commands that these rules match. Never run one, in any form:\n${bullets(commands)}`,
  ]);
}
