// The slash command "handover". A hook does all of it, so that it works with Claude at its limit too.

import { sessionProject } from '../../base/claude-code.ts';
import { isInside, realPath } from '../../base/paths.ts';
import { NAME } from '../../base/product.ts';
import { HANDOVER_TOOL } from '../../tools/core/handover.ts';
import { dispatch } from '../../tools/dispatch.ts';
import type { Outcome } from '../../tools/tool.ts';
import { terminalVoice } from '../../tools/wording/worded.ts';
import { describeSent } from '../conversation-words.ts';
import { printableDeep } from '../terminal.ts';
import { type Hook, hookHost } from './hook.ts';

function inWords({ conversation, resume, failure, next, warnings = [] }: Outcome): string {
  if (!conversation) {
    // The advice for a missing conversation is about tasks.
    const advice = failure?.kind === 'invalid_request' ? '' : next;
    return `Nothing was handed over. ${failure?.message} ${advice}`.trim();
  }
  return [
    'This conversation is now in a new Codex thread, at no usage.',
    `Sent: ${describeSent(conversation)}`,
    ...warnings.map(({ message }) => `Warning: ${message}`),
    `To go on there, run this in ${process.platform === 'win32' ? 'PowerShell' : 'a terminal'}:`,
    resume,
  ].join('\n');
}

export const handover: Hook = async (event) => {
  const { command_name: command, cwd } = event;
  if (command !== `${NAME}:handover`) return undefined;
  const project = sessionProject();
  const host = hookHost(event);
  const args = cwd && isInside(project, realPath(cwd)) ? { cwd } : {};
  const flags = { '--project-dir': project, '--tools': 'core', '--agents': 'codex' };
  const { outcome } = await dispatch(HANDOVER_TOOL.name, args, flags, host, terminalVoice, [
    HANDOVER_TOOL,
  ]);
  return { output: { continue: false, stopReason: inWords(printableDeep(outcome)) } };
};
