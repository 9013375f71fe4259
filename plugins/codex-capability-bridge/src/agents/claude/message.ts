import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText, targetStats } from '../../base/files.ts';
import { MIB } from '../../base/limits.ts';
import { ancestors, isInside, realPath } from '../../base/paths.ts';
import type { JsonObject } from '../../base/schema.ts';
import { paragraphs } from '../../base/text.ts';
import { imageTypeOf } from '../../workspace/images.ts';
import type { Steer, Turn } from '../agent.ts';

/** A prompt that starts with a slash would run as a local command, so the task never comes first. */
const FIRST_LINE =
  'Another agent hands you the task below. Nobody can answer questions while you work.';

/** `--restricted` loads no CLAUDE.md. One that links out of the project stays out, as it would for Claude's own tools. */
function projectGuides({ access, projectRoot }: Turn): string[] {
  const top =
    ancestors(projectRoot).find((folder) => existsSync(join(folder, '.git'))) ?? projectRoot;
  const folders = ancestors(access.cwd).filter((folder) => isInside(top, folder));
  const files = folders
    .reverse()
    .flatMap((folder) => [join(folder, 'CLAUDE.md'), join(folder, '.claude', 'CLAUDE.md')]);
  return files.flatMap((path) => {
    const stats = targetStats(path);
    if (!stats?.isFile() || !isInside(top, realPath(path))) return [];
    if (stats.size > MIB / 4)
      return [`The project's guide is too long to quote. Read what you need of ${path}.`];
    return [`The project's guide, ${path}:\n<guide>\n${readText(path)}\n</guide>`];
  });
}

/** The turn as one line of Claude's stream-json input. */
export function userMessage(turn: Turn): string {
  const before = paragraphs([
    FIRST_LINE,
    ...(turn.threadId ? [] : projectGuides(turn)),
    turn.notes,
  ]);
  const images = turn.images.map((path): JsonObject => {
    const bytes = readFileSync(path);
    return {
      type: 'image',
      source: {
        type: 'base64',
        media_type: imageTypeOf(bytes)?.mimeType,
        data: bytes.toString('base64'),
      },
    };
  });
  const content = [...images, { type: 'text', text: `${before}\n\n${turn.task}` }];
  return `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`;
}

/** As with the task, the caller's text never comes first. */
export function steerMessage({ id, text }: Steer): string {
  const content = [{ type: 'text', text: `A message from the caller:\n${text}` }];
  return `${JSON.stringify({ type: 'user', uuid: id, message: { role: 'user', content } })}\n`;
}
