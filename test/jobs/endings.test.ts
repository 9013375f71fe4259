// However a task stops, it has a final state, keeps what it had done, and leaves nothing behind.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../../plugins/codex-capability-bridge/src/base/process-tree.ts';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { fakeCodex } from '../support/fake-codex.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { codesOf, kindOf } from '../support/results.ts';
import {
  ask,
  assertNoneLeft,
  codexPids,
  escalate,
  finished,
  hangAfter,
  newestTaskId,
  projectNames,
  recordOf,
  recordPath,
  sayAndRun,
  stayInCommand,
} from '../support/tasks.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

const WRITE = { task: 'Work', writablePaths: ['.'] };
/** A limit that the real Codex must beat. It takes about a second, and several on a loaded machine. */
const LIMIT_SECONDS = 10;

const withWaits = (waits) => ({ CODEX_BRIDGE_WAITS: JSON.stringify(waits) });

for (const codex of CODEX_VERSIONS) {
  test(`tasks of the ${codex} Codex end`, { skip: IS_WINDOWS }, async (t) => {
    const w = await createWorld(t, { codex });
    const b = await w.bridge();
    const written = ['.git'];
    const assertKept = async (result, status, file) => {
      written.push(file);
      assert.equal(result.status, status);
      assert.equal(result.answer, 'Half way.');
      assert.deepEqual(result.changedFiles, [{ path: file, change: 'added' }]);
      assert.ok(result.threadId);
      assert.ok(result.next);
      await assertNoneLeft(w, b);
      assert.deepEqual(projectNames(w), written.sort());
    };
    const untilAnswerIsSaved = async () => {
      const taskId = await newestTaskId(b);
      await until(async () => (await b.call('get_bridge_task', { taskId })).answer);
      return taskId;
    };

    await t.test('within 2 s of a SIGKILL of Codex', async () => {
      const hanging = hangAfter(w, [sayAndRun('Half way.', 'echo work > killed.txt')]);
      const call = b.call('delegate_to_codex', WRITE);
      await hanging;
      const killedAt = performance.now();
      for (const pid of codexPids(w)) process.kill(pid, 'SIGKILL');
      const result = await call;
      assert.ok(performance.now() - killedAt < 2000, `${performance.now() - killedAt} ms`);
      assert.equal(result.isError, true);
      assert.equal(kindOf(result), 'crashed');
      assert.equal(result.failure.phase, 'turn');
      await assertKept(result, 'failed', 'killed.txt');
    });

    await t.test('when the host cancels the call, which closes the model request', async () => {
      const hanging = hangAfter(w, [sayAndRun('Half way.', 'echo work > dropped.txt')]);
      const call = b.start('delegate_to_codex', WRITE);
      const request = await hanging;
      call.cancel();
      await until(() => request.closed);
      await assertKept(
        await finished(b, { taskId: await newestTaskId(b) }),
        'cancelled',
        'dropped.txt',
      );
    });

    await t.test('when another bridge cancels them in the middle of a command', async () => {
      const busy = stayInCommand(w, 'cancelled.txt');
      const call = b.call('delegate_to_codex', WRITE);
      await busy;
      const other = await w.bridge();
      const result = await other.call('cancel_bridge_task', { taskId: await newestTaskId(other) });
      await other.close();
      assert.equal(result.isError, false);
      assert.deepEqual(await call, result);
      await assertKept(result, 'cancelled', 'cancelled.txt');
    });

    for (const how of ['EOF', 'SIGTERM', 'SIGKILL']) {
      await t.test(`within 5 s when their bridge ends by ${how}`, async () => {
        const doomed = await w.bridge();
        const busy = stayInCommand(w, `${how}.txt`);
        doomed.start('delegate_to_codex', WRITE);
        await busy;
        const taskId = await untilAnswerIsSaved();
        if (how === 'EOF') doomed.child.stdin.end();
        else doomed.child.kill(how);
        await assertNoneLeft(w, b);
        assert.deepEqual(
          projectNames(w),
          [...written, `${how}.txt`].sort(),
          'clean before anyone looks',
        );
        const result = await b.call('get_bridge_task', { taskId });
        assert.equal(result.isError, true);
        assert.equal(kindOf(result), 'crashed');
        assert.equal(result.warnings, undefined);
        await assertKept(result, 'interrupted', `${how}.txt`);
      });
    }

    await t.test(
      'at the next look after a SIGKILL of the worker, and the thread goes on',
      async () => {
        const busy = stayInCommand(w, 'worker.txt');
        const { taskId } = await b.call('delegate_to_codex', { ...WRITE, background: true });
        await busy;
        await untilAnswerIsSaved();
        const { owner } = recordOf(w, taskId);
        process.kill(owner.pid, 'SIGKILL');
        await until(() => !isAlive(owner));
        const result = await b.call('get_bridge_task', { taskId });
        assert.match(result.failure.message, /worker .* ended before the task did/);
        await assertKept(result, 'interrupted', 'worker.txt');
        const { threadId } = result;
        const next = await ask(w, b, [{ say: 'Back.' }], 'continue_codex_task', {
          threadId,
          task: 'Go on',
        });
        assert.equal(next.status, 'completed');
        assert.equal(next.answer, 'Back.');
        assert.equal(next.threadId, threadId);
      },
    );
  });
}

test('after a power cut, the next look winds the task up and says that it measured late', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await createWorld(t);
  const busy = stayInCommand(w, 'a.txt');
  const { taskId } = JSON.parse(
    (await w.cli(['run', 'Work', '--write', '.', '--background', '--json'])).stdout,
  );
  await busy;
  const processes = w.processes();
  for (const signal of ['SIGSTOP', 'SIGKILL'])
    await w.run('sh', [
      '-c',
      `kill -s ${signal.slice(3)} "$@"`,
      'sh',
      ...processes.map(({ pid }) => String(pid)),
    ]);
  await assertNoneLeft(w);
  assert.equal(recordOf(w, taskId).result.status, 'running');
  const { owner } = recordOf(w, taskId);
  const halfWritten = w.write(`${recordPath(w, taskId)}.${owner.pid}.tmp`, '{');
  const result = await (await w.bridge()).call('get_bridge_task', { taskId });
  assert.equal(result.status, 'interrupted');
  assert.deepEqual(result.changedFiles, [{ path: 'a.txt', change: 'added' }]);
  assert.deepEqual(codesOf(result), ['measured_late']);
  assert.equal(w.exists(halfWritten), false);
  assert.deepEqual(projectNames(w), ['.git', 'a.txt']);
});

// These only wait, so they wait together.
test('deadlines', { skip: IS_WINDOWS, concurrency: true }, async (t) => {
  await Promise.all([
    t.test('a task past its deadline names the phase and keeps its work', async (t) => {
      const w = await createWorld(t);
      const b = await w.bridge();
      const [result] = await Promise.all([
        b.call('delegate_to_codex', { ...WRITE, timeoutSeconds: LIMIT_SECONDS }),
        stayInCommand(w, 'late.txt'),
      ]);
      assert.deepEqual(result.failure, {
        kind: 'timeout',
        message: `The task passed its deadline of ${LIMIT_SECONDS} s, in the phase "turn".`,
        phase: 'turn',
      });
      assert.equal(result.answer, 'Half way.');
      assert.deepEqual(result.changedFiles, [{ path: 'late.txt', change: 'added' }]);
      assert.ok(result.threadId);
      await assertNoneLeft(w, b);
      assert.deepEqual(projectNames(w), ['.git', 'late.txt']);
    }),
    t.test('the wait for a person does not count', async (t) => {
      const w = await createWorld(t, { codexScript: [escalate('true'), { say: 'done' }] });
      const onRequest = () => sleep((LIMIT_SECONDS + 1) * 1000, { action: 'accept', content: {} });
      const b = await w.bridge({ capabilities: { elicitation: {} }, onRequest });
      const { status, approved } = await b.call('delegate_to_codex', {
        ...WRITE,
        timeoutSeconds: LIMIT_SECONDS,
      });
      assert.equal(status, 'completed');
      assert.equal(approved.length, 1);
    }),
    t.test('a worker that does not react to a cancellation is killed', async (t) => {
      const w = await createWorld(t);
      const b = await w.bridge({ env: withWaits({ cancelMs: 5000 }) });
      const hanging = hangAfter(w);
      const { taskId } = await b.call('delegate_to_codex', { task: 'Work', background: true });
      await hanging;
      process.kill(recordOf(w, taskId).owner.pid, 'SIGSTOP');
      assert.equal((await b.call('cancel_bridge_task', { taskId })).status, 'cancelled');
      await assertNoneLeft(w, b);
    }),
    t.test(
      'a Codex that is silent before the handshake is ended at the limit, even if it ignores SIGTERM',
      async (t) => {
        const w = await createWorld(t);
        const fake = fakeCodex(w, {
          on: { initialize: 'silence' },
          ignoreSigterm: true,
          ignoreStdinClose: true,
        });
        const b = await w.bridge({ env: { ...fake.env, ...withWaits({ startupMs: 5000 }) } });
        const { failure } = await b.call('delegate_to_codex', { task: 'Work' });
        const message = 'No answer came within 5 s, in the phase "handshake".';
        assert.deepEqual(failure, { kind: 'timeout', message, phase: 'handshake' });
        assert.ok(fake.received().some(({ method }) => method === 'initialize'));
        await assertNoneLeft(w, b);
      },
    ),
    t.test('a command that is quiet for longer than that limit is not cut off', async (t) => {
      const quiet = {
        shell: `sleep ${LIMIT_SECONDS + 1}; echo x > slow.txt`,
        args: { yield_time_ms: 30_000 },
      };
      const w = await createWorld(t, {
        codexScript: [
          quiet,
          { shell: 'until [ -e slow.txt ]; do sleep 0.2; done' },
          { say: 'done' },
        ],
      });
      const b = await w.bridge({ env: withWaits({ startupMs: LIMIT_SECONDS * 1000 }) });
      const { status, changedFiles } = await b.call('delegate_to_codex', WRITE);
      assert.equal(status, 'completed');
      assert.deepEqual(changedFiles, [{ path: 'slow.txt', change: 'added' }]);
    }),
    t.test('a call in which nothing happens keeps showing signs of life', async (t) => {
      const w = await createWorld(t);
      const b = await w.bridge({ env: withWaits({ heartbeatMs: 50 }) });
      const messages = [];
      const hanging = hangAfter(w);
      b.start('delegate_to_codex', WRITE, { onProgress: ({ message }) => messages.push(message) });
      await hanging;
      const before = messages.length;
      await until(() => messages.length >= before + 10, 'ten heartbeats');
      assert.equal(new Set(messages.slice(-5)).size, 1, 'they repeat the latest activity');
    }),
  ]);
});

test("a process that is kept for one thread does not shield another task's daemon", {
  skip: process.platform !== 'linux',
}, async (t) => {
  const config = { transport: 'mcp-server', unsandboxed: true };
  const w = await createWorld(t, { codex: 'old', config, codexScript: [{ say: 'Done.' }] });
  const b = await w.bridge();
  assert.equal((await b.call('delegate_to_codex', { task: 'Go' })).status, 'completed');
  const inCommand = stayInCommand(w, 'a.txt');
  const call = b.start('delegate_to_codex', { task: 'Go', writablePaths: ['.'] });
  await inCommand;
  const daemons = () => w.processes().filter(({ command }) => command === 'sleep 601');
  await until(() => daemons().length === 1, 'the daemon');
  await b.call('cancel_bridge_task', { taskId: await newestTaskId(b) });
  assert.equal((await call.result).status, 'cancelled');
  await until(() => daemons().length === 0, 'the daemon to end', 5000);
  assert.equal(codexPids(w).length, 1);
});
