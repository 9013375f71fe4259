import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openInProcess } from '../support/in-process.ts';
import { changesOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { ISOLATED, WRITE } from './helpers.ts';
import { ignoringCase, NEEDS_FUSE } from './mount.ts';

const BEFORE = { 'button.js': '644 button\n', 'lib/': 'folder', 'lib/a.js': '644 a\n' };
const AFTER = { 'Button.js': '644 button\n', 'Lib/': 'folder', 'Lib/a.js': '644 a\n' };
const RENAMES = ['added Button.js', 'added Lib/a.js', 'deleted button.js', 'deleted lib/a.js'];

const respell = (root) => {
  renameSync(join(root, 'button.js'), join(root, 'Button.js'));
  renameSync(join(root, 'lib'), join(root, 'Lib'));
};

function commitAll(w) {
  w.git('init', '--quiet');
  w.git('add', '--all');
  w.git('commit', '--quiet', '--message', 'Start');
}

async function assertRespells(w, { b, delegate, settle }, contract) {
  const task = await delegate(respell, contract);
  assert.deepEqual(changesOf(task), RENAMES);
  const { diff } = await b.call('get_bridge_task', { taskId: task.taskId, detail: 'diff' });
  assert.deepEqual(diff.match(/^[+-]\w+$/gm).sort(), ['+a', '+button', '-a', '-button']);
  if (contract.isolate) {
    assert.equal(w.git('ls-tree', '-r', '--name-only', task.branch), 'Button.js\nLib/a.js');
    assert.deepEqual(changesOf(await settle(task, 'apply')), RENAMES);
  }
  assert.deepEqual(treeOf(w.project), AFTER);
  assert.equal((await settle(task, 'undo')).settled, 'undone');
  assert.deepEqual(treeOf(w.project), BEFORE);
}

for (const disks of [['project'], ['bridgeHome'], ['project', 'bridgeHome']]) {
  const name = `a change of case is reported, applied and undone where ${disks.join(' and ')} ignore it`;
  test(name, NEEDS_FUSE, async (t) => {
    const { w, ...bridge } = await openInProcess(t, { git: false });
    const run = async () => {
      w.write('button.js', 'button\n');
      w.write('lib/a.js', 'a\n');
      assert.equal(w.exists('BUTTON.JS'), disks.includes('project'));
      const isOnlyProject = disks.join() === 'project';
      if (isOnlyProject) await assertRespells(w, bridge, WRITE);
      commitAll(w);
      if (isOnlyProject) await assertRespells(w, bridge, WRITE);
      await assertRespells(w, bridge, ISOLATED);
    };
    await disks.reduce((inner, disk) => () => ignoringCase(w, w[disk], inner), run)();
  });
}

test('apply overwrites no file whose name differs only in case', NEEDS_FUSE, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, { git: false });
  await ignoringCase(w, w.project, async () => {
    w.write('readme', 'mine\n');
    commitAll(w);
    for (const names of [['README'], ['twin', 'TWIN']]) {
      const write = (root) => names.map((name) => w.write(join(root, name), name));
      const { failure } = await settle(await delegate(write, ISOLATED), 'apply');
      assert.equal(failure.kind, 'conflict');
      assert.deepEqual(treeOf(w.project), { readme: '644 mine\n' });
    }
  });
});
