// The line before a settling says what that settling changes, with the worst verdict on it.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { approve } from '../../plugins/codex-capability-bridge/src/hooks/approve.ts';
import { outcome } from '../../plugins/codex-capability-bridge/src/hooks/outcome.ts';
import { shell } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { codesOf } from '../support/results.ts';
import { idsOf, openStacks } from '../work/stacks/support.ts';

const SETTLE = 'mcp__plugin_codex-capability-bridge_codex__settle_bridge_task';
const FAILED = 'checks FAILED (0 of 1 passed)';

async function lineBefore(action, task, more) {
  const named = Array.isArray(task) ? { taskIds: idsOf(...task) } : { taskId: task.taskId };
  const { output } = await approve({
    tool_name: SETTLE,
    tool_input: { ...named, action, ...more },
  });
  return output.hookSpecificOutput.updatedInput.work;
}

async function lineAfter(task) {
  return (await outcome({ tool_response: JSON.stringify(task) })).output.systemMessage;
}

test('a stack counts what it stands on, and has its worst verdict', POSIX, async (t) => {
  const { run, delegate, settle, call } = await openStacks(t);
  const base = await run('seq 5 > big; rm log.md', { checkIds: ['needsMine'], label: 'base' });
  const on = (line, label, checkIds) => run(line, { from: idsOf(base), label, checkIds });
  const top = await on('echo 1 > top', 'top', ['suite']);
  const idle = await on('true', 'idle');
  const mended = await on('echo 1 > mine.txt', 'mended', ['needsMine']);
  // Neither of them has this turn's work, so its pass says nothing of them.
  await delegate([shell('touch mine.txt')], { threadId: base.threadId });

  const withBase = 'including the work of 1 other task';
  const whole = `“top”: 3 files (1 deleted), +6 -1, ${withBase}, ${FAILED} in “base”`;
  assert.equal(await lineAfter(top), whole);
  assert.equal(await lineBefore('apply', top), whole);
  assert.equal(await lineBefore('branch', top, { branch: 'x' }), whole);
  assert.equal(await lineBefore('discard', top), '“top”: 1 file, +1 -0, checks passed');
  assert.match(await lineBefore('apply', top, { paths: ['big'] }), /: 1 file, \+5 -0, including/);
  assert.equal(
    await lineBefore('apply', idle),
    `“idle”: 2 files (1 deleted), +5 -1, ${withBase}, ${FAILED} in “base”`,
  );
  assert.match(await lineBefore('apply', mended), /other task, checks passed$/);

  assert.ok(codesOf(await settle(top, 'apply')).includes('task_had_failed'));
  assert.match(await lineBefore('undo', top), /: 3 files \(2 deleted\), \+1 -6, including/);
  const { diff } = await call('get_bridge_task', { taskId: top.taskId, detail: 'diff' });
  assert.match(diff, new RegExp(`^# An undo also takes back .*: ${base.taskId}\\n`));
});

test('an undo counts each turn and task that it takes back', POSIX, async (t) => {
  const { run, delegate, settle } = await openStacks(t);
  const { threadId } = await run('seq 9 | tee one two', { isolate: false });
  const last = await delegate([shell('echo 1 > three')], { threadId });
  assert.match(await lineAfter(last), /: 1 file, \+1 -0, no checks$/);
  assert.match(await lineBefore('undo', last), /: 1 file \(1 deleted\), \+0 -1,/);
  assert.match(
    await lineBefore('undo', last, { wholeThread: true }),
    /: 3 files \(3 deleted\), \+0 -19,/,
  );

  const both = [await run('echo a > a'), await run('echo b > b')];
  await settle(both, 'apply');
  assert.match(await lineBefore('undo', both), /^[^;]*: 2 files \(2 deleted\), \+0 -2,[^;]*$/);
});

test('a verdict says when it is of other bytes', POSIX, async (t) => {
  const { w, run, call } = await openStacks(t);
  const task = await run('echo a > a', { checkIds: ['suite'] });
  const show = () => call('get_bridge_task', { taskId: task.taskId });
  assert.deepEqual(codesOf(await show()), codesOf(task));

  const tree = join(w.bridgeHome, 'worktrees', task.taskId, 'tree');
  w.write(join(tree, 'src/main.js'), 'broken\n');
  assert.match(
    await lineBefore('apply', task),
    /: 2 files, \+2 -1, checks passed, but 1 file EDITED since the checks$/,
  );
  const { code, message } = (await show()).warnings.at(-1);
  assert.equal(code, 'unchecked_work');
  assert.match(message, /after the checks ran: src\/main\.js\./);

  rmSync(tree, { recursive: true });
  assert.equal((await show()).status, 'completed');
  assert.match(await lineBefore('discard', task), /: 1 file, \+1 -0, checks passed$/);
  assert.match(await lineBefore('undo', task), /: changes not known,/);
});
