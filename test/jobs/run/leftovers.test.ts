// A process can be killed between recording its task's end and clearing up.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { open } from '../../support/calls.ts';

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
