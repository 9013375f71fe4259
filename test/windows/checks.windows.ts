import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertCompleted, changesOf, codesOf, kindOf } from '../support/results.ts';
import { createWindowsWorld, DONE, delegate, NPM_PROJECT, setOperator } from './support.ts';

const IN_SOURCE = { writablePaths: ['src'] };
const WORDS = [
  'test',
  'a & echo ran> src\\ran',
  'a^b',
  'say "hi" & echo ran> src\\ran',
  '" & echo ran> src\\ran & "',
  '!PATH!',
  'C:\\my folder\\',
  'plain\\',
  'a\\"b',
  '猫 咪',
  '--tests=a,b;c',
  '(a|b)',
];

test('a failing test gets its repair round', async (t) => {
  const w = await createWindowsWorld(t, { files: NPM_PROJECT });
  const script = [setOperator('-', '/'), DONE, setOperator('/', '+')];
  const checks = [['npm', 'test']];
  const task = await delegate(w, await w.bridge(), script, {
    ...IN_SOURCE,
    checks,
    repairRounds: 2,
  });
  assert.equal(assertCompleted(task).repairs, 1);
  assert.deepEqual(codesOf(task), []);
});

test('a refused child process is named with the way out, and costs only the first round', async (t) => {
  // Wine refuses nothing, so the check prints what Node does in the real sandbox.
  const refused = "console.error('Error: spawn EPERM'); process.exit(1);";
  const w = await createWindowsWorld(t, { files: { 'refused.js': refused } });
  const args = { checks: [['node', 'refused.js']], repairRounds: 2, writablePaths: ['.'] };
  const task = await delegate(w, await w.bridge(), [DONE], args);
  assert.match(task.failure.message, /"unelevated" Windows sandbox .* child process with pipes/);
  assert.match(task.next, /"sandbox": false.*"elevated"/);
  assert.equal(task.repairs, 1);
});

test('a batch file runs, and its arguments stay text', async (t) => {
  const files = {
    'src/a.txt': '',
    gradlew: '#!/bin/sh\n',
    'gradlew.bat': '@echo off\r\nset FROM=batch\r\nnode "%~dp0print.js" %*\r\n',
    'print.js': 'console.log(JSON.stringify([process.env.FROM, ...process.argv.slice(2)]));',
    'this & that/fail.cmd': '@exit /b 7\r\n',
  };
  const bare = { command: ['./gradlew', ...WORDS], sandbox: false };
  const w = await createWindowsWorld(t, { files, config: { checks: { bare } } });
  const bridge = await w.bridge();
  const checks = [['./gradlew.bat', ...WORDS], ['.\\this & that\\fail.cmd']];
  const task = await delegate(w, bridge, [], { ...IN_SOURCE, checks, checkIds: ['bare'] });
  const [sandboxed, failed, named] = task.checks;
  assert.deepEqual(JSON.parse(sandboxed.output), ['batch', ...WORDS]);
  assert.deepEqual(JSON.parse(named.output), ['batch', ...WORDS]);
  assert.equal(failed.exitCode, 7, failed.output);
  assert.deepEqual(changesOf(task), []);

  for (const word of ['%PATH%', 'a\nb']) {
    const refused = await delegate(w, bridge, [], { checks: [['./gradlew.bat', word]] });
    assert.equal(kindOf(refused), 'invalid_request', word);
  }
  assert.equal(w.codexModel.requests.length, 1);
});

test('an npm project is isolated, checked and applied with no symlink', async (t) => {
  const files = { ...NPM_PROJECT, 'check.js': `require('@my/dep');\n${NPM_PROJECT['check.js']}` };
  const w = await createWindowsWorld(t, { files });
  w.write('node_modules/@my/dep/index.js', '');
  w.write('node_modules/.bin/dep.cmd', '@exit /b 0\r\n');
  const bridge = await w.bridge();
  const checks = [['npm', 'test'], ['./node_modules/.bin/dep']];
  const args = { ...IN_SOURCE, checks, isolate: true };
  const task = assertCompleted(await delegate(w, bridge, [setOperator('-', '+')], args));
  assert.deepEqual(codesOf(task), ['not_hidden']);
  assert.match(w.read('src/sum.js'), /a - b/);

  const applied = await bridge.call('settle_bridge_task', { taskId: task.taskId, action: 'apply' });
  assert.deepEqual(changesOf(applied), ['modified src/sum.js']);
  assert.match(w.read('src/sum.js'), /a \+ b/);
  assert.ok(w.exists('node_modules/@my/dep/index.js'));
});

test('a race between Codex and Claude is won by the work that passes', async (t) => {
  const w = await createWindowsWorld(t, {
    files: NPM_PROJECT,
    config: { agents: ['codex', 'claude'] },
    codexScript: [setOperator('-', '+'), DONE],
  });
  const bridge = await w.bridge();
  const args = { task: 'Fix.', ...IN_SOURCE, checks: [['node', 'check.js']] };
  const race = assertCompleted(await bridge.call('race_bridge_task', args));
  const passed = Object.fromEntries(race.attempts.map((each) => [each.agent, each.checksPassed]));
  assert.deepEqual(passed, { codex: true, claude: false });
  assert.ok(!codesOf(race).includes('trial_unfinished'), JSON.stringify(race.warnings));

  await bridge.call('settle_bridge_task', { taskId: race.winner, action: 'apply' });
  assert.match(w.read('src/sum.js'), /a \+ b/);
  assert.equal(w.git('branch', '--list', 'codex-bridge/*'), '');
});
