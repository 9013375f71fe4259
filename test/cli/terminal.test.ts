import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { SERVER } from '../support/binaries.ts';
import { machineProgram } from '../support/machine.ts';
import { needsOnLinux } from '../support/needs.ts';
import { assertNoneLeft, escalate, projectNames, stayInCommand } from '../support/tasks.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

const CTRL_C = '\x03';
const CTRL_D = '\x04';

/** Runs a write task on a pseudo-terminal. */
function inTerminal(w) {
  const env = { ...w.env, TERM: 'xterm', NODE: process.execPath, SERVER };
  const child = spawn(
    machineProgram('script'),
    ['-qefc', 'exec "$NODE" "$SERVER" run Go --write .', '/dev/null'],
    {
      cwd: w.project,
      env,
    },
  );
  const terminal = {
    child,
    screen: '',
    type: (keys) => child.stdin.write(keys),
    code: once(child, 'close').then(([code]) => code),
  };
  child.stdout.setEncoding('utf8').on('data', (text) => {
    terminal.screen += text;
  });
  return terminal;
}

test('a person at a terminal', needsOnLinux('script'), async (t) => {
  // This limit is for hosts that cut long calls, and must not move the task away from the person.
  const w = await createWorld(t, { config: { waitSeconds: 0 } });
  const answerWith = async (...keys) => {
    w.codexModel.setScript([
      ...keys.map((_, index) => escalate(`echo ${index} >> ../log`)),
      { say: 'All \x1b]0;title\x07done.' },
    ]);
    w.write('../log', '');
    const terminal = inTerminal(w);
    for (const [index, key] of keys.entries()) {
      await until(
        () => new RegExp(`echo ${index} [^\\n]*\\[y/N\\]`).test(terminal.screen),
        `question ${index}`,
      );
      terminal.type(key);
    }
    return { code: await terminal.code, screen: terminal.screen, log: w.read('../log') };
  };

  await t.test('is asked: only yes approves, and an answer cannot drive the terminal', async () => {
    const { code, screen, log } = await answerWith('\r', 'y\r', CTRL_D, 'no\r', 'YES\r');
    assert.equal(code, 0);
    assert.equal(log, '1\n4\n');
    assert.ok(screen.includes('All \ufffd]0;title\ufffddone.'), screen);
    assert.match(screen, /Approved:\r\n {2}run: .*echo 1.*Declined:\r\n {2}run: .*echo 0/s);
  });

  await t.test('cancels with Ctrl-C at a question', async () => {
    const { code, log } = await answerWith(CTRL_C);
    assert.equal(code, 130);
    assert.equal(log, '');
  });

  await t.test('sees progress, and after Ctrl-C what was done', async () => {
    const busy = stayInCommand(w, 'a.txt');
    const terminal = inTerminal(w);
    await busy;
    await until(() => /Codex is running: .*sleep 600/.test(terminal.screen));
    terminal.type(CTRL_C);
    assert.equal(await terminal.code, 130);
    assert.match(
      terminal.screen,
      /Half way\..*added {4}a\.txt.*cancelled: task.*--thread [0-9a-f-]{36} TASK"/s,
    );
    await assertNoneLeft(w);
  });

  await t.test('closes the window, which ends the task', async () => {
    const busy = stayInCommand(w, 'b.txt');
    const { child } = inTerminal(w);
    await busy;
    child.kill('SIGKILL');
    await assertNoneLeft(w);
    assert.deepEqual(projectNames(w), ['.git', 'a.txt', 'b.txt']);
    assert.match((await w.cli(['tasks'])).stdout, /^\w+ {2}cancelled/);
  });
});
