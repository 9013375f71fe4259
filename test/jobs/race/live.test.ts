// Races between the real CLIs, with only the models scripted.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { deferred } from '../../../plugins/codex-capability-bridge/src/base/time.ts';
import { REPO_ROOT, SERVER } from '../../support/binaries.ts';
import { POSIX } from '../../support/machine.ts';
import { needsOnLinux } from '../../support/needs.ts';
import { openTerminal } from '../../support/tmux.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { CHECK, FILES, leftIn, NOTHING } from './support.ts';

const asCall = (id) => ({ meta: { 'claudecode/toolUseId': id } });
const INTERACTIVE = { CLAUDE_CODE_ENTRYPOINT: 'cli' };
const RACE = { task: 'Fix.', checks: [CHECK], background: true };

test('a background race outlives its host, and steer and cancel reach all', POSIX, async (t) => {
  const w = await createWorld(t, {
    files: FILES,
    env: INTERACTIVE,
    config: { agents: ['codex', 'claude'] },
    codexScript: () => ({ shell: 'sleep 0.3' }),
    claudeScript: () => ({ call: 'Glob', input: { pattern: '*' }, delayMs: 300 }),
  });
  const first = await w.bridge();
  const { taskId, status, attempts } = await first.call('race_bridge_task', RACE, asCall('start'));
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
    const { steers } = await b.call('get_bridge_task', { taskId: attempt.taskId }, asCall('look'));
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
  assert.deepEqual(readdirSync(join(w.bridgeHome, 'notices')), [taskId]);
  const input = JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup' });
  await b.close();
  const { stdout } = await w.cli(['internal-hook', 'missed'], { input, env: INTERACTIVE });
  assert.equal(stdout.match(/has ended/g)?.length, 1, stdout);
  assert.match(stdout, /race of 2 attempts, and none won/);
  assert.equal((await w.cli(['discard', taskId])).code, 0);
  assert.deepEqual(leftIn(w), NOTHING);
  await until(() => w.processes().length === 0, 'every process to end');
});

test('the command shows a row for each attempt, then a table', needsOnLinux('tmux'), async (t) => {
  const released = deferred();
  const codexScript = async ({ afterTool, userTexts }) => {
    await released.promise;
    const total = userTexts.join().includes('Be right') ? 1234 : 2468;
    return afterTool ? { say: 'done' } : { shell: `echo "echo ${total}" > src/total.sh` };
  };
  const w = await createWorld(t, { files: FILES, codexScript });
  const flags = ['--attempt', 'codex', '--attempt', 'codex', '--hint', '', '--hint', 'Be right'];
  const command = [process.execPath, SERVER, 'race', 'Fix.', '--check', CHECK.join(' '), ...flags];
  const terminal = await openTerminal(w, command);
  const rows = /#1 codex: Codex is thinking *\n *#2 codex: Codex is thinking/;
  await until(() => rows.test(terminal.screen()), 'a row for each attempt');
  released.resolve();
  assert.equal(await terminal.exitCode(), 0, terminal.screen());
  assert.match(terminal.screen(), /#2 codex +\w{12} +winner +passed.*#1 codex +\w{12} +failed/s);
  assert.match((await w.cli(['diff'])).stdout, /\+echo 1234/);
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
