import { readFileSync } from 'node:fs';
import type { JsonObject } from '../../base/schema.ts';
import { paragraphs } from '../../base/text.ts';
import { imageTypeOf } from '../../images/files.ts';
import type { Steer } from '../../tasks/inbox.ts';
import type { Turn } from '../agent.ts';
import { steerText } from '../steers.ts';

/** A prompt that starts with a slash would run as a local command, so the task never comes first. */
const FIRST_LINE = 'Another agent hands you the task below.';
const MAY_ANSWER = 'Ask with AskUserQuestion only where a wrong guess would waste the work.';
const NOBODY_ANSWERS = 'Nobody can answer questions while you work.';
/** Each runs in a sandbox of its own. */
const ONE_COMMAND =
  'A process does not outlive its command, so start a server and use it in one command.';

/** The turn as one line of Claude's stream-json input. */
export function userMessage(turn: Turn, mayAsk: boolean): string {
  const before = paragraphs([
    `${FIRST_LINE} ${mayAsk ? MAY_ANSWER : NOBODY_ANSWERS} ${ONE_COMMAND}`,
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
  // Claude Code attaches the files that "@" names in the last text only.
  const quoted = turn.conversation ? [{ type: 'text', text: turn.conversation }] : [];
  const content = [...quoted, ...images, { type: 'text', text: `${before}\n\n${turn.task}` }];
  return `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`;
}

/** As with the task, the caller's text never comes first. */
export function steerMessage(steer: Steer): string {
  const content = [{ type: 'text', text: steerText(steer) }];
  return `${JSON.stringify({ type: 'user', uuid: steer.id, message: { role: 'user', content } })}\n`;
}
