// Only the tasks are timed. Their worktrees are settled between the runs.

import { randomBytes } from 'node:crypto';
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { checkOut, openProject } from '../../test/projects/project.ts';
import { cargo } from '../../test/projects/samples/cargo.ts';
import { connect } from '../../test/support/calls.ts';
import { withCleanUp, withWorld } from '../../test/support/world.ts';
import { expectCompleted, interleave, megabytes, row, timed } from './measure.ts';
import { codexScript, commitFiles, delegate, exec } from './project.ts';

async function timedTask(bridge, start, action = 'discard') {
  const startedAt = performance.now();
  const task = await start();
  const ms = performance.now() - startedAt;
  expectCompleted(task);
  await bridge.call('settle_bridge_task', { taskId: task.taskId, action });
  return ms;
}

function largeProject() {
  return withWorld({ codexScript }, async (w) => {
    await commitFiles(w, 10_000);
    const bridge = await w.bridge();
    const later = () => timedTask(bridge, () => delegate(bridge, 'edit', { isolate: true }));
    function first() {
      rmSync(join(w.bridgeHome, 'spares'), { recursive: true, force: true });
      return later();
    }
    async function byHand() {
      const cwd = join(w.root, 'worktree');
      const ms = await timed(async () => {
        await w.run('git', ['worktree', 'add', '--quiet', '--detach', cwd]);
        await exec(w, 'edit', { cwd });
      });
      w.git('worktree', 'remove', '--force', cwd);
      return ms;
    }
    const [cold, warm, yardstick] = await interleave(7, first, later, byHand);
    const against = '`git worktree add`, then `codex exec`';
    return [
      row('A later isolated task, 10,000 files', 'ms', [warm, yardstick], against, 1.2),
      row('The first one', 'ms', [cold, yardstick], against, 2),
    ];
  });
}

function cargoProject() {
  return withCleanUp(async (t) => {
    const w = await openProject(t, cargo);
    await checkOut(w, cargo, cargo.right);
    const { b, delegate: run } = await connect(w);
    const contract = { writablePaths: [cargo.source], checks: [cargo.check] };
    const edit = (isolate) =>
      run(`echo "// ${Date.now()}" >> ${cargo.file}`, { ...contract, isolate });
    const both = await interleave(
      7,
      () => timedTask(b, () => edit(true)),
      () => timedTask(b, () => edit(false), 'undo'),
    );
    return [row('A later isolated task with `cargo test`', 'ms', both, 'the same in place', 1.5)];
  });
}

function largeFile() {
  return withWorld({ codexScript }, async (w) => {
    await commitFiles(w, 200);
    const file = openSync(w.path('dump.bin'), 'w');
    const megabyte = randomBytes(1e6);
    for (let count = 0; count < 600; count++) writeSync(file, megabyte);
    closeSync(file);
    const bridge = await w.bridge();
    await timedTask(bridge, () => delegate(bridge, 'edit', { isolate: true }), 'apply');
    const both = [megabytes(bridge.child.pid, 'VmHWM'), 200];
    return [
      row('Peak memory, isolated, with an untracked 600 MB file', 'MB', both, 'the ceiling', 1),
    ];
  });
}

export async function isolation() {
  return [...(await largeProject()), ...(await cargoProject()), ...(await largeFile())];
}
