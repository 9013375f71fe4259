import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ask, hangAfter } from '../support/tasks.ts';
import { createWorld } from '../support/world.ts';

/** Under Wine, programs take many times as long to start. */
const STARTUP_MS = 120_000;

/** A new user's machine, with spaces and CJK in its paths. `sandbox` is their own windows.sandbox. */
export function createWindowsWorld(t, { sandbox, codexHome, ...options } = {}) {
  const toml = sandbox ? `[windows]\nsandbox = "${sandbox}"` : '';
  return createWorld(t, {
    name: 'my 项目',
    homeName: '张 三',
    codexHome: { toml, ...codexHome },
    ...options,
    env: { CODEX_BRIDGE_WAITS: JSON.stringify({ startupMs: STARTUP_MS }), ...options.env },
  });
}

/** Under Wine it lies beside Node. On Windows itself, Claude Code finds that of git. */
export function gitBash() {
  const path = join(dirname(process.execPath), 'Library', 'usr', 'bin', 'bash.exe');
  return existsSync(path) ? path : undefined;
}

/** A model step that runs a line in cmd.exe. Wine's PowerShell is a stub. */
export const inCmd = (shell) => ({ shell, args: { shell: 'cmd.exe' } });

/** A project whose `npm test` passes once src/sum.js adds. */
export const NPM_PROJECT = {
  '.gitignore': 'node_modules/\ncoverage/\n',
  'package.json': JSON.stringify({ scripts: { test: 'node check.js' } }),
  'src/sum.js': 'module.exports = (a, b) => a - b;\n',
  // Node's own test runner prints these words for a file that fails.
  'check.js': `if (require('./src/sum.js')(2, 2) !== 4) throw "'test failed'";\n`,
};

export const setOperator = (from, to) => ({
  patch: `*** Begin Patch\n*** Update File: src/sum.js\n@@\n-module.exports = (a, b) => a ${from} b;\n+module.exports = (a, b) => a ${to} b;\n*** End Patch\n`,
});

export const DONE = { say: 'Done.' };

export function delegate(w, bridge, script, args) {
  return ask(w, bridge, [...script, DONE], 'delegate_to_codex', { task: 'Work.', ...args });
}

/** Codex notes each folder that it opens in its Windows sandbox. Undefined if it never used one. */
export function sandboxRoots(w) {
  const file = join(w.codexHome, 'cap_sid');
  return w.exists(file) ? w.read(file) : undefined;
}

/** Resolves once Codex has asked the model, which then never answers. */
export async function startHanging(w, bridge, args, steps) {
  const asked = hangAfter(w, steps, 2 * STARTUP_MS);
  const task = await bridge.call('delegate_to_codex', { task: 'Work.', background: true, ...args });
  return { ...task, request: await asked };
}
