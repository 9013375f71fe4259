// Races between the real CLIs, with only the models scripted.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { POSIX } from '../contracts/helpers.ts';
import { REPO_ROOT } from '../support/binaries.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { CHECK, FILES, leftIn, NOTHING } from './support.ts';

const RACE = { task: 'Fix.', checks: [CHECK], background: true };

test('a background race outlives its host, and steer and cancel reach all', POSIX, async (t) => {
  const w = await createWorld(t, {
    files: FILES,
    config: { agents: ['codex', 'claude'] },
    codexScript: () => ({ shell: 'sleep 0.3' }),
    claudeScript: () => ({ call: 'Glob', input: { pattern: '*' }, delayMs: 300 }),
  });
  const first = await w.bridge();
  const { taskId, status, attempts } = await first.call('race_bridge_task', RACE);
  assert.equal(status, 'running');
  assert.deepEqual(
    attempts.map(({ agent }) => agent),
    ['codex', 'claude'],
  );
  await first.close();

  const b = await w.bridge();
  await until(() => w.codexModel.requests.length > 0 && w.claudeModel.requests.length > 0);
  const steered = await b.call('steer_bridge_task', { taskId, message: 'Use multiplication.' });
  assert.equal(steered.delivered, true);
  for (const attempt of attempts) {
    const { steers } = await b.call('get_bridge_task', { taskId: attempt.taskId });
    assert.equal(steers[0].delivered, true);
  }
  const early = await b.call('settle_bridge_task', { taskId, action: 'discard' });
  assert.equal(early.failure.kind, 'project_busy');

  const cancelled = await b.call('cancel_bridge_task', { taskId });
  assert.equal(cancelled.status, 'cancelled');
  assert.deepEqual(
    cancelled.attempts.map((attempt) => attempt.status),
    ['cancelled', 'cancelled'],
  );
  await b.call('settle_bridge_task', { taskId, action: 'discard' });
  assert.deepEqual(leftIn(w), NOTHING);
  await b.close();
  await until(() => w.processes().length === 0, 'every process to end');
});

test('the example race picks the neat fix over a gutted test', POSIX, () => {
  const output = execFileSync('npm', ['run', '--silent', 'example:race'], {
    cwd: REPO_ROOT,
    encoding: 'utf8',
  });
  assert.match(output, /1\. claude: It passed every check/);
  assert.match(output, /2\. codex: It passed only with its changes to test\/slug\.test\.js/);
  assert.match(output, /Your file now: .*replaceAll/);
});
