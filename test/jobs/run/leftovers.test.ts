// What a killed bridge leaves is cleared, whenever the kill comes.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { open } from '../../support/calls.ts';
import { POSIX } from '../../support/machine.ts';
import { until } from '../../support/wait.ts';
import { leftIn, NOTHING } from '../race/support.ts';

test('the copies of an ended task go, by its guardian or at the next look', async (t) => {
  const { w, b, delegate } = await open(t);
  const { taskId } = await delegate([]);
  await b.close();
  const folders = [join('tasks', taskId, 'scratch'), join('scratch', taskId)].map((folder) =>
    join(w.bridgeHome, folder),
  );
  for (const args of [
    ['internal-recover', w.bridgeHome, taskId],
    ['show', taskId],
  ]) {
    for (const folder of folders) w.write(join(folder, 'copy'), "the user's\n");
    assert.equal((await w.cli(args)).code, 0, args[0]);
    assert.deepEqual(
      folders.filter((folder) => w.exists(folder)),
      [],
      args[0],
    );
  }
});

test('with no guardian, as on Windows, a look at a task ends its review too', POSIX, async (t) => {
  const { w, b, start } = await open(t);
  const steps = ['echo new > a', { say: 'done' }, { hang: true }];
  start(steps, { writablePaths: ['.'], review: { by: ['codex'] } });
  await until(() => w.codexModel.requests.length === steps.length);
  for (const { pid, command } of w.processes())
    if (command.includes('codex-bridge-guardian')) process.kill(pid, 'SIGKILL');
  b.child.kill('SIGKILL');
  await b.exited;
  const { tasks } = await (await w.bridge()).call('get_bridge_task');
  assert.deepEqual(
    tasks.map(({ status }) => status),
    ['interrupted'],
  );
  assert.deepEqual(leftIn(w), NOTHING);
});
