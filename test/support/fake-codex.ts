// Scripts fake-codex.mjs. Use it only for faults that the real Codex cannot be made to show.
//
//   const fake = fakeCodex(w, { on: { 'turn/start': [{ begin: true }, { raw: 'not json\n' }, { exit: 3 }] } });
//   const b = await w.bridge({ env: fake.env });
//
// `on` maps a method, 'startup' or '--version' to a step or a list of steps:
//   'default'                        what a healthy Codex does
//   'silence'                        no answer
//   { result } or { error }          the answer to this request
//   { begin: true }                  the answer to turn/start, then turn/started
//   { say: 'text' } or { item }      item/completed
//   { complete: 'failed', error? }   turn/completed with that status
//   { send: {...} }                  any message; the ids in use are THREAD_ID and TURN_ID
//   { raw: 'text', times? }, { bytes: [...] }, { stderr: 'text', times? }   written as they are
//   { delayMs }, { closeStdout: true }, { kill: 'SIGKILL' }, { exit: 1 }
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CODEX } from './binaries.ts';

export const THREAD_ID = 'fake-thread';
export const TURN_ID = 'fake-turn';

/** Other options: `ignoreSigterm`, `ignoreStdinClose`. */
export function fakeCodex(w, { version = CODEX.new.version, on = {}, ...options } = {}) {
  const folder = mkdtempSync(join(w.root, 'fake-codex-'));
  const log = w.write(join(folder, 'log.jsonl'), '');
  const script = w.write(
    join(folder, 'script.json'),
    JSON.stringify({ version, on, log, ...options }),
  );
  const program = pathToFileURL(join(import.meta.dirname, 'fake-codex.mjs'));
  const source = [
    '#!/usr/bin/env node',
    `process.argv.splice(2, 0, ${JSON.stringify(script)});`,
    `await import(${JSON.stringify(program)});`,
  ];
  const path = w.write(join(folder, 'codex.mjs'), source.join('\n'), { mode: 0o755 });
  const entries = () =>
    w
      .read(log)
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    path,
    command: { file: process.execPath, args: [path] },
    env: { CODEX_BRIDGE_CODEX_COMMAND: path },
    /** Each start, as { pid, args, cwd, env }. */
    starts: () => entries().filter((entry) => entry.args),
    /** Each message that it was sent. */
    received: () => entries().flatMap((entry) => entry.message ?? []),
  };
}
