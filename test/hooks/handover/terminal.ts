// Runs a result's `resume` as a person would paste it.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTerminal } from '../../support/tmux.ts';

/** With its default model, Codex opens with no offer of a newer one. */
export const DEFAULT_MODEL = { codexHome: { model: null } };

export function trustInCodex(w, codexHome = w.codexHome) {
  const entry = `[projects.${JSON.stringify(w.project)}]\ntrust_level = "trusted"\n`;
  appendFileSync(join(codexHome, 'config.toml'), entry);
}

/** The shell starts outside the project, and knows of no other home for either agent. */
export function paste(w, line) {
  const script = `cd / && unset CODEX_HOME CLAUDE_CONFIG_DIR && ${line}`;
  return openTerminal(w, ['/bin/sh', '-c', script], { columns: 130 });
}

/** Codex takes fast keys for a paste, and the Enter after them for a part of it. A real paste has a marked end. */
function submit(terminal, line) {
  terminal.tmux('set-buffer', line, ';', 'paste-buffer', '-p');
  terminal.press('Enter');
}

/** Has Codex's terminal run one turn, and gives its request to the model. */
export async function askCodex(w, terminal, prompt) {
  w.codexModel.setScript(() => ({ say: `Heard: ${prompt.toUpperCase()}` }));
  submit(terminal, prompt);
  await terminal.shows(`Heard: ${prompt.toUpperCase()}`);
  return w.codexModel.requests.findLast(({ userTexts }) => userTexts.at(-1) === prompt);
}

export function quit(terminal) {
  submit(terminal, '/exit');
  return terminal.exitCode();
}
