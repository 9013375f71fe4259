// Elsewhere than on Windows, the pipe's name makes a socket in the working folder.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, unlinkSync } from 'node:fs';
import { test } from 'node:test';
import {
  isAlive,
  isSameProcess,
} from '../../plugins/codex-capability-bridge/src/base/process-tree.ts';
import { processIdSchema } from '../../plugins/codex-capability-bridge/src/tasks/record.ts';
import { TYPESCRIPT } from '../../scripts/lib/packages.mjs';
import { IS_WINDOWS } from '../support/machine.ts';
import { createBareWorld } from '../support/world.ts';

const SOURCE = '../../plugins/codex-capability-bridge/src/base/process-tree.ts';
const OWNER = `
  const { thisProcess } = await import(${JSON.stringify(new URL(SOURCE, import.meta.url))});
  Object.defineProperty(process, 'platform', { value: 'win32' });
  console.log(JSON.stringify(thisProcess()));
  setInterval(() => {}, 1000);`;

test('on Windows an owner is proved by its pipe, whoever has its pid', async (t) => {
  const w = await createBareWorld(t, { git: false });
  if (!IS_WINDOWS) process.chdir(w.project);
  const running = w.run(process.execPath, [...TYPESCRIPT, '--input-type=module', '-e', OWNER]);
  const [line] = await once(running.child.stdout, 'data');
  const owner = processIdSchema.parse(JSON.parse(line), '');
  assert.deepEqual(Object.keys(owner), ['pid', 'pipe']);
  assert.equal(isSameProcess(owner), true);

  running.child.kill('SIGKILL');
  await running;
  // Windows removes a dead process's pipe by itself.
  for (const name of readdirSync(w.project)) unlinkSync(w.path(name));
  const reused = { ...owner, pid: process.pid };
  assert.equal(isAlive(reused), false);
  assert.equal(isSameProcess(reused), false);
});

test('an owner of release 0.1.0 has only a pid, and a stored pipe is never a path', () => {
  assert.equal(isAlive(processIdSchema.parse({ pid: process.pid }, '')), true);
  assert.throws(() => processIdSchema.parse({ pid: 1, pipe: '..\\C:\\a' }, ''), /wrong form/);
});
