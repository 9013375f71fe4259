// The slash command "handover". A hook does all of it, so that it works with Claude at its limit too.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { isAttended, sessionProject } from '../base/claude-code.ts';
import { isInside, realPath } from '../base/paths.ts';
import { NAME, SERVER_PATH } from '../base/product.ts';
import type { JsonObject } from '../base/schema.ts';
import { HANDOVER_TOOL } from '../tools/core/handover.ts';
import { dispatch } from '../tools/dispatch.ts';
import type { Outcome } from '../tools/tool.ts';
import { describeSent } from '../tools/wording/conversation-words.ts';
import { printable, printableDeep } from '../tools/wording/printable.ts';
import { terminalVoice } from '../tools/wording/worded.ts';
import { type Answer, type Hook, type HookEvent, hookHost } from './hook.ts';

const IN_BACKGROUND = 'in-background';

function howToGoOn(resume?: string): string {
  return `To go on there, run this in ${process.platform === 'win32' ? 'PowerShell' : 'a terminal'}:\n${resume}`;
}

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
    howToGoOn(resume),
  ].join('\n');
}

function stopWith(stopReason: string): { output: JsonObject } {
  return { output: { continue: false, stopReason } };
}

/** Only a person can rewind, and Claude Code saves that with the next prompt, after its hooks. */
function mayBeRewound({ prompt_id }: HookEvent): boolean {
  return !!prompt_id && isAttended();
}

/** Gives the first answer of a process that outlives this hook, and fills the thread once the prompt is saved. */
async function handOverInBackground(event: HookEvent): Promise<Answer> {
  const child = spawn(process.execPath, [SERVER_PATH, 'internal-hook', 'handover', IN_BACKGROUND], {
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
  });
  await once(child, 'spawn');
  child.stdin.end(JSON.stringify(event));
  try {
    for await (const line of createInterface({ input: child.stdout }))
      return { output: JSON.parse(line) };
    return stopWith('Nothing was handed over, as the bridge ended too soon. Try again.');
  } finally {
    child.stdout.destroy();
    child.unref();
  }
}

function answerEarly(resume: string): void {
  const text = `This conversation goes to a new Codex thread, at no usage.\n${howToGoOn(printable(resume))}`;
  console.log(JSON.stringify(stopWith(text).output));
}

export const handover: Hook = async (event, [mode]) => {
  const { command_name: command, cwd, prompt_id: id } = event;
  if (command !== `${NAME}:handover`) return undefined;
  const isInBackground = mode === IN_BACKGROUND;
  if (!isInBackground && mayBeRewound(event)) return handOverInBackground(event);
  const project = sessionProject();
  const unsavedPrompt = isInBackground && id ? { id, answer: answerEarly } : undefined;
  const host = { ...hookHost(event), unsavedPrompt };
  const args = cwd && isInside(project, realPath(cwd)) ? { cwd } : {};
  const flags = { '--project-dir': project, '--tools': 'core', '--agents': 'codex' };
  const { outcome } = await dispatch(HANDOVER_TOOL.name, args, flags, host, terminalVoice, [
    HANDOVER_TOOL,
  ]);
  return stopWith(inWords(printableDeep(outcome)));
};
