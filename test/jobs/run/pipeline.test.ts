import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { runAsWorker } from '../../../plugins/codex-capability-bridge/src/jobs/background.ts';
import { planRequest } from '../../../plugins/codex-capability-bridge/src/jobs/planning.ts';
import { createRecord } from '../../../plugins/codex-capability-bridge/src/jobs/run/first-record.ts';
import { callerFor } from '../../../plugins/codex-capability-bridge/src/kinds/request.ts';
import { Store } from '../../../plugins/codex-capability-bridge/src/tasks/store.ts';
import { readThread } from '../../../plugins/codex-capability-bridge/src/tasks/threads.ts';
import { loadSettings } from '../../../plugins/codex-capability-bridge/src/tools/settings.ts';
import { terminalVoice } from '../../../plugins/codex-capability-bridge/src/tools/wording/worded.ts';
import { makePng } from '../../support/codex-model.ts';
import { inProcess } from '../../support/in-process.ts';
import { until } from '../../support/wait.ts';

const WRITE = { writablePaths: ['.'] };
const HOST = {
  signal: new AbortController().signal,
  meta: {},
  roots: async () => [],
  progress() {},
};

const writing = (w, name, text) => (turn) => w.write(join(turn.terms.access.cwd, name), text);
const untilStopped = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
const callerIn = (w, host = HOST) => callerFor(loadSettings({ '--project-dir': w.project }), host);

test('isolated work is measured, applied and undone', async (t) => {
  const { w, call, delegate } = await inProcess(t, { files: { 'a.js': 'old\n' } });
  const { taskId, changedFiles } = await delegate([writing(w, 'a.js', 'new\n')], {
    ...WRITE,
    isolate: true,
  });
  assert.deepEqual(changedFiles, [{ path: 'a.js', change: 'modified' }]);
  assert.equal(w.read('a.js'), 'old\n');
  await call('settle_bridge_task', { taskId, action: 'apply' });
  assert.equal(w.read('a.js'), 'new\n');
  assert.equal((await call('get_bridge_task', { taskId })).next, '');
  await call('settle_bridge_task', { taskId, action: 'undo' });
  assert.equal(w.read('a.js'), 'old\n');
});

test('a blocked task names the one in its way, in the words of each edge', async (t) => {
  const env = { CODEX_BRIDGE_WAITS: '{"lockMs":1}' };
  const { call, delegate, inputs } = await inProcess(t, { env });
  const running = delegate([untilStopped], WRITE);
  await until(() => inputs.length === 1);
  const [{ taskId }] = (await call('get_bridge_task')).tasks;

  const forModel = await delegate([], WRITE);
  assert.equal(forModel.failure.kind, 'project_busy');
  assert.ok(forModel.next.includes(`cancel_bridge_task (taskId "${taskId}")`), forModel.next);
  const forPerson = await delegate([], WRITE, { voice: terminalVoice });
  assert.ok(forPerson.next.includes(`"codex-bridge cancel ${taskId}"`), forPerson.next);
  assert.ok(!forPerson.next.includes(forPerson.taskId), forPerson.next);

  await call('cancel_bridge_task', { taskId });
  const { status, threadId } = await running;
  assert.equal(status, 'cancelled');
  const later = await call('get_bridge_task', { taskId }, { voice: terminalVoice });
  assert.equal(
    later.next,
    `If it is still wanted, go on with "codex-bridge run --agent codex --thread ${threadId} TASK".`,
  );
});

test('a plan says that it needs an approval, and asks nobody', async (t) => {
  const { w, delegate, inputs } = await inProcess(t, {
    config: { policy: { requireApproval: true } },
  });
  const caller = callerIn(w, { ...HOST, ask: () => assert.fail('The plan asked.') });
  const request = { agent: 'codex', task: 'Work.' };
  assert.deepEqual((await planRequest(request, caller)).approvals, []);
  const { approvals } = await planRequest({ ...request, ...WRITE }, caller);
  assert.deepEqual(approvals, [{ what: 'a codex task to write .', cwd: w.project }]);

  const declined = await delegate([], WRITE, { ask: async () => 'declined' });
  assert.equal(declined.failure.kind, 'policy_denied');
  assert.equal(inputs.length, 0);
  assert.equal((await delegate([], WRITE, { ask: async () => 'approved' })).status, 'completed');
});

test('a thread is a record of its tasks, and is rebuilt if that is damaged', async (t) => {
  const { w, delegate } = await inProcess(t, { files: { 'src/a.js': '' } });
  const store = new Store(w.bridgeHome);
  const first = await delegate([], { writablePaths: ['src'] });
  const { threadId } = first;
  const second = await delegate([], { threadId });
  assert.deepEqual(readThread(store, threadId).taskIds, [first.taskId, second.taskId]);

  w.write(store.threadFile(threadId), '{"format":1,"taskIds":7}');
  const third = await delegate([], { threadId });
  assert.deepEqual(third.grant.writablePaths, ['src']);
  assert.deepEqual(readThread(store, threadId).taskIds, [
    first.taskId,
    second.taskId,
    third.taskId,
  ]);
});

test('a state file of the wrong shape is not acted on', async (t) => {
  const { w, call, delegate } = await inProcess(t);
  const { taskId } = await delegate([writing(w, 'a.js', 'new\n')], WRITE);
  const outside = w.write('../a.js', 'new\n');
  const file = new Store(w.bridgeHome).taskFile(taskId, 'changes');
  const intact = w.read(file);
  for (const damaged of ['{"format":1,"changes":null}', intact.replace('"a.js"', '"../a.js"')]) {
    w.write(file, damaged);
    const { failure } = await call('settle_bridge_task', { taskId, action: 'undo' });
    assert.match(failure.message, /cannot be undone/);
  }
  assert.equal(w.read(outside), 'new\n');
});

test('an image is saved by the bridge, also from a turn that then fails', async (t) => {
  const { w, delegate } = await inProcess(t);
  const { threadId } = await delegate([]);
  const bytes = makePng();
  const turn = ({ emit }) => {
    emit({ type: 'image', bytes });
    throw new Error('The pipe broke.');
  };
  const { status, artifacts } = await delegate([turn], { threadId, outputPath: 'cat.png' });
  assert.equal(status, 'failed');
  assert.equal(artifacts[0].path, w.path('cat.png'));
  assert.deepEqual(w.read('cat.png', null), bytes);
});

test('a worker of another build starts nothing, and says to restart', async (t) => {
  const { w, call, inputs } = await inProcess(t);
  const caller = callerIn(w);
  const { plan } = await planRequest({ agent: 'codex', task: 'Work.' }, caller);
  const { taskId } = createRecord(plan, caller.store, { pid: process.pid }, true);
  await runAsWorker({ build: 'older', home: w.bridgeHome, taskId, plan }, HOST);
  const { status, next } = await call('get_bridge_task', { taskId });
  assert.equal(status, 'failed');
  assert.match(next, /^Restart/);
  assert.equal(inputs.length, 0);
});

test('an undo of only a folder waits for a task that works there', async (t) => {
  const env = { CODEX_BRIDGE_WAITS: '{"lockMs":1}' };
  const { w, call, delegate } = await inProcess(t, { files: { 'src/a.js': '' }, env });
  const contract = { writablePaths: ['src'] };
  const { taskId } = await delegate([() => mkdirSync(w.path('src/empty'))], contract);
  const undo = () => call('settle_bridge_task', { taskId, action: 'undo' });
  let meanwhile: Awaited<ReturnType<typeof undo>>;
  const undoes = async () => {
    meanwhile = await undo();
  };
  await delegate([undoes], contract);
  assert.equal(meanwhile.failure?.kind, 'project_busy');
  await undo();
  assert.equal(w.exists('src/empty'), false);
});
