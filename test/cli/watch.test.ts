import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bash, NEEDS_SHELL, write } from '../agents/claude/helpers.ts';
import { codexWorld } from '../agents/codex/helpers.ts';
import { addFilePatch } from '../support/codex-model.ts';
import { POSIX } from '../support/machine.ts';
import { assertCompleted } from '../support/results.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

// Codex 0.153 has been seen to report no output for a command that ends at once.
const FAILING = 'sleep 0.3; echo the end; sleep 0.3; exit 3';
const CODEX_STEPS = [
  { tool: 'update_plan', args: { plan: [{ step: 'Read it', status: 'in_progress' }] } },
  { shell: FAILING },
  { patch: addFilePatch('new.txt', 'one\ntwo') },
];
const CLAUDE_STEPS = [
  { call: 'TaskCreate', input: { subject: 'Read it', description: 'All of it' } },
  { call: 'TaskUpdate', input: { taskId: '1', status: 'in_progress' } },
  bash(FAILING),
  write('new.txt', 'one\ntwo\n'),
];

async function allEvents(bridge, taskId) {
  const events = [];
  let offset = 0;
  for (;;) {
    const page = await bridge.call('get_bridge_task', { taskId, detail: 'events', offset });
    assert.equal(page.omitted, undefined);
    events.push(...page.events);
    if (page.nextOffset === undefined || page.events.length === 0) return events;
    offset = page.nextOffset;
  }
}

for (const [agent, codex, steps] of [
  ['codex', 'new', CODEX_STEPS],
  ['codex', 'old', CODEX_STEPS],
  ['claude', 'new', CLAUDE_STEPS],
]) {
  test(
    `watching ${agent === 'claude' ? 'Claude' : `the ${codex} Codex`}`,
    agent === 'claude' ? NEEDS_SHELL : POSIX,
    async (t) => {
      const w = await createWorld(t, { codex });
      const model = agent === 'codex' ? w.codexModel : w.claudeModel;
      const bridge = await w.bridge({ args: ['--agents', agent] });
      model.setScript([...steps, { hang: true }]);
      const running = bridge.call(`delegate_to_${agent}`, {
        task: 'go',
        writablePaths: ['.'],
        label: 'two lines',
      });
      await until(() => model.requests.length > steps.length);
      const { taskId, label } = (await bridge.call('get_bridge_task')).tasks[0];
      assert.equal(label, 'two lines');

      await until(async () =>
        (await allEvents(bridge, taskId)).some(({ type }) => type === 'edit'),
      );
      const events = await allEvents(bridge, taskId);
      const last = (wanted) => events.findLast(({ type }) => type === wanted);
      assert.deepEqual(last('plan').steps, [{ step: 'Read it', status: 'running' }]);
      const { command, exitCode, output } = last('command');
      assert.deepEqual([command.includes(FAILING), exitCode, output.trim()], [true, 3, 'the end']);
      assert.match(events[events.indexOf(last('command')) + 1].what, /is thinking/);
      const { diff, status } = await bridge.call('get_bridge_task', { taskId, detail: 'diff' });
      assert.deepEqual(
        [status, diff.match(/^diff .*|^\+\w+/gm)],
        ['running', ['diff --git a/new.txt b/new.txt', '+one', '+two']],
      );

      await bridge.call('cancel_bridge_task', { taskId });
      assert.deepEqual((await running).diffStat, { files: 1, added: 2, removed: 0 });
      assert.equal((await allEvents(bridge, taskId)).at(-1).type, 'end');
    },
  );
}

test(
  'a wait on several tasks ends with the first, and a list says what waits',
  POSIX,
  async (t) => {
    const { bridge, ask, w } = await codexWorld(t, { files: { 'a.txt': 'a\n' } });
    const thought = {
      type: 'reasoning',
      id: 'rs_1',
      summary: [{ type: 'summary_text', text: 'Weighing it.' }],
    };
    const answer = {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: 'x'.repeat(90_000) }],
    };
    const script = ({ userTexts, afterTool }) => {
      if (userTexts.join().includes('for ever')) return { hang: true };
      return afterTool ? { items: [thought, answer] } : { shell: 'echo b > a.txt' };
    };
    const slow = await ask(script, { task: 'for ever', background: true });
    const quick = await ask(script, {
      background: true,
      isolate: true,
      writablePaths: ['.'],
      checks: [['true']],
    });
    const { tasks } = await bridge.call('get_bridge_task', {
      taskIds: [slow.taskId, quick.taskId],
      waitSeconds: 600,
    });
    assert.deepEqual(
      tasks.map(({ status }) => status),
      ['running', 'completed'],
    );
    const [listed] = (await bridge.call('get_bridge_task')).tasks;
    assert.deepEqual(
      [listed.checksPassed, listed.awaitsApply, listed.diffStat],
      [true, true, { files: 1, added: 1, removed: 1 }],
    );
    const events = await allEvents(bridge, quick.taskId);
    assert.equal(events.find(({ type }) => type === 'reasoning').text, 'Weighing it.');
    assert.equal(events.find(({ type }) => type === 'message').isCut, true);
    assert.equal(w.codexModel.requests.at(-1).body.reasoning.summary, 'auto');
  },
);

test('300 MB of output leaves a small log, in a bridge with a small heap', POSIX, async (t) => {
  const env = { NODE_OPTIONS: '--max-old-space-size=96' };
  const { ask, w } = await codexWorld(t, {}, { env });
  const loud = { shell: 'yes a line of a build log | head -c 30000000; echo; echo last words' };
  const { taskId } = assertCompleted(await ask([...Array(10).fill(loud), { say: 'done' }]));
  const log = join(w.bridgeHome, 'tasks', taskId, 'events.jsonl');
  assert.ok(statSync(log).size < 50_000);
  assert.match(w.read(log), /last words\\n"/);
});
