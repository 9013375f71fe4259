// A bridge home that release 0.2.0 wrote, in format 1, opens whole.

import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { unpackReleasedServer } from '../support/released.ts';
import { changesOf, codesOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { createWorld } from '../support/world.ts';

const NAMES = ['inPlace', 'sibling', 'open', 'partly', 'undone', 'discarded', 'race'];
const FILES = Object.fromEntries(NAMES.map((name) => [`pkg/${name}`, 'before\n']));
const WRITE = { writablePaths: ['.'], cwd: 'pkg' };
const ISOLATED = { ...WRITE, isolate: true };

async function makeReleasedHome(w) {
  const { b, delegate, settle } = await connect(w, { server: unpackReleasedServer(w, '0.2.0') });
  const inPlace = await delegate('echo after > inPlace', WRITE);
  const sibling = await delegate('echo after > ../pkg/sibling', {
    cwd: 'app',
    writablePaths: ['../pkg'],
  });
  const open = await delegate('echo after > open', ISOLATED);
  const openAgain = await delegate('echo again >> open', { threadId: open.threadId });
  const partly = await delegate('echo after > partly; echo new > rest', ISOLATED);
  await b.call('settle_bridge_task', { taskId: partly.taskId, action: 'apply', paths: ['partly'] });
  const undone = await delegate('echo after > undone', WRITE);
  await settle(undone, 'undo');
  const discarded = await delegate('echo after > discarded', ISOLATED);
  const discardedAgain = await delegate('echo again >> discarded', {
    threadId: discarded.threadId,
  });
  await settle(discarded, 'discard');

  w.codexModel.setScript(({ afterTool }) =>
    afterTool ? { say: 'done' } : { shell: 'echo after > race' },
  );
  const checks = [['grep', '-r', 'after', '--include=race']];
  const race = await b.call('race_bridge_task', { task: 'Race.', ...WRITE, checks });
  w.codexModel.setScript([{ image: 'a cat' }, { say: 'done' }]);
  const request = { capability: 'imagegen', task: 'A cat', outputPath: 'cat.png' };
  const picture = await b.call('run_codex_capability', request);

  const tasks = {
    inPlace,
    sibling,
    open,
    openAgain,
    partly,
    undone,
    discarded,
    discardedAgain,
    race,
    picture,
  };
  const shown = await showAll(b, tasks);
  await b.close();
  return { tasks, shown };
}

async function showAll(b, tasks) {
  const shown = { list: (await b.call('get_bridge_task')).tasks };
  for (const [name, { taskId }] of Object.entries(tasks)) {
    const { diff } = await b.call('get_bridge_task', { taskId, detail: 'diff' });
    shown[name] = { ...(await b.call('get_bridge_task', { taskId })), diff };
  }
  return shown;
}

test('a bridge home that release 0.2.0 wrote', POSIX, async (t) => {
  const files = { ...FILES, 'app/a': '' };
  const w = await createWorld(t, { files, codexHome: { images: true } });
  const { tasks, shown } = await makeReleasedHome(w);

  await t.test('shows as it did, and looking writes nothing that a kill could cut', async () => {
    const stored = () =>
      Object.entries(treeOf(join(w.bridgeHome, 'tasks'))).filter(([path]) => /\.json$/.test(path));
    const before = stored();
    const { b } = await connect(w);
    assert.deepEqual(await showAll(b, tasks), shown);
    assert.deepEqual(stored(), before);
  });

  const cwd = w.path('../moved');
  renameSync(w.project, cwd);
  const { b, delegate, settle } = await connect(w, { cwd });
  const textOf = (name) => w.read(join(cwd, 'pkg', name));

  await t.test('settles each sort of work, after its project was moved', async () => {
    const steps = [
      ['inPlace', 'undo', 'before\n'],
      ['sibling', 'undo', 'before\n'],
      ['undone', 'apply', 'after\n'],
      ['discarded', 'apply', 'after\nagain\n'],
      ['partly', 'undo', 'before\n'],
      ['partly', 'apply', 'after\n'],
      ['race', 'apply', 'after\n'],
      ['race', 'undo', 'before\n'],
    ];
    for (const [name, action, text] of steps) {
      const result = await settle(tasks[name], action);
      assert.equal(result.failure, undefined, `${action} ${name}`);
      assert.deepEqual({ name, action, text: textOf(name) }, { name, action, text });
    }
    assert.deepEqual(changesOf(await settle(tasks.picture, 'undo')), ['deleted cat.png']);
  });

  await t.test('goes on in an open worktree, and applies the turns of both releases', async () => {
    await b.call('get_bridge_task');
    const third = await delegate('echo third >> open', { threadId: tasks.open.threadId });
    assert.deepEqual(changesOf(third), ['modified open']);
    assert.deepEqual(codesOf(await settle(third, 'apply')), []);
    assert.equal(textOf('open'), 'after\nagain\nthird\n');
  });
});
