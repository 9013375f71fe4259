import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import {
  identify,
  isAlive,
  isSameProcess,
  killTagged,
  TASK_TAG,
  taskkillCommand,
  thisProcess,
} from '../../plugins/codex-capability-bridge/src/base/process-tree.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { createBareWorld } from '../support/world.ts';

const idle = (w, env) => w.run(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { env });

test('a process is alive until it ends', async (t) => {
  const running = idle(await createBareWorld(t, { git: false }));
  const id = identify(running.child.pid);
  assert.deepEqual([isAlive(id), isAlive({ pid: id.pid })], [true, true]);
  running.child.kill();
  await running;
  assert.deepEqual([isAlive(id), isAlive({ pid: id.pid })], [false, false]);
});

test('a reused pid, or one with no start time, is not safe to signal', { skip: IS_WINDOWS }, () => {
  const reused = { pid: process.pid, started: 'earlier' };
  assert.deepEqual([thisProcess(), reused, { pid: process.pid }].map(isSameProcess), [
    true,
    false,
    false,
  ]);
  assert.equal(isAlive(reused), false);
});

test('taskkill is started by absolute path, for the whole tree, whatever the shell', () => {
  assert.deepEqual(
    taskkillCommand(42, { SystemRoot: 'D:\\Win', SHELL: 'C:\\Git\\bin\\bash.exe' }),
    {
      file: 'D:\\Win\\System32\\taskkill.exe',
      args: ['/PID', '42', '/T', '/F'],
    },
  );
  assert.equal(taskkillCommand(42, {}).file, 'C:\\Windows\\System32\\taskkill.exe');
});

test("killTagged ends that task's processes and no others", {
  skip: process.platform !== 'linux',
}, async (t) => {
  const w = await createBareWorld(t, { git: false });
  const taskId = randomUUID();
  const [tagged, other] = [taskId, `${taskId}0`].map((id) => idle(w, { [TASK_TAG]: id }));
  killTagged(taskId, []);
  assert.equal((await tagged).signal, 'SIGKILL');
  other.child.kill('SIGTERM');
  assert.equal((await other).signal, 'SIGTERM');
});
