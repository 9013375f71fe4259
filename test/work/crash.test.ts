import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SERVER } from '../support/binaries.ts';
import { openInProcess } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { treeOf } from '../support/trees.ts';

const EDITS =
  'echo new > edited; rm file; mkdir file; echo in > file/inner; rm -r folder; ln -s edited folder';

test('apply and undo lose nothing, wherever they are stopped', POSIX, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, {
    files: { edited: 'old\n', file: 'file\n', 'folder/inner': 'inner\n' },
  });
  w.write('edited', 'uncommitted\n');
  const before = treeOf(w.project);
  const after = {
    edited: '644 new\n',
    'file/': 'folder',
    'file/inner': '644 in\n',
    folder: '-> edited',
  };
  const task = await delegate(EDITS, { writablePaths: ['.'], isolate: true });
  const stopAt = (action, step, env) =>
    w.run(
      process.execPath,
      ['--require', join(import.meta.dirname, 'fail-at-step.cjs'), SERVER, action, task.taskId],
      {
        env: { FAIL_AT: step, ...env },
      },
    );

  /** Gives a function that puts the project and the bridge's home back as they are now. */
  function checkpoint(name) {
    const copies = [w.project, w.bridgeHome].map((folder, index) => [
      folder,
      join(w.root, name + index),
    ]);
    for (const pair of copies) execFileSync('cp', ['-Rp', ...pair]);
    return () => {
      for (const [folder, copy] of copies) {
        rmSync(folder, { recursive: true });
        execFileSync('cp', ['-Rp', copy, folder]);
      }
    };
  }

  /** Kills `action` at each step in turn and finishes it. Gives the steps at which the project was half changed. */
  async function killAtEachStep(action, reset, [from, to], displaced) {
    const halfway = [];
    for (let step = 1; ; step++) {
      reset();
      const { signal, code } = await stopAt(action, step);
      const tree = JSON.stringify(treeOf(w.project));
      if (signal && ![from, to].some((whole) => JSON.stringify(whole) === tree)) halfway.push(step);
      assert.ok(signal ? (await settle(task, action)).settled : code === 0, `step ${step}`);
      assert.deepEqual(treeOf(w.project), to, `step ${step}`);
      assert.equal(w.read(join(w.bridgeHome, 'saved', task.taskId, action, 'edited')), displaced);
      assert.deepEqual(
        [w.git('branch', '--list', 'codex-bridge/*'), w.git('worktree', 'list').split('\n').length],
        ['', 1],
      );
      if (!signal) return halfway;
    }
  }

  const unapplied = checkpoint('unapplied');
  const halfway = await killAtEachStep('apply', unapplied, [before, after], 'uncommitted\n');
  assert.ok(halfway.length >= 4, `${halfway}`);
  assert.ok(
    (await killAtEachStep('undo', checkpoint('applied'), [after, before], 'new\n')).length >= 4,
  );

  await t.test('discard takes back half an apply', async () => {
    for (const step of halfway) {
      unapplied();
      await stopAt('apply', step);
      if (step === halfway[0])
        assert.equal((await delegate([], { threadId: task.threadId })).failure.kind, 'conflict');
      assert.deepEqual(
        [(await settle(task, 'discard')).settled, treeOf(w.project)],
        ['discarded', before],
        `step ${step}`,
      );
    }
  });

  await t.test('a step that fails takes the others back', async () => {
    for (const step of [1, 2, 3, 4, 5]) {
      unapplied();
      assert.match(
        await stopAt('apply', step, { FAIL_IN: w.project }).then(
          ({ stdout, stderr }) => stdout + stderr,
        ),
        /EIO/,
      );
      assert.deepEqual(treeOf(w.project), before, `step ${step}`);
    }
  });
});
