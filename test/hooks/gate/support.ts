import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const FILES = {
  'src/price.js': 'export const total = (net, tax) => net + tax;\n',
  'src/cart.js': 'export const items = [];\n',
  'notes.md': 'Notes\n',
  '.gitignore': 'node_modules/\n',
};

export const BUG = 'export const total = (net, tax) => net - tax;';

export function reviewWith(severity) {
  const finding = { title: 'Tax is subtracted', file: 'src/price.js', line: 1, detail: 'Add it.' };
  return { summary: 'Reviewed.', findings: severity ? [{ severity, ...finding }] : [] };
}

export const codexFinds = (severity) => ({ say: JSON.stringify(reviewWith(severity)) });
export const claudeFinds = (severity) => ({
  call: 'StructuredOutput',
  input: reviewWith(severity),
});

/** Gives the author's next step, after an edit of the user's that is made while the author thinks. */
export async function afterUsersEdit(w, step) {
  await sleep(200);
  w.write('notes.md', `Typed by the user at ${Date.now()}\n`);
  await sleep(200);
  return step;
}

/** The prompt of each review that Codex was asked for. */
export const codexPrompts = (w) => w.codexModel.requests.map(({ userTexts }) => userTexts.at(-1));

/** What the gate keeps of turns. */
export function keptTurns(w) {
  const folder = join(w.bridgeHome, 'gate');
  return w.exists(folder) ? readdirSync(folder) : [];
}
