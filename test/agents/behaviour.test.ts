// What a caller may rely on, whichever agent does the work.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addFilePatch, makePng } from '../support/codex-model.ts';
import { POSIX } from '../support/machine.ts';
import { codesOf, pathsOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { bash, write } from './claude/helpers.ts';
import { moveIn, OWN_PROFILE } from './codex/helpers.ts';

/** Each agent's way to take the same steps. */
const AGENTS = {
  codex: {
    modelOf: (w) => w.codexModel,
    put: (path, text = 'new\n') => ({ patch: addFilePatch(path, text) }),
    shell: (command) => ({ shell: command }),
    answerWith: (value) => ({ say: JSON.stringify(value) }),
    program: /codex.* app-server/,
  },
  claude: {
    modelOf: (w) => w.claudeModel,
    put: write,
    shell: bash,
    answerWith: (input) => ({ call: 'StructuredOutput', input }),
    program: /claude -p/,
  },
};
const DONE = { say: 'done' };
const HANG = { hang: true };

for (const [agent, { modelOf, put, shell, answerWith, program }] of Object.entries(AGENTS)) {
  test(`${agent}, with a lived-in config`, POSIX, async (t) => {
    const w = await createWorld(t, {
      files: { 'src/a.txt': 'a\n', 'pic.png': makePng() },
      codexHome: { toml: OWN_PROFILE },
    });
    await moveIn(w);
    const model = modelOf(w);
    const connect = () => w.bridge({ args: ['--agents', agent] });
    const bridge = await connect();
    const sent = () => JSON.stringify(model.requests.at(-1).body);
    const agentProcesses = () => w.processes().filter(({ command }) => program.test(command));
    function delegate(steps, args, client = bridge) {
      model.setScript(steps);
      return client.call(args?.threadId ? `continue_${agent}_task` : `delegate_to_${agent}`, {
        task: 'go',
        ...args,
      });
    }
    /** Starts a task that writes `path` and then waits for its model. */
    async function stall(path, args, client) {
      const asked = model.requests.length + 2;
      const result = delegate(
        [put(w.path(path)), HANG],
        { writablePaths: ['src'], ...args },
        client,
      );
      await until(() => model.requests.length === asked);
      return { result, taskId: (await bridge.call('get_bridge_task')).tasks[0].taskId };
    }

    await t.test(
      'a read-only task leaves the tree as it was, whatever the model tries',
      async () => {
        const before = treeOf(w.project);
        const result = await delegate([put(w.path('b.txt')), shell('echo x > src/a.txt'), DONE]);
        assert.equal(result.status, 'completed');
        assert.deepEqual(result.agent, agent);
        assert.equal(result.answer, 'done');
        assert.deepEqual(result.changedFiles, []);
        assert.ok(result.usage.inputTokens > 0 && result.declined.length > 0);
        assert.deepEqual(treeOf(w.project), before);
      },
    );

    await t.test('a scoped task is measured, continued with its grant, and undone', async () => {
      const first = await delegate([put(w.path('src/b.txt')), put(w.path('b.txt')), DONE], {
        task: 'first words',
        writablePaths: ['src'],
      });
      assert.deepEqual(first.changedFiles, [{ path: 'src/b.txt', change: 'added' }]);
      assert.equal(w.exists('b.txt'), false);
      const second = await delegate([put(w.path('src/c.txt')), DONE], { threadId: first.threadId });
      assert.deepEqual(second.threadId, first.threadId);
      assert.deepEqual(pathsOf(second), ['src/c.txt']);
      assert.match(sent(), /first words/);
      const undone = await bridge.call('settle_bridge_task', {
        taskId: first.taskId,
        action: 'undo',
      });
      assert.equal(undone.settled, 'undone');
      assert.equal(w.exists('src/b.txt'), false);
      assert.equal(w.exists('src/c.txt'), true);
    });

    await t.test('isolated work reaches the folder only when it is applied', async () => {
      const { taskId } = await delegate([put('src/d.txt'), DONE], {
        writablePaths: ['src'],
        isolate: true,
      });
      assert.equal(w.exists('src/d.txt'), false);
      await bridge.call('settle_bridge_task', { taskId, action: 'apply' });
      assert.equal(w.read('src/d.txt'), 'new\n');
    });

    await t.test(
      'a failed check goes back to the thread, and checks stay inside the grant',
      async () => {
        const checks = [['sh', '-c', 'touch by-check.txt; test -f src/fixed.txt']];
        const result = await delegate([DONE, put(w.path('src/fixed.txt')), DONE], {
          writablePaths: ['src'],
          checks,
          repairRounds: 1,
        });
        assert.equal(result.status, 'completed');
        assert.equal(result.checks[0].passed, true);
        assert.deepEqual(pathsOf(result), ['src/fixed.txt']);
        assert.equal(w.exists('by-check.txt'), false);
      },
    );

    await t.test(
      'an image and 500 KB of text go in, never through argv, and an object comes out',
      async () => {
        const task = `start-${'猫 word '.repeat(60_000)}-end`;
        const outputSchema = {
          type: 'object',
          properties: { n: { type: 'number' } },
          required: ['n'],
        };
        let commands = [];
        const script = (request) => {
          commands = [...commands, ...agentProcesses()];
          return request.toolResults?.length ? DONE : answerWith({ n: 7 });
        };
        const result = await delegate(script, { task, images: ['pic.png'], outputSchema });
        assert.deepEqual(result.output, { n: 7 });
        assert.ok(sent().includes(task) && sent().includes('image/png'));
        assert.ok(
          commands.length > 0 && commands.every(({ command }) => !command.includes('start-')),
        );
      },
    );

    await t.test('a preview and a write task that changes nothing say so', async () => {
      const asked = model.requests.length;
      const preview = await delegate([], { writablePaths: ['src'], preview: true });
      assert.equal(preview.status, 'preview');
      assert.deepEqual(preview.grant.writablePaths, ['src']);
      assert.deepEqual(model.requests.length, asked);
      assert.ok(codesOf(await delegate([DONE], { writablePaths: ['src'] })).includes('no_changes'));
    });

    await t.test('a background task is cancelled, and keeps its work', async () => {
      const { result, taskId } = await stall('src/e.txt', { background: true });
      assert.equal((await result).status, 'running');
      const cancelled = await bridge.call('cancel_bridge_task', { taskId });
      assert.equal(cancelled.status, 'cancelled');
      assert.deepEqual(pathsOf(cancelled), ['src/e.txt']);
      assert.deepEqual(agentProcesses(), []);
    });

    await t.test('a deadline ends the agent', async () => {
      const { failure } = await delegate([HANG], { timeoutSeconds: 1 });
      assert.equal(failure.kind, 'timeout');
      assert.deepEqual(agentProcesses(), []);
    });

    await t.test('a crash keeps the work and the thread', async () => {
      const { result } = await stall('src/f.txt');
      process.kill(agentProcesses()[0].pid, 'SIGKILL');
      const crashed = await result;
      assert.equal(crashed.failure.kind, 'crashed');
      assert.deepEqual(pathsOf(crashed), ['src/f.txt']);
      assert.equal((await delegate([DONE], { threadId: crashed.threadId })).answer, 'done');
    });

    for (const owner of ['bridge', 'worker']) {
      await t.test(`the agent does not outlive a SIGKILL of its ${owner}`, async () => {
        const doomed = await connect();
        const { result, taskId } = await stall(
          `src/${owner}.txt`,
          { background: owner === 'worker' },
          doomed,
        );
        result.catch(() => {});
        const worker = w.processes().find(({ command }) => /internal-worker/.test(command));
        process.kill(owner === 'worker' ? worker.pid : doomed.child.pid, 'SIGKILL');
        await until(() => agentProcesses().length === 0, 'the agent to end');
        const ended = await bridge.call('get_bridge_task', { taskId });
        assert.equal(ended.status, 'interrupted');
        assert.deepEqual(pathsOf(ended), [`src/${owner}.txt`]);
      });
    }
  });
}
