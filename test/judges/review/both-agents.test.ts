// Reviews in which both real CLIs take part.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { open, sh } from '../../support/calls.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, warningOf } from '../../support/results.ts';
import { assertNoneLeft, finished, newestTaskId } from '../../support/tasks.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';

const files = { 'a.txt': 'first\n' };
const finding = (title) => ({ severity: 'high', title, file: 'a.txt', line: 1, detail: 'Why.' });
const review = (...titles) => ({ summary: 'Seen.', findings: titles.map(finding) });
const codexFinds = (...titles) => ({ say: JSON.stringify(review(...titles)) });
const claudeFinds = (...titles) => ({ call: 'StructuredOutput', input: review(...titles) });

function threadFilesIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

test('two reviewers give one list, and the checks run on the commit', POSIX, async (t) => {
  const { w, b } = await open(t, { files });
  w.write('a.txt', 'later\n');
  w.codexModel.setScript([codexFinds('Only Codex', 'Both')]);
  w.claudeModel.setScript([claudeFinds('Both')]);
  const by = ['codex', 'claude'];
  const checks = [sh('echo "it holds $(cat a.txt)"; exit 1')];
  const both = await b.call('review_with_codex', {
    commit: 'HEAD',
    by,
    checks,
    label: 'My review',
  });
  assertCompleted(both);
  assert.deepEqual(
    both.findings.map(({ id, title, by: agents }) => `${id} ${title}: ${agents}`),
    ['F1 Both: codex,claude', 'F2 Only Codex: codex'],
  );
  assert.deepEqual(Object.keys(both.usageByAgent).sort(), ['claude', 'codex']);
  for (const model of [w.codexModel, w.claudeModel])
    assert.match(JSON.stringify(model.requests[0].body), /it holds first/);
  assert.deepEqual(threadFilesIn(join(w.home, '.claude', 'projects')), []);
  assert.match(w.read(join(w.codexHome, 'session_index.jsonl')), /My review/);

  w.codexModel.setScript([{ status: 429, body: { error: { type: 'usage_limit_reached' } } }]);
  w.claudeModel.setScript([claudeFinds('Only Claude')]);
  const one = await b.call('review_with_codex', { by });
  assert.deepEqual(
    one.findings.map(({ title }) => title),
    ['Only Claude'],
  );
  assert.match(warningOf(one, 'review_partial'), /Codex could not review/);
});

test(
  'a kill in mid-review is no pass, and leaves no process and no thread of the reviewer',
  POSIX,
  async (t) => {
    const w = await createWorld(t, { files });
    const killed = await w.bridge({ args: ['--agents', 'codex,claude'] });
    w.claudeModel.setScript([{ call: 'Bash', input: { command: 'echo new > a.txt' } }, 'done']);
    w.codexModel.setScript([{ hang: true }]);
    killed.start('delegate_to_claude', {
      task: 'Work.',
      label: 'My task',
      writablePaths: ['a.txt'],
      review: {},
    });
    await until(() => w.codexModel.requests.length > 0);
    killed.child.kill('SIGKILL');
    const bridge = await w.bridge();
    const task = await finished(bridge, { taskId: await newestTaskId(bridge) });
    assert.deepEqual(
      {
        status: task.status,
        phase: task.failure.phase,
        review: task.review,
        changes: task.changedFiles.length,
      },
      { status: 'interrupted', phase: 'review', review: undefined, changes: 1 },
    );
    await assertNoneLeft(w, bridge);
    assert.deepEqual(threadFilesIn(join(w.codexHome, 'sessions')), []);
    assert.match(
      w.read(threadFilesIn(join(w.home, '.claude', 'projects'))[0]),
      /"customTitle":"My task"/,
    );
  },
);

test(
  'at a usage limit, the other agent is offered, and goes on from half-done work',
  POSIX,
  async (t) => {
    const w = await createWorld(t, { files, config: { agents: ['codex', 'claude'] } });
    const bridge = await w.bridge();
    w.codexModel.setScript([
      { shell: 'echo half >> a.txt' },
      { status: 429, body: { error: { type: 'usage_limit_reached' } } },
    ]);
    const { taskId, next } = await bridge.call('delegate_to_codex', {
      task: 'Work.',
      writablePaths: ['.'],
    });
    assert.ok(next.includes(`delegate_to_claude (from ["${taskId}"])`), next);
    assert.deepEqual(w.claudeModel.requests, []);
    w.claudeModel.setScript([{ call: 'Bash', input: { command: 'echo whole >> a.txt' } }, 'done']);
    const rest = await bridge.call('delegate_to_claude', {
      task: 'Finish.',
      from: [taskId],
      writablePaths: ['.'],
    });
    await bridge.call('settle_bridge_task', { taskId: rest.taskId, action: 'apply' });
    assert.equal(w.read('a.txt'), 'first\nhalf\nwhole\n');
  },
);
