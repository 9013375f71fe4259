import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { test } from 'node:test';
import { SERVER } from '../support/binaries.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { codesOf, kindOf } from '../support/results.ts';
import { assertNoneLeft, finished, hangAfter, newestTaskId, recordPath } from '../support/tasks.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

const BEHIND = { task: 'Work', background: true };

/** Scripts a model that gives `step` only once the returned function has been called. */
function holdModel(w, step) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  w.codexModel.setScript((request) => released.then(() => step(request)));
  return release;
}

test('12 tasks from 3 bridges outlive them, and a damaged record hides no other', async (t) => {
  const w = await createWorld(t);
  const release = holdModel(w, ({ userTexts }) => ({
    say: `Did ${/job \d+$/.exec(userTexts.at(-1))}`,
  }));
  const bridges = await Promise.all([1, 2, 3].map(() => w.bridge()));
  const jobs = Array.from({ length: 12 }, (_, index) => `job ${index}`);
  const started = await Promise.all(
    jobs.map((task, index) =>
      bridges[index % 3].call('delegate_to_codex', { task, background: true }),
    ),
  );
  assert.deepEqual(new Set(started.map(({ status }) => status)), new Set(['running']));
  await bridges[0].close();
  bridges[1].child.kill('SIGTERM');
  bridges[2].child.kill('SIGKILL');
  await Promise.all(bridges.map(({ exited }) => exited));
  release();

  const b = await w.bridge();
  const results = await Promise.all(started.map((task) => finished(b, task)));
  assert.deepEqual(
    results.map(({ answer, failure }) => failure ?? answer),
    jobs.map((job) => `Did ${job}`),
  );
  await assertNoneLeft(w, b);

  const [{ taskId }, ...others] = started;
  truncateSync(recordPath(w, taskId), 100);
  const list = await b.call('get_bridge_task');
  assert.deepEqual(
    new Set(list.tasks.map((task) => task.taskId)),
    new Set(others.map((task) => task.taskId)),
  );
  assert.deepEqual(codesOf(list), ['damaged_record']);
});

test('a running task shows its activity, holds its thread and its slot, and frees both when cancelled', async (t) => {
  const w = await createWorld(t, { config: { maxBackgroundTasks: 1 } });
  const b = await w.bridge();
  const hanging = hangAfter(w);
  const { taskId } = await b.call('delegate_to_codex', BEHIND);
  assert.equal((await b.call('get_bridge_task', { taskId })).status, 'running');
  await hanging;
  await until(
    async () => (await b.call('get_bridge_task', { taskId })).lastActivity.what !== 'Starting',
  );
  const progress = [];
  const running = await b.call(
    'get_bridge_task',
    { taskId, waitSeconds: 0.5 },
    { onProgress: ({ message }) => progress.push(message) },
  );
  const { status, isError, lastActivity, threadId } = running;
  assert.deepEqual(
    [status, isError, lastActivity.what, progress],
    ['running', false, 'Codex is thinking', ['Codex is thinking']],
  );
  const soFar = await b.call('get_bridge_task', { taskId, detail: 'diff' });
  assert.deepEqual([soFar.status, soFar.isError, typeof soFar.diff], ['running', false, 'string']);

  const second = await b.call('delegate_to_codex', BEHIND);
  assert.deepEqual(
    [kindOf(second), /limit of 1 .*maxBackgroundTasks/.test(second.failure.message)],
    ['project_busy', true],
  );
  const { failure } = await b.call('continue_codex_task', { threadId, task: 'More' });
  assert.deepEqual(failure, {
    kind: 'project_busy',
    message: `Task ${taskId} is still working in this thread.`,
  });

  assert.equal((await b.call('cancel_bridge_task', { taskId })).status, 'cancelled');
  w.codexModel.setScript([{ say: 'More done.' }]);
  const more = await b.call('continue_codex_task', { ...BEHIND, threadId });
  assert.equal((await finished(b, more)).answer, 'More done.');
  const late = await b.call('cancel_bridge_task', { taskId: more.taskId });
  assert.deepEqual([late.status, codesOf(late)], ['completed', ['already_ended']]);
  assert.deepEqual(
    (await b.call('get_bridge_task')).tasks.map((task) => task.taskId),
    [more.taskId, taskId],
  );
});

test('with --wait, a slow call answers "running" and goes on, and cancelling a waiting call cancels its task', async (t) => {
  const w = await createWorld(t);
  const hasty = await w.bridge({ args: ['--wait', '0.3'] });
  const release = holdModel(w, () => ({ say: 'Slow.' }));
  const slow = await hasty.call('delegate_to_codex', { task: 'Work' });
  assert.deepEqual(
    [slow.status, slow.isError, (await finished(hasty, slow)).status],
    ['running', false, 'running'],
  );
  release();
  const patient = await w.bridge({ args: ['--wait', '120'] });
  assert.equal((await finished(patient, slow)).answer, 'Slow.');

  const hanging = hangAfter(w);
  const call = patient.start('delegate_to_codex', { task: 'Work' });
  await hanging;
  call.cancel();
  assert.equal(
    (await finished(patient, { taskId: await newestTaskId(patient) })).status,
    'cancelled',
  );
});

test('a pid that another process has taken over is never signalled', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await createWorld(t);
  const stranger = spawn('sleep', ['600'], { detached: true, env: w.env });
  const owner = { pid: stranger.pid, started: '1' };
  const taskId = 'aaaaaaaaaaaa';
  const result = { status: 'running', taskId, agent: 'codex' };
  const record = {
    format: 1,
    taskId,
    createdAt: new Date(),
    title: 'Old',
    owner,
    inWorker: true,
    cwd: w.project,
    thread: {},
    result,
  };
  w.write(recordPath(w, taskId), JSON.stringify(record));
  w.write(
    `${recordPath(w, taskId)}/../scratch/children`,
    `{"pid":12${JSON.stringify(owner)}\n${JSON.stringify(owner)}\n`,
  );
  const b = await w.bridge();
  assert.equal((await b.call('cancel_bridge_task', { taskId })).status, 'interrupted');
  await until(
    () => w.processes().some(({ pid }) => pid === stranger.pid),
    'the stranger to be alive',
    1000,
  );
});

test('Claude Code starts a task in the background, fetches it and continues it, with tool calls alone', async (t) => {
  const w = await createWorld(t, { codexScript: [{ say: 'First answer.' }, { status: 401 }] });
  const last = ({ toolResults }) => JSON.parse(toolResults.at(-1).text);
  w.claudeModel.setScript([
    { call: 'delegate_to_codex', input: BEHIND },
    (request) => ({
      call: 'get_bridge_task',
      input: { taskId: last(request).taskId, waitSeconds: 120 },
    }),
    (request) => ({
      call: 'continue_codex_task',
      input: { threadId: last(request).threadId, task: 'More' },
    }),
  ]);
  const config = JSON.stringify({
    mcpServers: { codex: { command: process.execPath, args: [SERVER] } },
  });
  const { code, stderr } = await w.claude(
    ['--mcp-config', config, '--allowedTools', 'mcp__codex'],
    'Have Codex work',
  );
  assert.deepEqual([code, w.claudeModel.problems], [0, []], stderr);
  const [started, fetched, continued] = w.claudeModel
    .toolResults()
    .map(({ text }) => JSON.parse(text));
  assert.deepEqual(
    [started.status, fetched.taskId, fetched.answer],
    ['running', started.taskId, 'First answer.'],
  );
  assert.deepEqual([continued.threadId, kindOf(continued)], [fetched.threadId, 'auth']);
  assert.match(JSON.stringify(w.codexModel.requests[1].body.input), /First answer\..*More/);
});
