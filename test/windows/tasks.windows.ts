// How tasks start, go on and end.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { callBridge, lastToolResult } from '../agents/claude/helpers.ts';
import { BACKGROUND_TASK, holdCodex } from '../hooks/support.ts';
import { addFilePatch } from '../support/codex-model.ts';
import { unpackReleasedServer } from '../support/released.ts';
import { assertCompleted, changesOf, codesOf, kindOf } from '../support/results.ts';
import { finished, recordOf, recordPath } from '../support/tasks.ts';
import { until } from '../support/wait.ts';
import { createWindowsWorld, DONE, delegate, inCmd, startHanging } from './support.ts';

const WHOLE = { writablePaths: ['.'] };
const NEW_FILE = { patch: addFilePatch('新的/a.txt', 'a\n') };

const claimsOf = (w) => readdirSync(join(w.bridgeHome, 'claims'));

/** Gives the task's record and locks the pid of a live process, as Windows might. */
function reusePid(w, taskId) {
  const claims = claimsOf(w).map((name) => join(w.bridgeHome, 'claims', name));
  for (const file of [recordPath(w, taskId), ...claims]) {
    const stored = JSON.parse(w.read(file));
    w.write(file, JSON.stringify({ ...stored, owner: { ...stored.owner, pid: process.pid } }));
  }
}

test('undo removes a file, and locks go, where rmSync does nothing', async (t) => {
  const w = await createWindowsWorld(t);
  const asNode23 = "require('fs').rmSync = () => {}; require('module').syncBuiltinESMExports();";
  const preload = w.write(join(w.root, 'node-23.cjs'), asNode23);
  const bridge = await w.bridge({ env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } });
  const { taskId } = assertCompleted(await delegate(w, bridge, [NEW_FILE], WHOLE));
  const undone = await bridge.call('settle_bridge_task', { taskId, action: 'undo' });
  assert.deepEqual(changesOf(undone), ['deleted 新的/a.txt']);
  assert.equal(w.exists('新的'), false);
  assert.deepEqual(claimsOf(w), []);
});

test('a dead task whose pid was reused has ended, and blocks no write', async (t) => {
  const w = await createWindowsWorld(t);
  const bridge = await w.bridge();
  const { taskId, request } = await startHanging(w, bridge, WHOLE, [NEW_FILE]);
  assert.equal(kindOf(await delegate(w, bridge, [], WHOLE)), 'project_busy');

  process.kill(recordOf(w, taskId).owner.pid);
  await until(() => request.closed, 'Codex to end with its worker');
  reusePid(w, taskId);
  const dead = await bridge.call('get_bridge_task', { taskId });
  assert.equal(dead.status, 'interrupted');
  assert.deepEqual(changesOf(dead), ['added 新的/a.txt']);
  assertCompleted(await delegate(w, bridge, [], WHOLE));
});

test('a task of release 0.1.0, known by its pid alone, keeps its lock and can be cancelled', async (t) => {
  const w = await createWindowsWorld(t, { sandbox: 'unelevated' });
  const released = await w.bridge({ server: unpackReleasedServer(w) });
  const { taskId } = await startHanging(w, released, WHOLE);
  assert.deepEqual(Object.keys(recordOf(w, taskId).owner), ['pid']);
  const bridge = await w.bridge();
  assert.equal((await bridge.call('get_bridge_task', { taskId })).status, 'running');
  assert.equal(kindOf(await delegate(w, bridge, [], WHOLE)), 'project_busy');
  assert.equal((await bridge.call('cancel_bridge_task', { taskId })).status, 'cancelled');
});

test('a background task outlives its bridge, and is steered from another', async (t) => {
  const w = await createWindowsWorld(t);
  const isSteered = ({ userTexts }) => userTexts.join().includes('用 tabs');
  w.codexModel.setScript((request) =>
    isSteered(request) ? { say: 'Tabs.' } : { ...inCmd('echo looking'), delayMs: 500 },
  );
  const first = await w.bridge();
  const task = await first.call('delegate_to_codex', { task: 'Work.', background: true });
  assert.deepEqual(codesOf(task), []);
  await first.close();

  const second = await w.bridge();
  await until(() => w.codexModel.requests.length > 0, 'the turn', 120_000);
  const steer = { taskId: task.taskId, message: '用 tabs' };
  assert.equal((await second.call('steer_bridge_task', steer)).delivered, true);
  assert.equal(assertCompleted(await finished(second, task)).answer, 'Tabs.');
});

test('with Codex as the host, a background task says at once that it ends with the host', async (t) => {
  const w = await createWindowsWorld(t, { sandbox: 'unelevated', claudeScript: [{ hang: true }] });
  const setup = await w.cli(['setup', 'codex']);
  assert.equal(setup.code, 0, setup.stderr);
  const approval = /-c (\S+approval_mode\S+)/.exec(setup.stdout)[1];
  w.codexModel.setScript([
    callBridge('delegate_to_claude', { task: 'Look.', background: true }),
    DONE,
  ]);
  const { stderr } = await w.codex(['exec', '-c', approval, 'Ask Claude.']);
  const started = lastToolResult(w.codexModel.requests.at(-1));
  assert.equal(started.status, 'running', stderr);
  assert.ok(codesOf(started).includes('ends_with_host'), JSON.stringify(started));

  const bridge = await w.bridge();
  assert.equal((await finished(bridge, started)).status, 'interrupted');
});

test('hooks wake Claude at an end, and tell the next session what it missed', async (t) => {
  const w = await createWindowsWorld(t, { env: { CLAUDE_CODE_ENTRYPOINT: 'cli' } });
  const hook = (name, event) => w.cli(['internal-hook', name], { input: JSON.stringify(event) });
  const bridge = await w.bridge();
  const start = (id) =>
    bridge.call('delegate_to_codex', BACKGROUND_TASK, { meta: { 'claudecode/toolUseId': id } });

  const codex = holdCodex(w);
  const { taskId } = await start('first');
  const waking = hook('ends', { hook_event_name: 'PostToolUse', tool_use_id: 'first' });
  await codex.isHeld();
  codex.finish('Done.');
  const { code, stderr } = await waking;
  assert.equal(code, 2);
  assert.ok(stderr.includes(taskId), stderr);

  w.codexModel.setScript([DONE]);
  const missed = await start('second');
  await bridge.close();
  await finished(await w.bridge(), missed);
  const { stdout } = await hook('missed', { hook_event_name: 'SessionStart', source: 'startup' });
  assert.ok(stdout.includes(missed.taskId) && !stdout.includes(taskId), stdout);
});
