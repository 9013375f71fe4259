// Reviews by the in-process agent, against real git.
import assert from 'node:assert/strict';
import { say } from '../../support/in-process.ts';

export const at = (file, line) => ({ severity: 'high', title: 'Bug', file, line, detail: 'Why.' });
export const verdict = (findings = []) => say(JSON.stringify({ summary: 'Summary.', findings }));
export const linesOf = (name, count = 30) =>
  Array.from({ length: count }, (_, index) => `${name} line ${index + 1}\n`).join('');
export const DENY_PEM = { '.claude/settings.json': '{"permissions":{"deny":["Read(**/*.pem)"]}}' };

/** `review` gives the result with the `prompt` that the reviewer got. `look` runs in its turn. */
export function reviewing({ w, call, turns, inputs }) {
  async function review(args = {}, findings = [], look = () => {}) {
    const asked = inputs.length;
    turns.splice(0, turns.length, ({ emit, terms }) => {
      look(terms.access.cwd);
      emit(verdict(findings));
    });
    const result = await call('review_with_codex', args);
    turns.length = 0;
    return { ...result, prompt: inputs[asked]?.task ?? '' };
  }
  const git = (folder, ...args) => w.git('-C', folder, '-c', 'protocol.file.allow=always', ...args);
  function commit(folder, message, files = {}) {
    for (const [name, text] of Object.entries(files)) w.write(`${folder}/${name}`, text);
    git(folder, 'add', '--all');
    git(folder, 'commit', '--quiet', '--message', message);
  }
  /** Runs the git command with which some advice ends. */
  function follow(folder, advice) {
    assert.match(advice, /: git /);
    git(folder, ...advice.split(': git ').at(-1).split(' '));
  }
  return { review, git, commit, follow };
}

export const filesIn = ({ prompt }) =>
  Array.from(prompt.matchAll(/^diff --git .* b\/(.*)|^=== \w+ file: (.*) ===$/gm))
    .map(([, changed, whole]) => changed ?? whole)
    .sort();
